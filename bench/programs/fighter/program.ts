// One tick of two fighters' state machines: idle, walking, attacking, blocking and hit stun.
import { array, int, ram } from "toady2600";

export const m = ram({
  state: array(2, int(0, 4)),
  timer: array(2, int(0, 30)),
  input: array(2, int(0, 15)),
  x: array(2, int(8, 150)),
  health: array(2, int(0, 99)),
});

const [IDLE, WALK, ATTACK, BLOCK, STUN] = [0, 1, 2, 3, 4];
const [LEFT, RIGHT, DOWN, FIRE] = [1, 2, 4, 8];

function setState(i: number, state: number, ticks: number): void {
  m.state[i] = state;
  m.timer[i] = ticks;
}

export function run(): void {
  for (let i = 0; i < 2; i++) {
    const input = m.input[i];
    if (m.timer[i] > 0) m.timer[i]--;
    switch (m.state[i]) {
      case IDLE:
        if (input & FIRE) setState(i, ATTACK, 12);
        else if (input & DOWN) setState(i, BLOCK, 0);
        else if (input & (LEFT | RIGHT)) setState(i, WALK, 0);
        break;
      case WALK:
        if (input & LEFT && m.x[i] > 8) m.x[i]--;
        else if (input & RIGHT && m.x[i] < 150) m.x[i]++;
        else setState(i, IDLE, 0);
        break;
      case ATTACK: {
        const opponent = i ^ 1;
        if (m.timer[i] === 0) setState(i, IDLE, 0);
        else if (m.timer[i] === 2 && Math.abs(m.x[0] - m.x[1]) < 16 && m.state[opponent] !== BLOCK) {
          m.health[opponent] = Math.max(m.health[opponent] - 7, 0);
          setState(opponent, STUN, 20);
        }
        break;
      }
      case BLOCK:
        if (!(input & DOWN)) setState(i, IDLE, 0);
        break;
      default:
        if (m.timer[i] === 0) setState(i, IDLE, 0);
    }
  }
}
