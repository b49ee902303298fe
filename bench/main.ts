/** The entry point of `npm run bench`. */
import { fileURLToPath } from "node:url";
import { Argument, Command, Option } from "commander";
import type { OptimisationLevel } from "../src/compiler/machine-code.ts";
import { OPTIMISATION_LEVELS } from "../test/support/compiler/builds.ts";
import { reportCodeQuality } from "./code-quality.ts";
import { compileBenchmark } from "./compile-benchmark.ts";
import { reportHeadlessPlay } from "./headless.ts";
import { reportPlayer } from "./player.ts";
import { reportSlowFrames } from "./slow-frames.ts";
import { reportStudio } from "./studio.ts";
import { BENCHMARK_NAMES, loadBenchmark } from "./suite.ts";
import { reportWallClock } from "./wall-clock.ts";

const MIREWOOD_DIRECTORY = fileURLToPath(new URL("../games/mirewood", import.meta.url));

const command = new Command("npm run bench --")
  .description("Measures the compiler's code against C compilers', then the commands' time and memory.")
  .addArgument(
    new Argument("[programs...]", "measure only the code quality, of these programs").choices(BENCHMARK_NAMES),
  )
  .addOption(
    new Option("--only <part>", "one part of the benchmark").choices([
      "code",
      "time",
      "headless",
      "frames",
      "studio",
      "player",
    ]),
  )
  .addOption(new Option("--optimize <level>", "one level instead of all").choices(OPTIMISATION_LEVELS))
  .option("--asm", "print the generated assembly instead")
  .option("--checked", "with --asm, keep the range checks")
  .parse();

const {
  only,
  optimize,
  asm,
  checked = false,
} = command.opts<{ only?: string; optimize?: OptimisationLevel; asm?: true; checked?: true }>();
const isSelected = (part: string): boolean => (only ? only === part : part === "code" || command.args.length === 0);
const benchmarks = isSelected("code")
  ? await Promise.all((command.args.length ? command.args : BENCHMARK_NAMES).map(loadBenchmark))
  : [];

if (asm) {
  for (const benchmark of benchmarks) {
    const compiled = compileBenchmark(benchmark, optimize ?? "balanced", checked);
    console.log(compiled.formatListing());
    const { mean, worst, bytes } = compiled.measureCode();
    console.log(`; ${benchmark.name}: ${mean} cycles on average, ${worst} at worst, ${bytes} bytes\n`);
  }
} else {
  if (isSelected("code") && !reportCodeQuality(benchmarks, optimize ? [optimize] : OPTIMISATION_LEVELS))
    process.exitCode = 1;
  if (isSelected("time")) reportWallClock();
  if (isSelected("headless")) reportHeadlessPlay(MIREWOOD_DIRECTORY);
  if (isSelected("studio")) await reportStudio();
  if (isSelected("player")) await reportPlayer();
  if (isSelected("frames")) reportSlowFrames(MIREWOOD_DIRECTORY);
}
