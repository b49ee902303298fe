// Computes each room's distance from a start room in a maze of 4 by 4, by breadth-first search.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  exits: array(16, int(0, 15)),
  distance: array(16, u8),
  queue: array(16, int(0, 15)),
  start: int(0, 15),
});

const UNVISITED = 255;
const STEPS = [-4, 1, 4, -1];

export function run(): void {
  for (let room = 0; room < 16; room++) m.distance[room] = UNVISITED;
  m.distance[m.start] = 0;
  m.queue[0] = m.start;
  let tail = 1;
  for (let head = 0; head < tail && tail < 16; head++) {
    const room = m.queue[head];
    for (let direction = 0; direction < 4; direction++) {
      if (!(m.exits[room] & (1 << direction))) continue;
      const next = (room + STEPS[direction]) & 15;
      if (m.distance[next] !== UNVISITED) continue;
      m.distance[next] = m.distance[room] + 1;
      m.queue[tail++] = next;
    }
  }
}
