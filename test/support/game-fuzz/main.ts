/** `npm run fuzz:games`: long runs of random games. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { parseInteger } from "../command-line.ts";
import { checkGame, type GameResult, generateGame } from "./campaign.ts";

const options = new Command("npm run fuzz:games --")
  .description("Builds and plays random games, and reports each claim of a build that turns out false.")
  .option("--from <seed>", "the first seed", parseInteger, 0)
  .option("--count <games>", "the number of games", parseInteger, 100)
  .option("--with <generators...>", "the names of generators that run for every game")
  .option("--output <directory>", "write each game that is not won or rejected to a subdirectory, with its replay")
  .option("--verbose", "print the outcome of every game")
  .parse()
  .opts<{ from: number; count: number; with?: string[]; output?: string; verbose?: true }>();

function writeFiles(directory: string, files: Readonly<Record<string, string>>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
}

const getCpuSeconds = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

const counts: Record<GameResult["outcome"], number> = { won: 0, faulted: 0, unproved: 0, rejected: 0, failed: 0 };
const MAX_FAILURES = 50;
for (let seed = options.from; seed < options.from + options.count && counts.failed < MAX_FAILURES; seed++) {
  const [game, startTime] = [generateGame(seed, options.with), getCpuSeconds()];
  const { outcome, detail = "", replay = "" } = checkGame(game, seed);
  counts[outcome]++;
  if (options.verbose || outcome === "failed")
    console.log(`${seed} ${outcome} (${(getCpuSeconds() - startTime).toFixed(1)} s) ${detail}`);
  if (options.output && outcome !== "won" && outcome !== "rejected")
    writeFiles(join(options.output, `${seed}`), { ...game.files, "replay.txt": replay });
}
const summary = Object.entries(counts).map(([outcome, count]) => `${count} ${outcome}`);
console.log(
  `${Object.values(counts).reduce((sum, count) => sum + count)} games in ${getCpuSeconds().toFixed(0)} s of CPU time: ${summary.join(", ")}.`,
);
process.exitCode = counts.failed > 0 ? 1 : 0;
