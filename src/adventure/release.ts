/** Connects a loaded game to its lock file. */

import { CompileError } from "../diagnostics/diagnostic.ts";
import { GAME_SOURCE, type LoadedProject } from "../toolchain/load-project.ts";
import { getSaveTables } from "./features/saves/table-types.ts";
import type { GameDefinition } from "./schema/definitions.ts";
import type { GameTables } from "./schema/tables.ts";
import { findFeatureTables } from "./tables/feature.ts";
import type { GameSymbols, World } from "./world/index.ts";
import { checkReleases, listFlagRoles } from "./world/releases/compatibility.ts";
import { type CurrentGraph, createCurrentGraph } from "./world/releases/graphs.ts";
import { formatLock, type Release, type ReleasedSaves } from "./world/releases/lock.ts";

interface ReleaseInput extends LoadedProject<GameDefinition> {
  readonly world: World;
  readonly cast: GameSymbols;
  readonly tables: GameTables;
}

function describeSaves({
  game,
  world,
  cast,
  tables,
}: ReleaseInput): { saves: ReleasedSaves; graph: CurrentGraph } | undefined {
  const saveTables = findFeatureTables(tables.usedFeatures, getSaveTables);
  if (!game.saves || !saveTables) return undefined;
  const { layout, version } = saveTables;
  const graph = createCurrentGraph(world, cast, layout.checkpoints);
  const { name, saveKey = "unset" } = game.saves;
  const flags = listFlagRoles(world);
  return { saves: { name, version, saveKey: String(saveKey), layout, flags, graph: graph.record }, graph };
}

/** Throws a `CompileError` if a save of a recorded release would not load, or could not be won. */
export function verifyReleasedSaves(game: ReleaseInput): void {
  if (game.world.releases.length === 0) return;
  const line = (game.loader.texts.get(GAME_SOURCE.file) ?? "")
    .split("\n")
    .findIndex((text) => /\bsaves\b\s*[:,]/.test(text));
  const diagnostics = checkReleases(game.world, describeSaves(game), { ...GAME_SOURCE, line: Math.max(line, 0) + 1 });
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
}

/** Returns the text of the lock file with `game` as its last release, which is added only if it differs. */
export function recordRelease(game: ReleaseInput): { readonly text: string; readonly releaseNumber: number } {
  const release: Release = { title: game.game.title, saves: describeSaves(game)?.saves };
  const { releases } = game.world;
  const allReleases = JSON.stringify(releases.at(-1)) === JSON.stringify(release) ? releases : [...releases, release];
  return { text: formatLock(allReleases), releaseNumber: allReleases.length };
}
