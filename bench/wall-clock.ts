/** Times the built CLI as a user runs it: in a new process for each run, with no build cache. */

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseReplay } from "../src/emulator/replay.ts";
import { BENCHMARK_GAME, generateLargeGame } from "../test/support/large-game.ts";
import { formatTable } from "./table.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const GAME_DIRECTORY = "games/mirewood";
const STARTER_DIRECTORY = "templates/starter";
const RUN_COUNT = 5;

/** Preloaded into the command, to write its peak memory in kilobytes to file descriptor 3. */
const MEMORY_REPORTER = `data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

interface Timing {
  readonly seconds: number;
  readonly megabytes: number;
  readonly stdout: string;
}

function runNode(args: readonly string[]): Timing {
  const startTime = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", MEMORY_REPORTER, ...args], {
    cwd: ROOT,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const seconds = (performance.now() - startTime) / 1000;
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${output[2]}`);
  return { seconds, megabytes: (Number(output[3]) * 1024) / 1e6, stdout: output[1] ?? "" };
}

/** Runs the CLI with `args` `RUN_COUNT` times, and returns the median time and the maximum memory. */
function measureCommand(...args: string[]): Timing {
  const runs = Array.from({ length: RUN_COUNT }, () => runNode(["dist/cli.js", ...args])).sort(
    (a, b) => a.seconds - b.seconds,
  );
  return { ...runs[RUN_COUNT >> 1], megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)) };
}

function findLongestReplay(): string {
  const getFrameCount = (file: string): number =>
    parseReplay(readFileSync(join(ROOT, file), "utf8"), file).at(-1)?.frame ?? 0;
  const files = readdirSync(join(ROOT, GAME_DIRECTORY, "replays")).map((name) => `${GAME_DIRECTORY}/replays/${name}`);
  return files.reduce((longest, file) => (getFrameCount(file) > getFrameCount(longest) ? file : longest));
}

function writeLargeGame(directory: string): string {
  for (const [path, text] of Object.entries(generateLargeGame(BENCHMARK_GAME))) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}

export function reportWallClock(): void {
  runNode(["scripts/build.ts"]);
  const outputDirectory = mkdtempSync(join(tmpdir(), "toady2600-bench-"));
  try {
    const formatRow = (title: string, { seconds, megabytes }: Timing): string[] => [
      title,
      seconds.toFixed(2),
      megabytes.toFixed(0),
    ];
    const build = measureCommand("build", GAME_DIRECTORY, "-o", join(outputDirectory, "game"));
    const starterBuild = measureCommand("build", STARTER_DIRECTORY, "-o", join(outputDirectory, "starter"));
    const largeBuild = measureCommand("build", writeLargeGame(join(outputDirectory, "large")));
    const compile = measureCommand(
      "compile",
      "bench/programs/charger/program.ts",
      "-o",
      join(outputDirectory, "charger.asm"),
    );
    const file = findLongestReplay();
    const replay = measureCommand("replay", GAME_DIRECTORY, file, "--json");
    console.log(
      `Median of ${RUN_COUNT} runs, and peak memory; Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`,
    );
    console.log(
      formatTable([
        ["", "seconds", "MB"],
        formatRow(`build ${GAME_DIRECTORY}`, build),
        formatRow(`build ${STARTER_DIRECTORY}`, starterBuild),
        formatRow(`build a generated game of ${BENCHMARK_GAME.roomCount} rooms`, largeBuild),
        formatRow("compile charger", compile),
        formatRow(`replay ${file}`, replay),
      ]),
    );
    console.log(
      `The generated game took ${(largeBuild.seconds / build.seconds).toFixed(1)} times as long as Mirewood.`,
    );
    const { frames }: { frames: number } = JSON.parse(replay.stdout);
    console.log(
      `The replay ran ${frames} frames, at ${Math.round(frames / replay.seconds)} frames/s including start-up and the build.`,
    );
  } finally {
    rmSync(outputDirectory, { recursive: true });
  }
}
