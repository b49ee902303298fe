import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runTool, withTemporaryDirectory } from "./tools.ts";

const LINKER_CONFIGURATION = `MEMORY { RAM: start = $80, size = $80, file = ""; ROM: start = $f100, size = $e00; }
SEGMENTS { ZEROPAGE: load = RAM, type = zp; CODE: load = ROM, type = ro; }`;

/** Assembles `source` with ca65 and links its CODE segment at $f100. `includes` are other files, by name. */
export function assembleWithCa65(source: string, includes: Record<string, string> = {}) {
  return withTemporaryDirectory((directory) => {
    for (const [name, text] of Object.entries({ ...includes, "main.s": source, "main.cfg": LINKER_CONFIGURATION }))
      writeFileSync(join(directory, name), text);
    runTool("ca65", ["-g", "main.s"], directory);
    runTool("ld65", ["-C", "main.cfg", "-o", "main.bin", "--dbgfile", "main.dbg", "main.o"], directory);
    const rows = readFileSync(join(directory, "main.dbg"), "utf8").matchAll(/^sym.*name="(\w+)".*val=(0x\w+)/gm);
    return {
      bytes: new Uint8Array(readFileSync(join(directory, "main.bin"))),
      symbols: new Map([...rows].map(([, name, value]) => [name, Number(value)])),
    };
  });
}
