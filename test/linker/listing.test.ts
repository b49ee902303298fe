import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { linkProgram } from "../../src/linker/link.ts";
import { createSourceLineFormatter, formatListing, formatSymbolTable } from "../../src/linker/listing.ts";
import { asm } from "../../src/m6502/parse.ts";
import { testWith, withTemporaryDirectory } from "../support/tools.ts";
import { createMachineCode, createRoutine, createTestTarget } from "./programs.ts";

const createLocation = (line) => ({ file: "bat.ts", line, column: 3 });
const formatSourceLine = createSourceLineFormatter(new Map([["bat.ts", "function run() {\n  bat.wing++;\n}\n"]]));
const run = createRoutine("run", asm`inc.w bat_wing\nrts`);
const code = {
  ...createMachineCode([
    {
      ...run,
      statements: run.statements.map((statement, index) => ({ ...statement, source: createLocation(index + 1) })),
    },
  ]),
  symbols: new Map([["bat_wing", 0x91]]),
  faults: [{ code: 12, kind: "store", claim: "bat.wing stays within 0..3", source: createLocation(2) }],
};
// Stella's log disassembles only the last bank.
const target = createTestTarget();
const { assembly } = linkProgram(() => code, { ...target, sections: [{ ...target.sections[0], bank: 7 }] });

test("the listing shows a source line beside its bytes and cycles, and maps fault codes to lines", () => {
  const text = formatListing(assembly, code, formatSourceLine);
  expect(text).toMatch(/ee 91 00 +6 +inc\.w bat_wing +; bat\.ts:2 {2}bat\.wing\+\+;/);
  expect(text).toMatch(/12 \(\$0c\) {2}bat\.wing stays within 0\.\.3\n; +at bat\.ts:2 /);
});

/**
 * Stella loads the listing and the symbol file after its start-up script, so the names appear only in its log of the
 * running ROM.
 */
function disassembleInStella(files) {
  return withTemporaryDirectory(async (directory) => {
    const allFiles = { "game.bin": assembly.bytes, "autoexec.script": "trapRead 1100 1fff\nrun\n", ...files };
    for (const [file, content] of Object.entries(allFiles)) writeFileSync(join(directory, file), content);
    const settings = "-video software -audio.enabled 0 -startbank 7 -logtoconsole 1 -loglevel 1 -dbg.logbreaks 1";
    const env = { ...process.env, SDL_VIDEODRIVER: "dummy", SDL_AUDIODRIVER: "dummy" };
    const stella = spawn(
      "stella",
      ["-basedir", directory, "-userdir", directory, ...settings.split(" "), "-debug", "game.bin"],
      { cwd: directory, env },
    );
    const closed = once(stella, "close");
    let log = "";
    for await (const chunk of stella.stdout) {
      log += chunk;
      if (log.length > 10_000) break;
    }
    stella.kill("SIGKILL");
    await closed;
    return log;
  });
}

testWith("stella", "Stella's debugger loads the symbol names from the listing and from the symbol file", async () => {
  expect(await disassembleInStella({})).not.toMatch(/bat_wing/);
  expect(await disassembleInStella({ "game.lst": formatListing(assembly, code, formatSourceLine) })).toMatch(
    /inc\S* +bat_wing/,
  );
  expect(await disassembleInStella({ "game.sym": formatSymbolTable(assembly) })).toMatch(/jsr +run/);
});
