import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runTool, withTemporaryDirectory } from "./tools.ts";

/** Assembles `source` with `dasm -f3`. `includes` are other files, by name. */
export function assembleWithDasm(source: string, includes: Record<string, string> = {}) {
  return withTemporaryDirectory((directory) => {
    for (const [name, text] of Object.entries({ ...includes, "main.asm": source })) {
      writeFileSync(join(directory, name), text);
    }
    runTool("dasm", ["main.asm", "-f3", "-omain.bin", "-smain.sym"], directory);
    const rows = readFileSync(join(directory, "main.sym"), "utf8").matchAll(/^(\S+)\s+([0-9a-f]{4})\b/gm);
    return {
      bytes: new Uint8Array(readFileSync(join(directory, "main.bin"))),
      symbols: new Map([...rows].map(([, name, hex]) => [name, Number.parseInt(hex, 16)])),
    };
  });
}
