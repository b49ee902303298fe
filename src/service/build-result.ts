/** Converts a linked game to the records that the web pages receive. */

import type { LinkedGame } from "../adventure/build.ts";
import { createDebugMap } from "../adventure/debug/debug-map.ts";
import { getLeftController } from "../adventure/engine.ts";
import { computeHashByte } from "../adventure/features/saves/formats.ts";
import type { GameDefinition } from "../adventure/schema/definitions.ts";
import type { GameSymbols } from "../adventure/world/index.ts";
import { createFaultMap } from "../emulator/fault-map.ts";
import type { ProjectFiles } from "../toolchain/project.ts";
import type { Tv } from "../vcs/tv.ts";
import type { VcsBuild } from "../vcs-engine/engine.ts";
import { createProblem } from "./problems.ts";
import type { EmbeddedCartridge, LinkResult } from "./protocol.ts";

function describeSaves({ saves }: GameDefinition): EmbeddedCartridge["saves"] {
  if (!saves || saves.saveKey === false) return undefined;
  return {
    name: saves.name,
    signature: Uint8Array.from([29, 30, 31], (index) => computeHashByte(saves.name, index)).toBase64(),
  };
}

function describeGame(
  game: LinkedGame | VcsBuild,
): Pick<EmbeddedCartridge, "title" | "saves" | "controllers" | "hasOtherControls"> {
  if ("game" in game)
    return { title: game.game.title, saves: describeSaves(game.game), controllers: [getLeftController(game)] };
  const { title } = game.program.cartridge;
  const { controllers } = game.report;
  return {
    title,
    controllers,
    hasOtherControls: true,
    saves: controllers.includes("savekey") ? { name: title, signature: "none" } : undefined,
  };
}

export const createEmbeddedCartridge = (game: LinkedGame | VcsBuild, tv: Tv): EmbeddedCartridge => ({
  ...describeGame(game),
  tv,
  rom: game.linked.assembly.bytes.toBase64(),
  faults: createFaultMap(game),
});

/** The derived effects are indexed by room, so the next edit would outdate them. */
const omitEffects = ({ effects: _, ...symbols }: GameSymbols): GameSymbols => symbols;

export function createLinkResult(linkedGame: LinkedGame | VcsBuild, files: ProjectFiles, tv: Tv): LinkResult {
  const problems = linkedGame.warnings.map((warning) => createProblem(warning, false, files));
  if (!("game" in linkedGame))
    return {
      problems,
      assets: linkedGame.program.assets,
      cartridge: { ...createEmbeddedCartridge(linkedGame, tv), itemSprites: {} },
    };
  const items = Object.entries((linkedGame.game as GameDefinition).items ?? {});
  const itemSprites = Object.fromEntries(items.map(([name, { sprite }]) => [name, sprite]));
  return {
    problems,
    symbols: omitEffects(linkedGame.cast),
    world: linkedGame.world,
    cartridge: { ...createEmbeddedCartridge(linkedGame, tv), debugMap: createDebugMap(linkedGame), itemSprites },
  };
}
