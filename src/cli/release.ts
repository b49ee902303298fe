import { join } from "node:path";
import type { LoadedGame } from "../adventure/engine.ts";
import { recordRelease } from "../adventure/release.ts";
import { LOCK_FILE } from "../adventure/world/index.ts";

const SCRATCH_AREA_NOTICE = `
SaveKey saves use the scratch area, which other games may overwrite. Before you publish a cartridge, ask for two pages
in the AtariVox and SaveKey allocation list at AtariAge, and set saves.saveKey to the first. Saves do not move with it,
so also raise saves.version, or delete ${LOCK_FILE} if no player has this release.`;

/** Returns the lock file that records `cartridge` as a release, to be written with its outputs, and a summary. */
export function prepareRelease(
  root: string,
  cartridge: LoadedGame,
): { files: Record<string, string>; summary: string } {
  const { text, releaseNumber } = recordRelease(cartridge);
  const path = join(root, LOCK_FILE);
  const { saves } = cartridge.game;
  const notice = saves && saves.saveKey === undefined ? SCRATCH_AREA_NOTICE : "";
  return {
    files: { [path]: text },
    summary: `Recorded release ${releaseNumber} in ${path}. Keep that file in version control.${notice}`,
  };
}
