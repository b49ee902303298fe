/** Compiles and measures a benchmark's C equivalent, `twin.c`, with cc65. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Machine } from "../test/support/compiler/contract.ts";
import { type Board, type CellLocation, createCellAccessors } from "../test/support/compiler/cpu-machine.ts";
import { createFlatBoard } from "../test/support/compiler/flat-board.ts";
import { type Benchmark, type Measurement, ORIGIN, runBenchmark } from "./suite.ts";

const LINKER_CONFIG = `
  MEMORY { ZP: start = $80, size = $80, file = ""; ROM: start = ${ORIGIN}, size = $e00, file = %O; }
  SEGMENTS { ZEROPAGE: load = ZP, type = zp; CODE: load = ROM, type = ro; RODATA: load = ROM, type = ro; DATA: load = ROM, type = rw; BSS: load = ZP, type = bss; }`;

/** The top of cc65's software stack, which holds the operands of its library routines and grows downwards. */
const SOFTWARE_STACK = 0x180;

function compileWithCc65(source: string): { bytes: Uint8Array; symbols: Map<string, number> } {
  const cwd = mkdtempSync(join(tmpdir(), "toady2600-bench-"));
  try {
    const runTool = (program: string, ...args: string[]): unknown =>
      execFileSync(program, args, { cwd, stdio: "pipe" });
    writeFileSync(join(cwd, "layout.cfg"), LINKER_CONFIG);
    runTool("cc65", "-t", "none", "-Oirs", "-Cl", "-o", "twin.s", source);
    runTool("ca65", "twin.s");
    runTool("ld65", "-C", "layout.cfg", "-Ln", "twin.sym", "-o", "twin.bin", "twin.o", "none.lib");
    const rows = readFileSync(join(cwd, "twin.sym"), "utf8").matchAll(/^al (\w+) \._?(\w+)/gm);
    const symbols = new Map([...rows].map(([, address, name]) => [name, Number.parseInt(address, 16)]));
    return { bytes: readFileSync(join(cwd, "twin.bin")), symbols };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function measureCc65(benchmark: Benchmark): Measurement {
  const image = compileWithCc65(join(benchmark.directory, "twin.c"));
  const { symbols, bytes } = image;
  const cells = benchmark.fields.flatMap(({ key, field, lo, hi }) => {
    const address = symbols.get(key);
    if (address === undefined) throw new Error(`${benchmark.name}/twin.c has no variable ${key}`);
    const isWide = lo < 0 ? lo < -128 || hi > 127 : hi > 255;
    return field.cells.map(
      (_, i): CellLocation =>
        isWide
          ? { low: address + 2 * i, high: address + 2 * i + 1, signed: lo < 0 }
          : { low: address + i, signed: lo < 0 },
    );
  });
  const createMachine = ({ memory, callEntry }: Board): Machine => ({
    ...createCellAccessors(memory, cells),
    powerOn() {
      memory.fill(0, 0x80, 0x100);
      const pointer = symbols.get("sp") ?? symbols.get("c_sp");
      if (pointer !== undefined) memory.set([SOFTWARE_STACK & 255, SOFTWARE_STACK >> 8], pointer);
    },
    callEntry: (entry) => void callEntry(entry),
  });
  const zeroPage = Array.from({ length: 0x80 }, (_, offset) => 0x80 + offset);
  return runBenchmark(benchmark, createFlatBoard(image, ORIGIN, zeroPage), createMachine, bytes.length);
}
