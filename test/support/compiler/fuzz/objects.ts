/** Generates local objects, classes, undeclared state, sentinels and fractions. */
import { pickElement, pickInteger } from "../random.ts";
import { generateByte } from "./collections.ts";
import { generateCondition, generateIndex } from "./expressions.ts";
import { BYTE, createRange, generateClamp, generateRange } from "./ranges.ts";
import { extendWithSlot, pickWeighted, type Scope, type Slot } from "./scope.ts";
import { createFixedText, createNumberTag, createStatement, type NumericTerm, type SyntaxNode } from "./syntax.ts";

const createSlot = (name: string, range = BYTE, lengths: number[] = []): Slot => ({
  name,
  ...range,
  lengths,
  store: "ranged",
});

/** Returns the top-level declarations of the feature `objects`, and the scope that includes them. */
export function generateObjectDeclarations(scope: Scope): [SyntaxNode[], Scope] {
  const range = generateRange(scope);
  const declarations = [
    createStatement`class Cell { #n; size = 1; constructor(n) { this.#n = n; } get n() { return this.#n; } set n(n) { this.#n = n; } read() { return this.#n ^ this.size; } }`,
    createStatement`class Pair extends Cell { constructor(n, public other) { super(n); } read() { return super.read() & this.other; } }`,
    createStatement`const cells = [new Cell(1), new Pair(2, 77)], plain = { point: { x: 5 }, row: [1, 2, 3] };`,
    createStatement`let total = ${range.lo}, saved;`,
    createStatement`export const nested = ram({ point: { x: u8 }, mode: oneOf("idle", "walk", "jump") });`,
    createStatement`function pickPoint(a, b) { if (a < b) return { x: a, y: 0 }; return a > 200 ? { x: 1, y: 2 } : { x: b, y: a }; }`,
    createStatement`function findOdd(a, b) { if (a & 1) return a; if (b & 1) return b; }`,
  ];
  const slots = [
    createSlot("total", range),
    createSlot("plain.row", BYTE, [3]),
    ...["plain.point.x", "nested.point.x", "cells[1].n", "cells[m.tick & 1].n"].map((name) => createSlot(name)),
  ];
  return [declarations, { ...scope, slots: [...slots, ...scope.slots] }];
}

export function generateObjectLocal(scope: Scope, name: string): [SyntaxNode, Scope] {
  const { random } = scope;
  const [a, b] = [generateByte(scope), generateByte(scope)];
  const declareMembers = (initialiser: SyntaxNode, ...members: string[]): [SyntaxNode, Scope] => [
    createStatement`const ${name} = ${initialiser};`,
    { ...scope, slots: [...scope.slots, ...members.map((member) => createSlot(name + member))] },
  ];
  const declareByte = (statement: SyntaxNode): [SyntaxNode, Scope] => [
    statement,
    extendWithSlot(scope, name, BYTE, "never"),
  ];
  return pickWeighted(random, [
    [2, () => declareMembers(createFixedText`{ x: ${a}, inner: { y: ${b} } }`, ".x", ".inner.y")],
    [2, () => declareMembers(createFixedText`pickPoint(${a}, ${b})`, ".x", ".y")],
    [1, () => declareMembers(createFixedText`${generateCondition(scope, 1)} ? [${a}, 0] : [1, ${b}]`, "[0]", "[1]")],
    [2, () => declareMembers(createFixedText`new Pair(${a}, ${b})`, ".n", ".other")],
    [
      2,
      () => [
        createStatement`const ${name} = [${a}, ${b}, 0];`,
        { ...scope, slots: [...scope.slots, createSlot(name, BYTE, [3])] },
      ],
    ],
    [1, () => declareByte(createStatement`const { y: ${name} } = { ...pickPoint(${a}, 9), x: ${b} };`)],
    [
      1,
      () =>
        declareByte(
          createStatement`const ${name} = ${name}Hoisted(${a}); function ${name}Hoisted(n) { return n ^ ${b}; }`,
        ),
    ],
  ]);
}

export function generateObjectNumber(scope: Scope): NumericTerm {
  const { random } = scope;
  const [a, b] = [generateByte(scope, 0), generateByte(scope, 0)];
  const createTerm = createNumberTag(createRange(-1, 255));
  const infinity = pickElement(random, ["Infinity", "-Infinity"]);
  return pickWeighted(random, [
    [2, () => createTerm`cells[${generateIndex(scope, 2, 0)}].read()`],
    [1, () => createTerm`new Pair(${a}, ${b}).read()`],
    [2, () => createTerm`(findOdd(${a}, ${b}) ${pickElement(random, ["??", "||"])} -1)`],
    [1, () => createTerm`(+(findOdd(${a}, ${b}) === saved))`],
    [1, () => createTerm`(saved ?? ${a})`],
    [1, () => createTerm`((${generateCondition(scope, 0)} ? pickPoint(${a}, ${b}) : null)?.x ?? -1)`],
    [1, () => createTerm`({ idle: 1, walk: 9, jump: ${a} })[nested.mode]`],
    [1, () => createTerm`Math.max(0, Math.min(${generateCondition(scope, 0)} ? ${infinity} : ${a}, ${b}))`],
    [1, () => createTerm`(+((findOdd(${a}, 2) ?? ${infinity}) ${pickElement(random, ["<", "<=", ">", "==="])} ${b}))`],
  ]);
}

