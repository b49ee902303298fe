import { join } from "node:path";
import mirewood from "../../games/mirewood/game.ts";
import type { LinkedGame } from "../../src/adventure/build.ts";
import { getEngineModule, getSlots } from "../../src/adventure/debug/debug-map.ts";
import { runReplay } from "../../src/adventure/debug/run-replay.ts";
import { readCell, type Slot } from "../../src/emulator/machine.ts";
import { createRandomReplay, type Replay } from "../../src/emulator/replay.ts";
import starter from "../../templates/starter/game.ts";
import { ROOT } from "../support/browser.ts";

export const GAMES = [
  { name: "Mirewood", directory: join(ROOT, "games", "mirewood"), game: mirewood },
  { name: "the starter", directory: join(ROOT, "templates", "starter"), game: starter },
];

/** Returns the screen and the room index after each frame of `replay`. */
export function recordScreens(built: LinkedGame, replay: Replay, frames: number) {
  const { state } = getEngineModule(built);
  const slots = [getSlots(built, state.game).screen, getSlots(built, state.room).index] as Slot[];
  const samples: number[][] = [];
  runReplay(built, replay, {
    frames,
    onFrame: (machine) => samples.push(slots.map((slot) => readCell(machine, slot))),
  });
  return samples.map(([screen, room]) => ({ screen, room }));
}

/** Searches random seeds for a short replay that covers the title, a room exit, the pause screen, death and respawn. */
export function findTourReplay(built: LinkedGame): { replay: Replay; frames: number } {
  const { Screen } = getEngineModule(built);
  for (let seed = 0; seed < 2000; seed++) {
    const randomInput = createRandomReplay(seed, 200);
    const exitFrame = recordScreens(built, randomInput, 200).findIndex(({ screen }) => screen === Screen.Leave);
    if (exitFrame < 0) continue;
    const switchPresses = [30, 40, 50].map(
      (delay, index) => [exitFrame + delay, index < 2 ? "select" : "reset"] as const,
    );
    const firePresses = Array.from({ length: 20 }, (_, index) => [exitFrame + 60 + 15 * index, "fire"] as const);
    const replay = [
      ...randomInput.filter(({ frame }) => frame <= exitFrame),
      ...[...switchPresses, ...firePresses].flatMap(([frame, key]) => [
        { frame, keys: [key] },
        { frame: frame + 2, keys: [] },
      ]),
    ];
    const screens = recordScreens(built, replay, exitFrame + 400).map(({ screen }) => screen);
    const respawnFrame = screens.indexOf(Screen.Play, screens.indexOf(Screen.Dying));
    if (screens.includes(Screen.Dying) && respawnFrame > 0) return { replay, frames: respawnFrame + 10 };
  }
  throw new Error("no seed below 2000 produces a room exit, a death and a respawn");
}
