/** Generates array methods, lists, constant collections and generators that yield values. */
import { pickElement, pickInteger } from "../random.ts";
import { generateCondition, generateIndex, generateNumber } from "./expressions.ts";
import { BYTE, createRange, generateClamp } from "./ranges.ts";
import { COST_LIMIT, extendWithElement, extendWithSlot, pickWeighted, type Scope } from "./scope.ts";
import { createFixedText, createNumberTag, createStatement, type NumericTerm, type SyntaxNode } from "./syntax.ts";

/** The declarations that the feature `collections` adds to a program. */
export const COLLECTION_DECLARATIONS = [
  createStatement`export const store = ram({ row: array(4, u8), queue: list(4, u8) });`,
  createStatement`const stack = [3], shots = [];`,
  createStatement`const PRICES = new Map([[0, 7], [2, 200], [5, 31]]), PRIMES = new Set([2, 3, 5]), COSTS = { bow: 3, axe: 250 };`,
  createStatement`function* countUp(start, count) { for (let i = 0; i < count; i++) yield (start + i) & 255; yield* [1, start]; }`,
];

const MAX_LENGTH = 6;

export const generateByte = (scope: Scope, depth = 1): NumericTerm =>
  generateClamp(scope, generateNumber(scope, depth), BYTE);

/** Returns the name of a callback's byte parameter, and the scope of its body. */
function enterCallback(scope: Scope): [string, Scope] {
  const name = scope.allocateName("e");
  return [name, { ...extendWithSlot(scope, name, BYTE, "never"), executionCount: scope.executionCount * MAX_LENGTH }];
}

function generatePredicate(scope: Scope): SyntaxNode {
  const [name, inner] = enterCallback(scope);
  return createFixedText`(${name}) => ${generateCondition(inner, scope.random(2))}`;
}

const generateOffset = (scope: Scope): SyntaxNode =>
  scope.random(2)
    ? createFixedText`${pickInteger(scope.random, -3, 5)}`
    : createFixedText`${generateIndex(scope, 8, 0)} - 2`;

/** Generates an array of at most `MAX_LENGTH` bytes. */
function generateArray(scope: Scope, depth: number): SyntaxNode {
  const nestingWeight = depth > 0 ? 1 : 0;
  const generateSource = (): SyntaxNode => generateArray(scope, depth - 1);
  return pickWeighted(scope.random, [
    [4, () => createFixedText`${pickElement(scope.random, ["store.row", "store.row", "store.queue", "stack"])}`],
    [1, () => createFixedText`[${generateByte(scope, 0)}, ${generateByte(scope, 0)}, 9]`],
    [1, () => createFixedText`[...countUp(${generateByte(scope, 0)}, ${generateIndex(scope, 4, 0)} & 3)]`],
    [1, () => createFixedText`Object.values(COSTS)`],
    [5 * nestingWeight, () => createFixedText`${generateSource()}.filter(${generatePredicate(scope)})`],
    [
      4 * nestingWeight,
      () => {
        const [name, inner] = enterCallback(scope);
        return createFixedText`${generateSource()}.map((${name}) => ${generateByte(inner)})`;
      },
    ],
    [nestingWeight, () => createFixedText`${generateSource()}.slice(${generateOffset(scope)})`],
    [nestingWeight, () => createFixedText`${generateSource()}.toSorted((a, b) => (a & 3) - (b & 3))`],
    [
      2,
      () => {
        const name = scope.allocateName("e");
        const inner = extendWithElement({ ...scope, executionCount: scope.executionCount * MAX_LENGTH }, "pool", name);
        return (
          scope.pool &&
          createFixedText`actors.filter((${name}) => ${generateCondition(inner, 0)}).map((${name}) => ${generateByte(inner, 0)})`
        );
      },
    ],
  ]);
}

const isWithinBudget = (scope: Scope): boolean => scope.executionCount * MAX_LENGTH ** 2 <= COST_LIMIT;

