// One generator fades in, prints one letter every 4 ticks (`fire` skips the delay), waits for `fire` and fades out.
import { flag, ram, type Script, script, u8 } from "toady2600";

const MESSAGE = [20, 8, 5, 0, 13, 9, 18, 5, 0, 23, 1, 11, 5, 19];

export const m = ram({ restart: flag, fire: flag, brightness: u8, letter: u8, column: u8, done: flag });
const scene = ram({ cutscene: script });

function* playCutscene(): Script {
  for (let level = 0; level <= 14; level += 2) {
    m.brightness = level;
    yield;
  }
  for (let i = 0; i < MESSAGE.length; i++) {
    m.letter = MESSAGE[i];
    m.column = i;
    for (let tick = 0; tick < 4; tick++) {
      yield;
      if (m.fire) break;
    }
  }
  while (!m.fire) yield;
  while (m.brightness > 0) {
    m.brightness -= 2;
    yield;
  }
}

export function run(): void {
  if (m.restart) scene.cutscene = playCutscene();
  m.done = scene.cutscene.next().done === true;
}
