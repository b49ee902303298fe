/** Packs a game's sprites into one bank, or else into several, and binds the tables that match. */
import type { ModuleLoader } from "../compiler/load/index.ts";
import { lowerToIr } from "../compiler/lower/index.ts";
import { planSpriteBanks } from "./display/kernels/sprite-banks.ts";
import { packSingleBank } from "./display/kernels/sprite-packer.ts";
import type * as programModule from "./program.ts";
import { createRoomSpritesError } from "./schema/diagnostics.ts";
import type { GameTables } from "./schema/tables.ts";
import type { WornAnimations } from "./tables/frame-groups.ts";

interface EngineCode {
  readonly loader: ModuleLoader;
  readonly engine: typeof programModule;
}

function findWornAnimations({ loader, engine }: EngineCode, tables: GameTables): WornAnimations {
  const worn = new Map<unknown, number[]>();
  for (const [script, probe] of engine.createPoseProbes(tables)) {
    const animations = new Set<number>();
    const getPoseAnimation = (sprite: string, pose?: string): number => {
      const animation = tables.animations.getPoseAnimation(sprite, pose);
      animations.add(animation);
      return animation;
    };
    engine.bindGame({ ...tables, animations: { ...tables.animations, getPoseAnimation } });
    lowerToIr(loader, { entries: { probe } });
    worn.set(script, [...animations]);
  }
  return worn;
}

/** Returns undefined if the sprites of `bound` need several banks of `bankBytes`. */
export function allocateSingleBank(
  bound: programModule.BoundGame,
  bankBytes: number,
): programModule.BoundGame | undefined {
  const bank = packSingleBank(bound.artwork, bankBytes);
  return bank && { ...bound, artwork: { ...bound.artwork, spriteBanks: [bank] } };
}

/** `tables` must have no preview padding. Throws if the sprites of one room exceed `bankBytes`. */
export function allocateSpriteBanks(code: EngineCode, tables: GameTables, bankBytes: number): programModule.BoundGame {
  const frameGroups = code.engine.createFrameGroups(tables, findWornAnimations(code, tables));
  const plan = planSpriteBanks({ hero: tables.artwork.hero, ...frameGroups }, bankBytes);
  if (!("oversizedRoom" in plan))
    return {
      ...code.engine.bindGame(code.engine.applySpriteBanks(tables, frameGroups, plan)),
      spriteLayout: [frameGroups, plan],
    };
  const items = frameGroups.groupsByRoom[plan.oversizedRoom].map((group) => ({
    name: frameGroups.groupNames[group] || "the items' props",
    count: frameGroups.groups[group].flatMap(({ rows }) => rows).length,
  }));
  throw createRoomSpritesError(tables.world.rooms[plan.oversizedRoom], items);
}
