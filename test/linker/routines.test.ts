import { expect, test } from "vitest";
import { BareCpu } from "../../src/emulator/cpu.ts";
import { compileRoutines } from "../../src/toolchain/compile-routines.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { testWith } from "../support/tools.ts";

const compileSource = (text, checked = true) => {
  const source = `import { array, int, ram, u8 } from "toady2600";\n${text}`;
  return compileRoutines("game.ts", { readProjectFile: () => source }, { optimize: "balanced", checked }).asm;
};

function assembleInHost(routines, { start = 0x80, after: suffix = "" } = {}) {
  const host = ` processor 6502\nTOADY_RAM = ${start}\n org $f000\n include "routines.asm"\n${suffix}\n`;
  const { bytes, symbols } = assembleWithDasm(host, { "routines.asm": routines });
  const cpu = new BareCpu();
  cpu.memory.set(bytes, 0xf000);
  return { cpu, symbols, bytes };
}

const SUM_SOURCE = `
  export const m = ram({ values: array(4, u8), total: u8 });
  const WEIGHTS = [3, 1, 4, 1];
  export function run(): void {
    m.total = 0;
    for (let i = 0; i < 4; i++) m.total += m.values[i] ^ WEIGHTS[i];
  }`;

testWith("dasm", "the variables start at the host's TOADY_RAM", () => {
  for (const start of [0x10, 0x80, 0xe0]) {
    const { cpu, symbols } = assembleInHost(compileSource(SUM_SOURCE), { start });
    expect(Math.min(symbols.get("m_values"), symbols.get("m_total"))).toBeGreaterThanOrEqual(start);
    cpu.memory.set([10, 20, 30, 40], symbols.get("m_values"));
    cpu.callRoutine(symbols.get("run"));
    expect(cpu.memory[symbols.get("m_total")]).toBe((10 ^ 3) + (20 ^ 1) + (30 ^ 4) + (40 ^ 1));
  }
});

testWith("dasm", "dasm fails when the variables extend past zero page", () => {
  const routines = compileSource(SUM_SOURCE);
  const ramBytes = assembleInHost(routines).symbols.get("TOADY_RAM_END") - 0x80;
  expect(assembleInHost(routines, { start: 0x100 - ramBytes }).symbols.get("TOADY_RAM_END")).toBe(0x100);
  expect(() => assembleInHost(routines, { start: 0x101 - ramBytes })).toThrow(/TOADY_RAM is too high/);
});

const INCREMENT_SOURCE = "export const m = ram({ level: int(0, 9) });\nexport function run(): void { m.level++; }";

testWith("dasm", "a failed check jumps to the host's TOADY_FAULT, or loops forever if that is undefined", () => {
  const { cpu, symbols } = assembleInHost(compileSource(INCREMENT_SOURCE), { after: "TOADY_FAULT\n rts" });
  cpu.memory[symbols.get("m_level")] = 9;
  expect(cpu.callRoutine(symbols.get("run"), { stopAddress: symbols.get("TOADY_FAULT") })).toMatchObject({
    stopped: true,
    a: 1,
  });

  const withoutHandler = assembleInHost(compileSource(INCREMENT_SOURCE));
  withoutHandler.cpu.memory[withoutHandler.symbols.get("m_level")] = 9;
  expect(() => withoutHandler.cpu.callRoutine(withoutHandler.symbols.get("run"), { maxCycles: 500 })).toThrow(
    /no return/,
  );
});

test("the fault handler and the initialiser are emitted only when they are needed", () => {
  expect(compileSource(INCREMENT_SOURCE, false)).not.toMatch(/toady_fault|toady_initialise/i);
  expect(compileSource(SUM_SOURCE)).not.toMatch(/toady_fault|toady_initialise/i);
});

testWith("dasm", "the initialiser writes the initial values of private state", () => {
  const { cpu, symbols } = assembleInHost(
    compileSource(`
      export const m = ram({ seen: u8 });
      const own = ram({ count: u8 });
      own.count = 41;
      export function run(): void { m.seen = ++own.count; }`),
  );
  cpu.callRoutine(symbols.get("toady_initialise"));
  cpu.callRoutine(symbols.get("run"));
  expect(cpu.memory[symbols.get("m_seen")]).toBe(42);
});

testWith("dasm", "only exported names are visible, so the host may use the others", () => {
  const routines = compileSource(SUM_SOURCE);
  const privateLabels = [...routines.matchAll(/^toady_run__(\w+)/gm)].map(([, name]) => `${name}\n nop`);
  expect(privateLabels.length).toBeGreaterThan(0);
  expect(assembleInHost(routines, { after: privateLabels.join("\n") }).bytes).toHaveLength(
    assembleInHost(routines).bytes.length + privateLabels.length,
  );
});

test("a file that exports no function is rejected", () => {
  expect(() => compileSource("export const m = ram({ x: u8 });")).toThrow(
    expect.objectContaining({ diagnostics: [expect.objectContaining({ code: "nothing-exported" })] }),
  );
});
