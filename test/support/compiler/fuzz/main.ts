/** `npm run fuzz`: long runs of random programs. */
import { readFileSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { parseInteger } from "../../command-line.ts";
import { ALL_BUILDS, compileTestProgram, isInterpreted, loadTestProgram, selectBuilds } from "../builds.ts";
import { compareWithNode, formatAssemblyListing, formatFailure } from "../compare.ts";
import { createSourceFiles, generateRandomSteps } from "../test-program.ts";
import { formatShrunkFailure, runFuzzCase } from "./campaign.ts";
import { generateProgram } from "./program.ts";
import { printProgram } from "./syntax.ts";

function parseBuilds(filters: string): typeof ALL_BUILDS {
  const builds = selectBuilds(filters);
  if (builds.length === 0)
    throw new InvalidArgumentError(`No build matches "${filters}"; expected one of ${ALL_BUILDS.join(", ")}.`);
  return builds;
}

const options = new Command("npm run fuzz --")
  .description(
    "Compares random programs in Node and on the 6502, and prints a minimised case for each kind of failure.",
  )
  .option("--from <seed>", "the first seed", parseInteger, 0)
  .option("--count <programs>", "the number of programs", parseInteger, 1000)
  .option(
    "--builds <filters>",
    "such as ir, speed, banked, size/unchecked or all (default: every level, with rotating variants)",
    parseBuilds,
  )
  .option("--each <failures>", "the number of failures of each kind to shrink", parseInteger, 1)
  .option("--listing", "print the assembly too")
  .option("--print", "only print the first program")
  .option("--file <program.ts>", "check this program instead, on random inputs")
  .parse()
  .opts<{
    from: number;
    count: number;
    builds?: typeof ALL_BUILDS;
    each: number;
    listing?: true;
    print?: true;
    file?: string;
  }>();

function checkFile(file: string): boolean {
  const files = createSourceFiles(readFileSync(file, "utf8"));
  const builds = options.builds ?? ALL_BUILDS;
  const { failure } = compareWithNode(files, (fields) => generateRandomSteps(fields, 1000, options.from), builds);
  const listedBuild = builds.find((build) => !isInterpreted(build));
  if (options.listing && listedBuild)
    console.log(
      failure?.formatListing() ??
        formatAssemblyListing(compileTestProgram(loadTestProgram(files), listedBuild).assembly, files),
    );
  console.log(failure ? formatFailure(failure) : "Every build agrees with Node.");
  return !failure;
}

function runCampaign(): boolean {
  const { from, count } = options;
  const seedsByKind = new Map<string, number[]>();
  const startTime = performance.now();
  let [callCount, completedCount, skippedCount] = [0, 0, 0];
  for (let seed = from; seed < from + count; seed++) {
    if (process.stderr.isTTY) process.stderr.write(`seed ${seed}\r`);
    const { failure, fuzzCase, reference, isSkipped } = runFuzzCase(seed, options.builds);
    callCount += reference.calls.length;
    completedCount += reference.calls.filter(({ after }) => after).length;
    if (isSkipped) skippedCount++;
    if (!failure) continue;
    const kind = failure.step === undefined ? failure.kind : `${failure.kind}, in ${failure.findFailingStage()}`;
    const seeds = [...(seedsByKind.get(kind) ?? []), seed];
    seedsByKind.set(kind, seeds);
    if (seeds.length <= options.each)
      console.log(`${formatShrunkFailure(seed, fuzzCase, failure, options)}\n${"-".repeat(80)}`);
  }
  for (const [kind, seeds] of seedsByKind)
    console.log(`${seeds.length} x ${kind} (seeds ${seeds.slice(0, 8).join(", ")})`);
  const seconds = ((performance.now() - startTime) / 1000).toFixed(1);
  console.log(
    `${count} programs in ${seconds} s; ${[...seedsByKind.values()].flat().length} failed, and ${skippedCount} were rejected with a permitted diagnostic. In Node, ${completedCount} of ${callCount} calls ran without a fault.`,
  );
  return seedsByKind.size === 0;
}

if (options.print) console.log(printProgram(generateProgram(options.from)));
else process.exitCode = (options.file ? checkFile(options.file) : runCampaign()) ? 0 : 1;
