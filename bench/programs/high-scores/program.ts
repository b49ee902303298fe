// Adds a time bonus to a 16-bit score, and inserts the score with its player into a sorted table of five.
import { array, int, ram, u8, u16 } from "toady2600";

export const m = ram({
  scores: array(5, u16),
  players: array(5, u8),
  score: int(0, 60000),
  seconds: int(0, 99),
  player: u8,
  rank: int(0, 5),
});

export function run(): void {
  const score = m.score + m.seconds * 50;
  let rank = 5;
  while (rank > 0 && m.scores[rank - 1] < score) rank--;
  m.rank = rank;
  if (rank === 5) return;
  for (let i = 4; i > rank; i--) {
    m.scores[i] = m.scores[i - 1];
    m.players[i] = m.players[i - 1];
  }
  m.scores[rank] = score;
  m.players[rank] = m.player;
}
