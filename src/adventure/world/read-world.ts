import { checkFileSizes, compareSourceLocations, isAssetFile } from "../../assets/files.ts";
import { type Line, tokeniseLines } from "../../assets/lines.ts";
import { readMusic } from "../../assets/music.ts";
import { readSprites } from "../../assets/sprites.ts";
import { DiagnosticCollector } from "../../diagnostics/collector.ts";
import type { GameSymbols, WorldResult } from "./model.ts";
import { checkWinnability } from "./proof/winnable.ts";
import { LOCK_FILE, parseLock } from "./releases/lock.ts";
import { connectRooms } from "./rooms/exits.ts";
import { parseRoomFiles } from "./rooms/parse.ts";
import { resolveRooms } from "./rooms/resolve.ts";
import { assignSpawnMasks } from "./spawn/masks.ts";
import { analyseRooms } from "./spawn/safety.ts";

/**
 * Parses and validates a game's rooms, sprites and music, chooses its spawn points and proves that it is winnable.
 * Without `symbols`, enemy, item and script names are not validated, every enemy is assumed to occupy one tile, and
 * winnability is not proved.
 */
export function readWorld(files: ReadonlyMap<string, string>, symbols?: GameSymbols): WorldResult {
  const collector = new DiagnosticCollector();
  const createResult = (draft?: WorldResult["world"]): WorldResult => ({
    ...(collector.hasErrors ? draft && { draft } : { world: draft }),
    diagnostics: collector.errors.toSorted(compareSourceLocations),
    warnings: collector.warnings,
  });
  const texts = [...files].filter(([path]) => isAssetFile(path)).sort(([a], [b]) => (a < b ? -1 : 1));
  checkFileSizes(texts, collector);
  const releases = parseLock(files.get(LOCK_FILE), collector);
  if (collector.hasErrors) return createResult();

  const tokeniseDirectory = (directory: string): Line[][] =>
    texts.filter(([path]) => path.toLowerCase().startsWith(directory)).map(([path, text]) => tokeniseLines(path, text));
  const parsedRooms = parseRoomFiles(tokeniseDirectory("rooms"), collector);
  const hasParsedRooms = !collector.hasErrors;
  const { sprites, pictures, glyphs } = readSprites(tokeniseDirectory("sprites"), collector);
  const { tunes, effects } = readMusic(tokeniseDirectory("music"), collector);
  const names = { sprites: [...sprites.keys()], tunes: [...tunes.keys()], symbols, releases };
  const roomData = hasParsedRooms ? resolveRooms(parsedRooms, names, collector) : undefined;
  if (!roomData) return createResult();

  const errorCount = collector.errors.length;
  const joinedWorld = {
    ...connectRooms(roomData, collector),
    releases,
    sprites: [...sprites.values()],
    pictures: [...pictures.values()],
    glyphs: [...glyphs.values()],
    tunes: [...tunes.values()],
    effects: [...effects.values()],
  };
  const hasValidExits = collector.errors.length === errorCount;
  const analyses = analyseRooms(joinedWorld, symbols);
  const world = assignSpawnMasks(joinedWorld, analyses, collector);
  if (hasValidExits && symbols && !symbols.hasCode)
    for (const diagnostic of checkWinnability(world, analyses, symbols)) collector.addError(diagnostic);
  return createResult(world);
}
