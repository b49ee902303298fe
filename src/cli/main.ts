/** Defines the commands and their options. Each command's module is imported only when that command runs. */

import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { MAX_FRAME } from "../emulator/replay.ts";
import { SCHEME_OPTIONS } from "../vcs/cartridge-schemes.ts";
import { TV_STANDARDS } from "../vcs/tv.ts";
import { listTemplates, packageManifest } from "./installation.ts";

const EXIT_INPUT_ERROR = 1;
const EXIT_USAGE_ERROR = 2;

const createIntegerParser =
  (min: number, max: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected an integer from ${min} to ${max}.`);
  };

function parsePath(text: string): string {
  if (text !== "") return text;
  throw new InvalidArgumentError("Expected a non-empty path.");
}

/** Returns an option that accepts each of `choices` in any letter case. */
const createChoiceOption = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices).argParser((text) => {
    const choice = choices.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
    if (choice === undefined) throw new InvalidArgumentError(`Allowed choices are ${choices.join(", ")}.`);
    return choice;
  });

const program = new Command("toady2600")
  .description(packageManifest.description)
  .version(packageManifest.version)
  .exitOverride()
  .showHelpAfterError("Add --help to see the usage.");

/** The directory that file names in diagnostics are relative to. */
let diagnosticRoot = ".";

const addCompilerOptions = (command: Command): Command =>
  command
    .addOption(
      new Option("--optimize <goal>", "the optimisation goal")
        .choices(["balanced", "speed", "size"])
        .default("balanced"),
    )
    .option("--unchecked", "omit the range checks that the compiler could not eliminate");

const addGameCommand = (name: string, description: string): Command =>
  addCompilerOptions(
    program
      .command(name)
      .description(description)
      .argument("[dir]", "the game's directory", parsePath, ".")
      .addOption(
        createChoiceOption("--tv <standard>", "the television standard", Object.keys(TV_STANDARDS)).default("ntsc"),
      )
      .addOption(
        createChoiceOption("--scheme <name>", "the bank-switching scheme; overrides the game's", SCHEME_OPTIONS),
      )
      .hook("preAction", (command) => {
        diagnosticRoot = command.processedArgs[0];
      }),
  );

const addServerOptions = (command: Command, defaultPort: number): Command =>
  command
    .option("--port <number>", "the preferred port", createIntegerParser(0, 65535), defaultPort)
    .option("--no-open", "do not open the browser");

program
  .command("init")
  .description("create a project from a template")
  .argument("<dir>", "the directory to create it in", parsePath)
  .addOption(createChoiceOption("--template <name>", "the game to start from", listTemplates()).default("starter"))
  .action(async (directory, { template }) => (await import("./commands/init.ts")).runInitCommand(directory, template));

addGameCommand("build", "write the ROM, its listing and its report")
  .option("-o, --out <dir>", "the output directory (default: build in the game's directory)", parsePath)
  .option("--release", "record this release in toady.lock.json, so that later builds keep its saves working")
  .action(async (directory, options) => (await import("./commands/build.ts")).runBuildCommand(directory, options));

addServerOptions(addGameCommand("play", "build the game and play it in the browser"), 2600).action(
  async (directory, options) => (await import("./commands/play.ts")).runPlayCommand(directory, options),
);

addServerOptions(
  addGameCommand("studio", "edit the game in the browser, with the cartridge running beside it"),
  2620,
).action(async (directory, options) => (await import("./commands/studio.ts")).runStudioCommand(directory, options));

addGameCommand("replay", "run a replay on the ROM, headless")
  .usage("[options] [dir] <file>")
  .argument("[file]", "the replay file: one line of FRAME KEY... for each input change", parsePath)
  .option("--json", "print the result as JSON")
  .option(
    "--frames <count>",
    "the number of frames to run (default: the replay's length)",
    createIntegerParser(1, MAX_FRAME),
  )
  .option("--png <file>", "write a screenshot of the last frame", parsePath)
  .option("--profile", "report the cycles spent in each function")
  .option("--savekey <file>", "attach a SaveKey whose 32K EEPROM is stored in this file", parsePath)
  .action(async (_directory, _file, options, command: Command) => {
    const [file, directory = "."] = command.args.toReversed();
    if (file === undefined) command.error("error: missing required argument 'file'");
    diagnosticRoot = directory;
    (await import("./commands/replay.ts")).runReplayCommand(directory, file, options);
  });

addGameCommand("solve", "run a bot until it wins the game, and write the replay")
  .option("-o, --out <file>", "the replay to write (default: build/win.txt in the game's directory)", parsePath)
  .option("--all", "visit every room and collect every item first")
  .action(async (directory, options) => (await import("./commands/solve.ts")).runSolveCommand(directory, options));

addGameCommand("playtest", "run bots with human reaction times and input errors, and report the difficulty")
  .option("--players <count>", "the number of simulated players", createIntegerParser(1, 100), 5)
  .option("--seed <number>", "the first player's random seed", createIntegerParser(0, 1_000_000), 0)
  .option("--newcomers", "simulate players who do not know the route, to estimate a first playthrough")
  .action(async (directory, options) =>
    (await import("./commands/playtest.ts")).runPlaytestCommand(directory, options),
  );

addGameCommand("export", "write a self-contained HTML file that plays the game")
  .option("-o, --out <file>", "the file to write (default: build/index.html in the game's directory)", parsePath)
  .action(async (directory, options) => (await import("./commands/export.ts")).runExportCommand(directory, options));

program
  .command("map")
  .description("render each area of the game as a labelled PNG")
  .argument("[dir]", "the game's directory", parsePath, ".")
  .option("-o, --out <dir>", "the output directory (default: build/map in the game's directory)", parsePath)
  .option("--spawns", "show the spawn points instead of the enemies")
  .action(async (directory, options) => {
    diagnosticRoot = directory;
    (await import("./commands/map.ts")).runMapCommand(directory, options);
  });

addCompilerOptions(program.command("compile"))
  .description("compile one file's exported functions, for an existing dasm or ca65 project")
  .argument("<file>", "a TypeScript file", parsePath)
  .requiredOption("-o, --out <file>", "the assembly file to write", parsePath)
  .addOption(new Option("--syntax <assembler>", "the assembler to write for").choices(["dasm", "ca65"]).default("dasm"))
  .action(async (file, options) => (await import("./commands/compile.ts")).runCompileCommand(file, options));

// Ignore EPIPE from a consumer that closes the pipe early, such as `head`.
process.stdout.on("error", () => {});

program.parseAsync().catch(async (error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE_ERROR;
  else {
    console.error((await import("./format-error.ts")).formatError(error, diagnosticRoot));
    process.exitCode = EXIT_INPUT_ERROR;
  }
});
