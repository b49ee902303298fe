import { describe, expect, test } from "vitest";
import { buildCartridge } from "../../src/adventure/build.ts";
import { BareCpu } from "../../src/emulator/cpu.ts";
import { addBcd, attachModel, hostRoutine, subtractBcd, tia, u8 } from "../../src/index.ts";
import { compileRoutines } from "../../src/toolchain/compile-routines.ts";
import { assembleWithCa65 } from "../support/ca65.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { createEditedProject } from "../support/projects.ts";
import { testWith } from "../support/tools.ts";

const IMPORTS = `import { addBcd, array, fixed, flag, hostRoutine, hostVariables, i8, i16, int, ram, riot, routine,
  subtractBcd, superChip, tia, u8, u16 } from "toady2600";`;

const compile = (text, options = {}, file = "main.ts") =>
  compileRoutines(file, { readProjectFile: () => IMPORTS + text }, { optimize: "balanced", checked: true, ...options });

const HOSTS = {
  dasm: (includes, code) =>
    `TOADY_RAM = $90\nTOADY_SUPERCHIP = $f000\n processor 6502\n org $f100\nMain subroutine\n jmp .end\n${includes}\n.end rts\n${code}`,
  ca65: (includes, code) =>
    `TOADY_SUPERCHIP = $f000\n.zeropage\n.res 16\nTOADY_RAM:\n.code\n${includes.replaceAll(" include", ".include")}\n${code}`,
};

const LEVELS = [
  ["dasm", "balanced"],
  ["dasm", "size"],
  ["ca65", "speed"],
];

