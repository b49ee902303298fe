/** Compares the timing proof's worst-case bounds with the slowest frames that a search finds. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { linkGame } from "../src/adventure/build.ts";
import { openProjectDirectory } from "../src/cli/project-files.ts";
import { parseReplay } from "../src/emulator/replay.ts";
import { searchSlowFrames, summariseMeasurements } from "../test/toolchain/slow-frames.ts";
import { formatTable } from "./table.ts";

const SEARCH_FRAMES = 100_000;

export function reportSlowFrames(gameDirectory: string): void {
  const files = readdirSync(join(gameDirectory, "replays")).map((name) => join(gameDirectory, "replays", name));
  const replays = files.map((file) => parseReplay(readFileSync(file, "utf8"), file));
  const results = summariseMeasurements(
    searchSlowFrames(linkGame(openProjectDirectory(gameDirectory)), SEARCH_FRAMES, replays),
  );
  const rows = results.map(({ window, bound, mutatedCycles, playedCycles }) => [
    window,
    `${bound}`,
    ...[mutatedCycles, playedCycles].flatMap((cycles) => [`${cycles}`, `${(bound / cycles).toFixed(2)}x`]),
  ]);
  console.log(`Cycles in ${basename(gameDirectory)}, after ${SEARCH_FRAMES} frames of each search`);
  console.log(formatTable([["", "bound", "mutated", "", "played", ""], ...rows]));
}