export function generateObjectStatement(scope: Scope): SyntaxNode {
  const condition = generateCondition(scope, 1);
  return pickWeighted(scope.random, [
    [2, () => createStatement`saved = findOdd(${generateByte(scope)}, ${generateByte(scope, 0)});`],
    [2, () => createStatement`nested.mode = ${condition} ? "walk" : nested.mode === "idle" ? "jump" : "idle";`],
    [1, () => createStatement`if (m.tick === 7 && ${condition}) throw new RangeError("thrown");`],
  ]);
}

export const FRACTION_DECLARATIONS = [
  createStatement`export const motion = ram({ speed: fixed(-8, 8, 4) });`,
  createStatement`let position = 0.5;`,
  createStatement`const SINE = Array.from({ length: 16 }, (_, i) => Math.sin((i * Math.PI) / 8)), STEPS = [0.25, -1.5, 2, 0.125];`,
];

/** Generates a binary fraction whose magnitude is at most `256 * 4 ** depth`. */
function generateFraction(scope: Scope, depth: number): SyntaxNode {
  const { random } = scope;
  const generateOperand = (): SyntaxNode => generateFraction(scope, depth - 1);
  const nestingWeight = depth > 0 ? 1 : 0;
  const factor = pickElement(random, [0.5, 0.75, 1.5, -0.25, 2.125]);
  return pickWeighted(random, [
    [2, () => createFixedText`${pickElement(random, ["position", "motion.speed"])}`],
    [1, () => createFixedText`STEPS[${generateIndex(scope, 4, 0)} & 3]`],
    [2, () => createFixedText`(${generateByte(scope, 0)} / ${pickElement(random, [1, 2, 8])})`],
    [
      3 * nestingWeight,
      () => createFixedText`(${generateOperand()} ${pickElement(random, ["*", "+", "%"])} ${factor})`,
    ],
    [
      3 * nestingWeight,
      () => createFixedText`(${generateOperand()} ${pickElement(random, ["+", "-"])} ${generateOperand()})`,
    ],
    [nestingWeight, () => createFixedText`Math.max(Math.abs(${generateOperand()}), ${generateOperand()})`],
    [nestingWeight, () => createFixedText`(${generateCondition(scope, 0)} ? ${generateOperand()} : ${factor})`],
  ]);
}

export function generateFractionNumber(scope: Scope): NumericTerm {
  const { random } = scope;
  const rounding = pickElement(random, ["floor", "ceil", "trunc", "round"]);
  const createTerm = createNumberTag(createRange(-4096, 4096));
  const generateSmall = (): NumericTerm => generateClamp(scope, generateByte(scope, 0), createRange(0, 7));
  const comparison = pickElement(random, ["<", ">=", "===", "!=="]);
  return pickWeighted(random, [
    [5, () => createTerm`Math.${rounding}(${generateFraction(scope, 2)})`],
    [1, () => createTerm`(${generateFraction(scope, 1)} | 0)`],
    [2, () => createTerm`(+(${generateFraction(scope, 1)} ${comparison} ${generateFraction(scope, 0)}))`],
    [1, () => createTerm`Math.${rounding}((${generateByte(scope, 0)} & 255) * ${pickInteger(random, -20, 20) / 10})`],
    [1, () => createTerm`Math.${rounding}(SINE[${generateByte(scope, 0)} & 15] * (${generateSmall()} & 7))`],
    [1, () => createTerm`((${generateSmall()} - 3) ** ${random(4)})`],
    [1, () => createTerm`(${pickElement(random, ["2", "3", "(m.tick & 3)"])} ** (${generateSmall()} & 3))`],
  ]);
}

export function generateFractionStatement(scope: Scope): SyntaxNode {
  const value = createFixedText`Math.max(-8, Math.min(8, ${generateFraction(scope, 1)}))`;
  return pickWeighted(scope.random, [
    [1, () => createStatement`motion.speed = ${value};`],
    [1, () => createStatement`position = Math.floor(${value} * 4) / 4;`],
    [1, () => createStatement`if (position < 8) position += 1.5;`],
  ]);
}
