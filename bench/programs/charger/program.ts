// One tick of 4 enemies, in descending index order. Each wanders until it is aligned with the hero on either axis,
// pauses, then charges until it reaches a wall.
// Preconditions: enemies are inside the room, timers are at least 1 and `seed` is not 0.
import { array, int, ram, u8 } from "toady2600";

enum State {
  Wander,
  Pause,
  Charge,
}
enum Dir {
  Left,
  Right,
  Up,
  Down,
}
const MIN_X = 8,
  MAX_X = 144,
  MIN_Y = 8,
  MAX_Y = 88;
const PAUSE_TICKS = 20,
  WANDER_TICKS = 16;
const createStepTable = (speed: number) => ({ x: [-speed, speed, 0, 0], y: [0, 0, -speed, speed] });
const WALK = createStepTable(1),
  RUSH = createStepTable(3);

export const m = ram({
  heroX: int(MIN_X, MAX_X),
  heroY: int(MIN_Y, MAX_Y),
  seed: u8,
  state: array(4, int(0, 2)),
  timer: array(4, u8),
  dir: array(4, int(0, 3)),
  enemyX: array(4, int(MIN_X, MAX_X)),
  enemyY: array(4, int(MIN_Y, MAX_Y)),
});

const isAligned = (a: number, b: number): boolean => Math.abs(a - b) <= 5;

function turnRandomly(i: number): void {
  m.seed = (m.seed >> 1) ^ (m.seed & 1 ? 0xb8 : 0);
  m.dir[i] = m.seed & 3;
  m.timer[i] = WANDER_TICKS + (m.seed >> 4);
}

function tryMove(i: number, step: typeof WALK): boolean {
  const x = m.enemyX[i] + step.x[m.dir[i]];
  const y = m.enemyY[i] + step.y[m.dir[i]];
  if (x < MIN_X || x > MAX_X || y < MIN_Y || y > MAX_Y) return false;
  m.enemyX[i] = x;
  m.enemyY[i] = y;
  return true;
}

function startPause(i: number, dir: Dir): void {
  m.dir[i] = dir;
  m.state[i] = State.Pause;
  m.timer[i] = PAUSE_TICKS;
}

export function run(): void {
  for (let i = 3; i >= 0; i--) {
    switch (m.state[i]) {
      case State.Wander:
        if (isAligned(m.enemyX[i], m.heroX)) startPause(i, m.enemyY[i] < m.heroY ? Dir.Down : Dir.Up);
        else if (isAligned(m.enemyY[i], m.heroY)) startPause(i, m.enemyX[i] < m.heroX ? Dir.Right : Dir.Left);
        else if (--m.timer[i] === 0 || !tryMove(i, WALK)) turnRandomly(i);
        break;
      case State.Pause:
        if (--m.timer[i] === 0) m.state[i] = State.Charge;
        break;
      case State.Charge:
        if (!tryMove(i, RUSH)) {
          m.state[i] = State.Wander;
          turnRandomly(i);
        }
        break;
    }
  }
}
