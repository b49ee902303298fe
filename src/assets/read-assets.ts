import { DiagnosticCollector } from "../diagnostics/collector.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { checkFileSizes, compareSourceLocations, isAssetFile } from "./files.ts";
import { type Line, tokeniseLines } from "./lines.ts";
import type { Assets } from "./model.ts";
import { readMusic } from "./music.ts";
import { readSprites } from "./sprites.ts";

export interface AssetResult {
  /** Incomplete unless `diagnostics` is empty. */
  readonly assets: Assets;
  readonly diagnostics: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

/** Parses the files of sprites/ and music/ among `paths`. */
export function readAssets(paths: readonly string[], readFile: (path: string) => string | undefined): AssetResult {
  const collector = new DiagnosticCollector();
  const texts = paths
    .filter(isAssetFile)
    .sort()
    .map((path) => [path, readFile(path) ?? ""] as const);
  checkFileSizes(texts, collector);
  const validTexts = collector.hasErrors ? [] : texts;
  const tokeniseDirectory = (directory: string): Line[][] =>
    validTexts.flatMap(([path, text]) => (path.toLowerCase().startsWith(directory) ? [tokeniseLines(path, text)] : []));
  const { sprites, pictures, glyphs } = readSprites(tokeniseDirectory("sprites"), collector);
  const { tunes, effects } = readMusic(tokeniseDirectory("music"), collector);
  return {
    assets: {
      sprites: [...sprites.values()],
      pictures: [...pictures.values()],
      glyphs: [...glyphs.values()],
      tunes: [...tunes.values()],
      effects: [...effects.values()],
    },
    diagnostics: collector.errors.toSorted(compareSourceLocations),
    warnings: collector.warnings,
  };
}
