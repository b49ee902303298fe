// 3 guards walk to the right wall, pause, walk back to the left wall and pause again. Each is a generator.
import { array, flag, int, pool, ram, type Script, script, u8 } from "toady2600";

export const m = ram({ restart: flag, x: array(3, u8), facing: array(3, int(0, 1)), pauseTicks: u8 });
const guards = pool(3, { behaviourScript: script });

function* waitTicks(ticks: number): Script {
  for (let remaining = ticks; remaining > 0; remaining--) yield;
}

function* runPatrol(i: number): Script {
  while (true) {
    m.facing[i] = 1;
    while (m.x[i] < 60) {
      m.x[i] += 2;
      yield;
    }
    yield* waitTicks(m.pauseTicks);
    m.facing[i] = 0;
    while (m.x[i] > 20) {
      m.x[i]--;
      yield;
    }
    yield* waitTicks(10);
  }
}

export function run(): void {
  for (let i = 0; i < 3; i++) {
    if (m.restart) guards[i].behaviourScript = runPatrol(i);
    guards[i].behaviourScript.next();
  }
}