export function generateCollectionNumber(scope: Scope): NumericTerm | undefined {
  if (!isWithinBudget(scope)) return undefined;
  const { random } = scope;
  const array = generateArray(scope, random(3));
  const createTerm = createNumberTag(createRange(-1, 255));
  const selectMethod = (names: string): string => pickElement(random, names.split(" "));
  return pickWeighted(random, [
    [2, () => createTerm`${array}.length`],
    [2, () => createTerm`(+${array}.${selectMethod("some every")}(${generatePredicate(scope)}))`],
    [2, () => createTerm`(${array}.${selectMethod("find findLast")}(${generatePredicate(scope)}) ?? -1)`],
    [2, () => createTerm`${array}.${selectMethod("findIndex findLastIndex")}(${generatePredicate(scope)})`],
    [2, () => createTerm`(+${array}.${selectMethod("includes indexOf lastIndexOf")}(${generateByte(scope, 0)}))`],
    [1, () => createTerm`(${array}.at(${generateOffset(scope)}) ?? -1)`],
    [3, () => createTerm`${array}.${selectMethod("reduce reduceRight")}((sum, x, i) => (sum * 3 + x + i) & 255, 1)`],
    [1, () => createTerm`Math.max(-1, Math.max(...${array}))`],
    [1, () => createTerm`(PRICES.get(${generateIndex(scope, 8, 1)}) ?? +PRIMES.has(${generateByte(scope, 0)}))`],
    [
      1,
      () => {
        const start = generateByte(scope, 0);
        return createTerm`((start) => { const g = countUp(start, 1); g.next(); g.next(); return g.next().value ?? -1; })(${start})`;
      },
    ],
  ]);
}

export function generateCollectionStatement(
  scope: Scope,
  generateBody: (scope: Scope) => SyntaxNode[],
): SyntaxNode | undefined {
  if (!isWithinBudget(scope)) return undefined;
  const { random } = scope;
  const list = pickElement(random, ["store.queue", "stack"]);
  const [name, inner] = enterCallback(scope);
  const loopScope = { ...inner, jumps: ["break", "continue"] };
  const callbackScope: Scope = { ...inner, jumps: [], generators: undefined, result: "void" };
  // A body that appends to the array of a `for…of` could extend the loop, but only up to the guarded length.
  const generateAppend = (call: SyntaxNode): SyntaxNode =>
    createStatement`{ const ${name} = ${generateByte(scope)}; if (${list}.length < 4) ${list}.${call}; }`;
  const offset = generateOffset(scope);
  return pickWeighted(random, [
    [3, () => createStatement`${generateArray(scope, 2)}.forEach((${name}) => {${generateBody(callbackScope)}});`],
    [2, () => createStatement`for (const ${name} of ${generateArray(scope, 2)}) {${generateBody(loopScope)}}`],
    [
      1,
      () =>
        createStatement`for (const [, ${name}] of ${generateArray(scope, 1)}.entries()) {${generateBody(loopScope)}}`,
    ],
    [1, () => createStatement`for (const ${name} of countUp(${generateByte(scope)}, 2)) {${generateBody(loopScope)}}`],
    [3, () => generateAppend(createFixedText`${pickElement(random, ["push", "unshift"])}(${name})`)],
    [1, () => generateAppend(createFixedText`splice(m.tick % 5, ${random(3)}, ${name})`)],
    [2, () => createStatement`store.row[${random(4)}] = ${list}.${pickElement(random, ["pop", "shift"])}() ?? 9;`],
    [1, () => createStatement`${list}.splice(${offset}, ${random(3)});`],
    [1, () => createStatement`store.row.fill(${generateByte(scope)}, ${offset});`],
    [1, () => createStatement`store.row.copyWithin(${offset}, ${generateOffset(scope)});`],
    [1, () => createStatement`store.row.reverse();`],
    [
      2,
      () =>
        createStatement`{ const ${name} = ${generateByte(scope)}; if (shots.length < 3) shots.push({ x: ${name} }); else shots.splice(${offset}, 1); for (const shot of shots) store.row[0] ^= shot.x ^= m.tick; }`,
    ],
  ]);
}