describe.each(LEVELS)("%s at %s", (syntax, optimize) => {
  const testHost = (name, body) => testWith(syntax === "dasm" ? "dasm" : "cc65", name, body);

  /** Returns a CPU with the host's program and a SuperChip. `accesses` records those outside RAM and ROM. */
  function createHost(sources, hostCode = "") {
    const files = Object.fromEntries(
      [sources].flat().map((text, i) => [`file${i}.asm`, compile(text, { syntax, optimize }, `file${i}.ts`).asm]),
    );
    const includes = Object.keys(files).map((name) => ` include "${name}"`);
    const source = HOSTS[syntax](includes.join("\n"), `TOADY_FAULT: brk\n${hostCode}\n`);
    const { bytes, symbols } = (syntax === "dasm" ? assembleWithDasm : assembleWithCa65)(source, files);
    const memory = new Uint8Array(0x10000);
    memory.set(bytes, 0xf100);
    const accesses = [];
    const isRegister = (address) => address < 0x40 || (address >= 0x280 && address < 0x2a0);
    const cpu = new BareCpu({
      read(address) {
        if (isRegister(address)) accesses.push(["read", address]);
        return memory[address];
      },
      write(address, value) {
        if (isRegister(address)) accesses.push(address === 2 ? ["strobe"] : ["write", address, value]);
        else memory[address >= 0xf000 && address < 0xf080 ? address + 0x80 : address] = value;
      },
    });
    const call = (name, registers) => {
      const result = cpu.callRoutine(symbols.get(name), { registers });
      const [, bound] = new RegExp(`; +${name}: at most (\\d+) cycles`).exec(Object.values(files).join()) ?? [];
      if (bound && !hostCode.includes("rts")) expect(result.cycles + 6).toBeLessThanOrEqual(Number(bound));
      return result;
    };
    return { call, memory, symbols, accesses, header: files["file0.asm"] };
  }

  testHost("parameters and results follow the stated convention", () => {
    const { call, memory, symbols, header } = createHost(`
      export function isNear(a: number, b: number): boolean { return Math.abs(a - b) <= 5; }
      export const scale = routine([i8, u16], (factor, value) => factor * value);
      export function pick(a: number, b: number, isFirst: boolean, extra: number) { return (isFirst ? a : b) + extra; }
      export const getVersion = () => 7;
      export function isClose(a: number) { return isNear(a, 100); }
      export const halve = routine([int(-100, 100)], (value) => value >> 1);`);
    for (const [a, x, y] of [
      [0, 0, 0],
      [3, 8, 1],
      [200, 194, 0],
      [98, 255, 255],
      [160, 3, 128],
    ]) {
      const near = call("isNear", { a, x });
      expect([near.a, near.flags & 1]).toEqual(Array(2).fill(Number(Math.abs(a - x) <= 5)));
      expect(call("isClose", { a }).a).toBe(Number(Math.abs(a - 100) <= 5));
      const product = call("scale", { a, x, y });
      expect(((product.y << 24) >> 8) + (product.x << 8) + product.a).toBe(((a << 24) >> 24) * (x + 256 * y) + 0);
      memory[symbols.get("pick_extra")] = 250;
      const sum = call("pick", { a, x, y });
      expect(sum.a + 256 * sum.x).toBe((y ? a : x) + 250);
      expect(call("halve", { a }).a).toBe((((a << 24) >> 24) >> 1) & 255);
    }
    expect(call("getVersion").a).toBe(7);
    expect(header).toContain("parameter value: X, Y (low byte first), 0..65535");
  });

  testHost("every access to a register is kept, in order", () => {
    const { call, memory, accesses } = createHost(`
      export function run(): void {
        riot.TIM64T = 43;
        riot.SWCHA; 
        const stick = riot.SWCHA;
        for (let line = 0; line < 2; line++) { tia.WSYNC = 0; tia.COLUBK = 4; tia.COLUBK = 4; }
        if (tia.INPT4 & 0x80) tia.GRP0 = stick + riot.SWCHA;
      }
      export function waitForTimer(): void { while (riot.INTIM !== 0); }`);
    memory[0x280] = 200;
    memory[0x0c] = 0x80;
    call("run");
    const [line, stick] = [
      [["strobe"], ["write", 9, 4], ["write", 9, 4]],
      ["read", 0x280],
    ];
    expect(accesses).toEqual([
      ["write", 0x296, 43],
      stick,
      stick,
      ...line,
      ...line,
      ["read", 0x0c],
      stick,
      ["write", 0x1b, 144],
    ]);
    accesses.length = 0;
    call("waitForTimer");
    expect(accesses).toEqual([["read", 0x284]]);
  });

  testHost("the host's variables and routines are typed, and see current values", () => {
    const { call, memory, symbols } = createHost(
      `const host = hostVariables({ Speed: i8, Total: u16, Xs: array(4, u8), IsOn: flag });
      const mix = hostRoutine("Mix", { parameters: [u8, u8], result: u16 });
      export const m = ram({ count: u8, out: i16 });
      export function run(index: number): void {
        m.count = 1;
        const before = host.Speed;
        host.Total = mix(host.Xs[index & 3], 2) + m.count;
        m.out = before + host.Speed;
        host.Xs[(index + 1) & 3] = host.IsOn ? m.count : 99;
      }`,
      "Speed = $80\nTotal = $81\nXs = $83\nIsOn = $87\nMix: inc m_count\n dec Speed\n ldy #77\n rts",
    );
    memory.set([0xfe, 0, 0, 10, 20, 30, 40, 0x80], 0x80);
    call("run", { a: 6 });
    expect([...memory.subarray(0x80, 0x88)]).toEqual([0xfd, 32, 2, 10, 20, 30, 2, 0x80]);
    expect([...memory.subarray(symbols.get("m_out"), symbols.get("m_out") + 2)]).toEqual([0xfb, 0xff]);
  });

  testHost("decimal arithmetic equals Node's", () => {
    const { call } = createHost(`
      export const add = (a: number, b: number) => addBcd(a, b);
      export const subtract = (a: number, b: number) => subtractBcd(a, b);
      export const addWord = routine([u16, u8], (a, b) => addBcd(a, b, 4));
      export const subtractLong = routine([u16, u8], (a, b) => subtractBcd(a | (b << 16), 0x1999, 6));`);
    for (let seed = 0; seed < 300; seed++) {
      const [a, x, y] = [seed * 37, seed * 51 + 99, seed * 13 + (seed >> 4)].map((value) => Number(`0x${value % 100}`));
      expect([call("add", { a, x }).a, call("subtract", { a, x }).a]).toEqual([addBcd(a, x), subtractBcd(a, x)]);
      const [word, long] = [call("addWord", { a, x, y }), call("subtractLong", { a, x, y })];
      expect(word.a + 256 * word.x).toBe(addBcd(a + 256 * x, y, 4));
      expect(long.a + 256 * long.x + 65536 * long.y).toBe(subtractBcd(a + 256 * x + 65536 * y, 0x1999, 6));
      expect(long.flags & 8).toBe(0);
    }
  });

  testHost("two files have their own RAM, initial values and constants", () => {
    const createFile = (name, value) => `
      export const ${name} = ram({ lives: u8, level: int(1, 9) });
      export const ${name}Map = superChip(ram({ cells: array(40, u8) }));
      export const ${name}_LIMITS = { min: -1, max: 150 }, ${name}_STEPS = [1, 300];
      ${name}.lives = ${value};
      export function ${name}Step(index: number): void { ${name}Map.cells[index & 31] += ${name}.lives; ${name}.level++; }`;
    const { call, memory, symbols } = createHost([createFile("hero", 3), createFile("boss", 5)]);
    for (const name of ["file0_initialise", "file1_initialise", "heroStep", "heroStep", "bossStep"])
      call(name, { a: 2 });
    const read = (name, offset = 0) => memory[symbols.get(name) + offset];
    expect(["hero_lives", "hero_level", "boss_lives", "boss_level"].map((name) => read(name))).toEqual([3, 3, 5, 2]);
    expect([read("heroMap_cells", 2), read("bossMap_cells", 2)]).toEqual([6, 5]);
    expect([symbols.get("heroMap_cells"), symbols.get("bossMap_cells_w")]).toEqual([0xf080, 0xf000 + 40]);
    expect([0, 1, 2, 3].map((offset) => read("boss_STEPS", offset))).toEqual([1, 44, 0, 1]);
    expect(symbols.get("boss_LIMITS_max")).toBe(150);
  });
});

