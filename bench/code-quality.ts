/**
 * Reports the cycles and bytes of the compiler's code at every optimisation level, next to those of the C compilers.
 */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { OptimisationLevel } from "../src/compiler/machine-code.ts";
import { measureCc65 } from "./cc65.ts";
import { compileBenchmark } from "./compile-benchmark.ts";
import { type Benchmark, HELD_OUT_NAMES, type Measurement } from "./suite.ts";
import { formatTable } from "./table.ts";

/** Keyed by program name. */
type ResultColumn = Readonly<Record<string, Measurement | undefined>>;

const OSCAR64_RESULTS: Record<"plain" | "unrolled", ResultColumn> = JSON.parse(
  readFileSync(new URL("oscar64.json", import.meta.url), "utf8"),
);

export const computeGeometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/**
 * Formats the mean cycle and byte ratios over the `names` in `peerResults`, or "failed" if `toadyResults` lacks one.
 */
function formatRatios(toadyResults: ResultColumn, peerResults: ResultColumn, names: readonly string[]): string {
  const sharedNames = names.filter((name) => peerResults[name]);
  if (sharedNames.length === 0) return "-";
  const computeMeanRatio = (key: keyof Measurement): number =>
    computeGeometricMean(
      sharedNames.map((name) => (toadyResults[name]?.[key] ?? Number.NaN) / (peerResults[name]?.[key] ?? 1)),
    );
  return Number.isNaN(computeMeanRatio("mean"))
    ? "failed"
    : `${computeMeanRatio("mean").toFixed(2)}x ${computeMeanRatio("bytes").toFixed(2)}x`;
}

const formatCell = (measurement?: Measurement): string =>
  measurement
    ? `${measurement.mean.toFixed(1)} ${`${measurement.worst}`.padStart(5)} ${`${measurement.bytes}`.padStart(4)}`
    : "-";

/** Prints the tables, and returns true if every program compiled and matched Node, and none is slower without checks. */
export function reportCodeQuality(benchmarks: readonly Benchmark[], levels: readonly OptimisationLevel[]): boolean {
  const failures: string[] = [];
  const measureColumn = (title: string, measureBenchmark: (benchmark: Benchmark) => Measurement): ResultColumn =>
    Object.fromEntries(
      benchmarks.map((benchmark) => {
        try {
          return [benchmark.name, measureBenchmark(benchmark)];
        } catch (error) {
          failures.push(`FAILED ${benchmark.name}, ${title}: ${(error as Error).message}`);
          return [benchmark.name, undefined];
        }
      }),
    );
  const hasCc65 = !spawnSync("cc65", ["--version"]).error;
  if (!hasCc65) console.log("cc65 is not installed, so its column is empty.\n");
  const cc65 = hasCc65 ? measureColumn("cc65", measureCc65) : {};
  const names = benchmarks.map(({ name }) => name);
  const heldOutNames = names.filter((name) => HELD_OUT_NAMES.includes(name));
  const tuningNames = names.filter((name) => !HELD_OUT_NAMES.includes(name));
  const comparisons: [title: string, peerResults: ResultColumn, names: string[]][] = [
    ["oscar64, held out", OSCAR64_RESULTS.plain, heldOutNames],
    ["oscar64, tuning", OSCAR64_RESULTS.plain, tuningNames],
    ["unrolled, tuning", OSCAR64_RESULTS.unrolled, names.filter((name) => OSCAR64_RESULTS.unrolled[name])],
    ["cc65, held out", cc65, heldOutNames],
    ["cc65, tuning", cc65, tuningNames],
  ];
  const summary = [["cycles, bytes", ...comparisons.map(([title, , { length }]) => `${title} (${length})`)]];

  const uncheckedResults: ResultColumn[] = [];
  for (const checked of [false, true]) {
    const mode = checked ? "checked" : "unchecked";
    const toadyResults = levels.map((level) =>
      measureColumn(`${level} ${mode}`, (benchmark) => compileBenchmark(benchmark, level, checked).measureCode()),
    );
    if (!checked) uncheckedResults.push(...toadyResults);
    for (const [index, level] of levels.entries()) {
      const isSlowerUnchecked = (name: string): boolean =>
        (uncheckedResults[index][name]?.mean ?? 0) > (toadyResults[index][name]?.mean ?? Infinity);
      failures.push(...names.filter(isSlowerUnchecked).map((name) => `FAILED ${name}, ${level}: slower unchecked`));
    }
    const peers = checked ? [] : [cc65, OSCAR64_RESULTS.plain];
    const heading = [mode, ...levels, ...(checked ? [] : ["cc65", "oscar64, recorded"])];
    console.log("Mean cycles, worst cycles, bytes");
    console.log(
      formatTable([
        heading,
        ...names.map((name) => [name, ...[...toadyResults, ...peers].map((column) => formatCell(column[name]))]),
      ]),
    );
    for (const [index, levelResults] of toadyResults.entries()) {
      const ratios = comparisons.map(([, peerResults, names]) => formatRatios(levelResults, peerResults, names));
      summary.push([`${levels[index]}, ${mode}`, ...ratios]);
    }
  }
  console.log(
    "toady2600 / C compiler, as geometric means (program count in brackets). The C code has no range checks.",
  );
  console.log(formatTable(summary));
  for (const failure of failures) console.log(failure);
  return failures.length === 0;
}
