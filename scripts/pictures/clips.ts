/** Records clips of a replay from the emulator's video output. */

import type { LinkedGame } from "../../src/adventure/build.ts";
import { createDebugMap } from "../../src/adventure/debug/debug-map.ts";
import { Inspector, type Scene } from "../../src/adventure/debug/inspector.ts";
import { runReplay } from "../../src/adventure/debug/run-replay.ts";
import { Atari } from "../../src/emulator/atari.ts";
import { copyRamToConsole } from "../../src/emulator/headless.ts";
import { getReplayLength, iterateFrameKeys, type Replay } from "../../src/emulator/replay.ts";

export interface ClipRequest {
  /** The clip starts at the first frame for which this returns true. `scene` is undefined outside a room. */
  readonly shouldStart: (scene: Scene | undefined) => boolean;
  readonly frames: number;
}

/** `Atari.pixels` for each frame. */
export type Clip = readonly Uint8Array[];

export function recordClips(
  game: LinkedGame,
  replay: Replay,
  requests: readonly ClipRequest[],
): Map<ClipRequest, Clip> {
  const keys = [...iterateFrameKeys(replay, getReplayLength(replay))];
  const map = createDebugMap(game);
  const clips = new Map<ClipRequest, Clip>();
  runReplay(game, replay, {
    frames: keys.length,
    onFrame(machine): void {
      const { scene } = new Inspector(machine, map);
      for (const request of requests.filter((request) => !clips.has(request) && request.shouldStart(scene))) {
        const atari = new Atari(game.linked.assembly.bytes);
        copyRamToConsole(machine, atari);
        const clip = Array.from({ length: request.frames }, () => {
          atari.holdKeys(keys[atari.frames] ?? []);
          atari.runFrame();
          return atari.pixels.slice();
        });
        clips.set(request, clip);
      }
    },
  });
  const missing = requests.findIndex((request) => !clips.has(request));
  if (missing >= 0) throw new Error(`the replay never starts clip ${missing}: run \`npm run replays\` first`);
  return clips;
}