test("the cycle bound assumes that every taken branch crosses a page", () => {
  const { asm } = compile("export function run() { for (let i = 0; i < 200; i++) tia.WSYNC = 0; }", {
    optimize: "size",
  });
  // jsr, a load, 200 stores and decrements, 199 taken branches, one that is not taken, and rts.
  expect(asm).toContain(`run: at most ${6 + 2 + 200 * 5 + 199 * 4 + 2 + 6} cycles`);
  expect(compile("export function run() { while (riot.INTIM); }").asm).toContain("run: no cycle bound");
});

test("an export without a form in assembly is named", () => {
  const { omittedNames } = compile('export enum Kind { Bat } export const TITLE = "a"; export function run() {}');
  expect(omittedNames).toEqual(["TITLE"]);
});

test.each([
  ["register-access", "export function run() { tia.GRP0 |= 1; }"],
  ["register-access", "export function run() { riot.INTIM = 1; }"],
  ["external-arguments", "export const run = (count: number) => addBcd(1, 2, count);"],
  ["external-arguments", 'const beep = hostRoutine("Beep"); export function run() { beep(1); }'],
  ["routine-result", 'export const run = () => "text";'],
  ["routine-result", "export const run = routine([u16, u16], (a, b) => a * b);"],
])("%s: %s", (code, text) => {
  expect(() => compile(text)).toThrow(expect.objectContaining({ diagnostics: [expect.objectContaining({ code })] }));
});

test("a host variable cannot have an encoded type", () => {
  expect(() => compile("hostVariables({ Speed: fixed(0, 4, 4) });")).toThrow(/cannot be shared with assembly/);
});

test("a game cannot access the hardware", () => {
  const slime = `import { defineEnemy, tia } from "toady2600";
    export const slime = defineEnemy({ sprite: "slime", health: 1, damage: 1, *behave() { tia.WSYNC = 0; } });`;
  expect(() => buildCartridge(createEditedProject({ "enemies/slime.ts": slime }))).toThrow(
    /`tia.WSYNC` is available only/,
  );
});

test("in Node, models stand for the hardware and the host", () => {
  const writes = [];
  attachModel(tia, { read: (name) => (name === "INPT4" ? 0x80 : undefined), write: (...args) => writes.push(args) });
  tia.COLUBK = tia.INPT4 + 130;
  expect(writes).toEqual([["COLUBK", 2, 0]]);
  expect(hostRoutine("Double", { parameters: [u8], result: u8, model: (value) => 2 * value })(4)).toBe(8);
  expect([addBcd(0x0995, 0x10, 4), subtractBcd(0x00, 0x01)]).toEqual([0x1005, 0x99]);
});
