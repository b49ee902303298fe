/** Generates random statements. Every loop has a counter or a `yield`. */
import { pickEdgeCaseValue, pickElement } from "../random.ts";
import { generateCollectionStatement } from "./collections.ts";
import {
  generateAssignment,
  generateCall,
  generateCondition,
  generateElement,
  generateFlagLvalue,
  generateLvalue,
  generateNumber,
  narrowToWord,
  pickCalleeWithinBudget,
} from "./expressions.ts";
import { generateIdiom } from "./idioms.ts";
import { generateFractionStatement, generateObjectLocal, generateObjectStatement } from "./objects.ts";
import { BYTE, createRange, generateClamp, generateRange, SIGNED_WORD } from "./ranges.ts";
import {
  COST_LIMIT,
  extendWithElement,
  extendWithSlot,
  getFeatureWeight,
  pickRecent,
  pickWeighted,
  type Scope,
} from "./scope.ts";
import { createFixedText, createStatement, type NumericTerm, type SyntaxNode } from "./syntax.ts";

/** A statement, and the scope after it. */
type ScopedStatement = readonly [SyntaxNode, Scope];

const generateValue = (scope: Scope): NumericTerm => generateNumber(scope, 1 + scope.random(3));
const generateTest = (scope: Scope): SyntaxNode =>
  scope.random(8) ? generateCondition(scope, scope.random(3)) : generateNumber(scope, 1);

/** Generates up to `maxCount` statements. `generateLast` appends a final one, with all the block's locals in scope. */
export function generateBlock(
  outer: Scope,
  maxCount: number,
  generateLast?: (scope: Scope) => SyntaxNode,
): SyntaxNode[] {
  const statements: SyntaxNode[] = [];
  let scope = outer;
  do {
    scope.budget.statements--;
    scope.budget.cost += scope.executionCount;
    const [node, next]: ScopedStatement = scope.random(4)
      ? [generateStatement(scope), scope]
      : generateDeclaration(scope);
    statements.push(node);
    scope = next;
  } while (statements.length < maxCount && scope.budget.statements > 0);
  // Append a store that can read the new locals, because an unread local is removed as dead code.
  if (scope !== outer) statements.push(generateStore(scope));
  return generateLast ? [...statements, generateLast(scope)] : statements;
}

const generateBody = (scope: Scope): SyntaxNode[] => generateBlock(scope, 1 + scope.random(3));
const generateStore = (scope: Scope): SyntaxNode =>
  createStatement`${generateAssignment(scope, generateLvalue(scope, 2, true), 1 + scope.random(3))};`;

export function generateReturn(scope: Scope): SyntaxNode {
  const { result } = scope;
  if (result === "void") return createFixedText`return;`;
  return createFixedText`return ${result === "boolean" ? generateCondition(scope, 2) : generateClamp(scope, generateValue(scope), result)};`;
}

function generateDeclaration(scope: Scope): ScopedStatement {
  const { random } = scope;
  const name = scope.allocateName("v");
  const bindElementDeclaration = (collectionKey: "pool" | "kinds") => (): ScopedStatement | undefined => {
    const collection = scope[collectionKey];
    return (
      collection && [
        createStatement`const ${name} = ${generateElement(scope, collection, 2)};`,
        extendWithElement(scope, collectionKey, name),
      ]
    );
  };
  return pickWeighted<ScopedStatement>(random, [
    [
      5,
      () => {
        const first = random(4) ? narrowToWord(scope, generateValue(scope)) : generateValue(scope);
        return [createStatement`const ${name} = ${first};`, extendWithSlot(scope, name, first, "never")];
      },
    ],
    [
      4,
      () => {
        const range = generateRange(scope);
        return [
          createStatement`let ${name} = ${generateClamp(scope, generateValue(scope), range)};`,
          extendWithSlot(scope, name, range, "ranged"),
        ];
      },
    ],
    [getFeatureWeight(scope, "loops", 2), () => generateAccumulator(scope, name)],
    [
      1,
      () => [
        createStatement`let ${name} = ${generateCondition(scope, 1)};`,
        { ...scope, flags: [...scope.flags, { name, mutable: true }] },
      ],
    ],
    [getFeatureWeight(scope, "objects", 20), () => generateObjectLocal(scope, name)],
    [2, bindElementDeclaration("pool")],
    [2, bindElementDeclaration("kinds")],
    [
      scope.generators ? 3 : 0,
      () => {
        const callee = pickCalleeWithinBudget(scope, scope.generators ?? []);
        if (typeof callee?.result !== "object") return undefined;
        return [
          createStatement`const ${name} = yield* ${generateCall(scope, callee, 1)};`,
          extendWithSlot(scope, name, callee.result, "never"),
        ];
      },
    ],
  ]);
}

/** Generates a local that is bounded only by the loop's trip count. With large increments it overflows. */
function generateAccumulator(scope: Scope, name: string): ScopedStatement | undefined {
  const { random } = scope;
  const steps =
    scope.features.has("faults") && random(3) === 0
      ? createRange(0, 8191)
      : pickElement(random, [createRange(0, 1), createRange(0, 15), BYTE]);
  const loopStatement = generateLoop(extendWithSlot(scope, name, SIGNED_WORD, "never"), (inner) => [
    createStatement`${random(2) ? createFixedText`if (${generateTest(inner)}) ` : ""}${name} ${pickElement(random, ["+=", "+=", "-=", "^="])} ${generateClamp(inner, generateValue(inner), steps)};`,
    ...(random(2) ? generateBody(inner) : []),
  ]);
  return (
    loopStatement && [
      createFixedText`${createStatement`let ${name} = ${random(3)};`}${loopStatement}`,
      extendWithSlot(scope, name, SIGNED_WORD, "never"),
    ]
  );
}

function generateStatement(scope: Scope): SyntaxNode {
  const { random, generators } = scope;
  const nestingWeight = scope.budget.statements > 0 ? 1 : 0;
  const bindCallStatement = (prefix: string, callees: Scope["functions"]) => (): SyntaxNode | undefined => {
    const callee = pickCalleeWithinBudget(scope, callees);
    return callee && createStatement`${prefix}${generateCall(scope, callee, 1)};`;
  };
  return pickWeighted<SyntaxNode>(random, [
    [10, () => generateStore(scope)],
    [getFeatureWeight(scope, "collections", 12), () => generateCollectionStatement(scope, generateBody)],
    [getFeatureWeight(scope, "objects", 4), () => generateObjectStatement(scope)],
    [getFeatureWeight(scope, "fractions", 4), () => generateFractionStatement(scope)],
    [
      2,
      () => {
        const target = generateFlagLvalue(scope, true);
        return target && createStatement`${target} = ${generateCondition(scope, 2)};`;
      },
    ],
    [4 * nestingWeight, () => createStatement`if (${generateTest(scope)}) {${generateBody(scope)}}`],
    [
      3 * nestingWeight,
      () => createStatement`if (${generateTest(scope)}) {${generateBody(scope)}} else {${generateBody(scope)}}`,
    ],
    [getFeatureWeight(scope, "loops", 5 * nestingWeight), () => generateLoop(scope, generateBody)],
    [getFeatureWeight(scope, "switches", 4 * nestingWeight), () => generateSwitch(scope)],
    [getFeatureWeight(scope, "switches", nestingWeight), () => generateLabelledBlock(scope)],
    [getFeatureWeight(scope, "idioms", 6), () => generateIdiom(scope)],
    [
      scope.jumps.length ? 4 : 0,
      () => createStatement`if (${generateTest(scope)}) ${pickElement(random, scope.jumps)};`,
    ],
    [1, () => createStatement`if (${generateTest(scope)}) ${generateReturn(scope)}`],
    [6, bindCallStatement("", scope.functions)],
    [generators ? 12 : 0, () => createStatement`yield;`],
    [generators ? 14 : 0, bindCallStatement("yield* ", generators ?? [])],
    [
      generators ? 2 * nestingWeight : 0,
      () => createStatement`while (${generateTest(scope)}) {\nyield;${generateBody(enterLoop(scope, 1))}}`,
    ],
  ]);
}

const enterLoop = (scope: Scope, tripCount: number, label?: string): Scope => ({
  ...scope,
  executionCount: scope.executionCount * tripCount,
  jumps: [...scope.jumps, "break", "continue", ...(label ? [`break ${label}`, `continue ${label}`] : [])],
});

function generateLoop(scope: Scope, generateLoopBody: (inner: Scope) => SyntaxNode[]): SyntaxNode | undefined {
  const { random } = scope;
  const tripCount = pickElement(random, [1, 2, 3, 3, 4, 4, 5, 8, 8, 12, 20]);
  if (scope.budget.cost + scope.executionCount * tripCount * 2 > COST_LIMIT) return undefined;
  const i = scope.allocateName("i");
  const label = random(3) ? undefined : scope.allocateName("loop");
  const head = label ? `${label}: ` : "";
  const inner = enterLoop(scope, tripCount, label);
  const generateCountedBody = (lo: number, hi: number): SyntaxNode[] =>
    generateLoopBody(extendWithSlot(inner, i, createRange(lo, hi), "never"));
  const stride = pickElement(random, [1, 1, 1, 1, 2, 3, 16]);
  const lo = random(3)
    ? 0
    : pickElement(random, [
        1,
        1,
        120,
        250,
        256 - tripCount * stride,
        -getFeatureWeight(scope, "signed", 3),
        getFeatureWeight(scope, "wide", 1000),
      ]) || 0;
  const hi = lo + (tripCount - 1) * stride;
  const [up, down] = stride === 1 ? ["++", "--"] : [` += ${stride}`, ` -= ${stride}`];
  const limit = createFixedText`Math.min(${generateNumber(scope, 1)} & 255, ${tripCount})`;
  const bindForOfLoop = (collectionKey: "pool" | "kinds") => (): SyntaxNode | undefined => {
    const collection = scope[collectionKey];
    if (!collection) return undefined;
    return createStatement`${head}for (const ${i} of ${collection.name}) {${generateLoopBody(extendWithElement(enterLoop(scope, collection.length, label), collectionKey, i))}}`;
  };
  const upperTest = pickElement(random, [`< ${hi + 1}`, `< ${hi + 1}`, `<= ${hi}`, `!== ${hi + stride}`]);
  const lowerTest = pickElement(random, [`>= ${lo}`, `>= ${lo}`, `> ${lo - 1}`]);
  return pickWeighted<SyntaxNode>(random, [
    [
      6,
      () =>
        createStatement`${head}for (let ${i} = ${lo}; ${i} ${upperTest}; ${i}${up}) {${generateCountedBody(lo, hi)}}`,
    ],
    [
      4,
      () =>
        createStatement`${head}for (let ${i} = ${hi}; ${i} ${lowerTest}; ${i}${down}) {${generateCountedBody(lo, hi)}}`,
    ],
    [
      2,
      () =>
        createStatement`${head}for (let ${i} = 0; ${i} < ${limit}; ${i}++) {${generateCountedBody(0, tripCount - 1)}}`,
    ],
    [
      2,
      () => createStatement`${head}for (let ${i} = ${limit}; ${i} > 0; ${i}--) {${generateCountedBody(1, tripCount)}}`,
    ],
    [
      1,
      () =>
        createStatement`${head}for (let ${i} = 0; ${i} < ${tripCount} && ${generateTest(inner)}; ${i}++) {${generateCountedBody(0, tripCount - 1)}}`,
    ],
    [
      1,
      () => createStatement`let ${i} = ${limit};\n${head}while (${i}-- > 0) {${generateCountedBody(0, tripCount - 1)}}`,
    ],
    [
      1,
      () =>
        createStatement`let ${i} = 0;\n${head}while (${i} < ${tripCount}) {\n${i}++;${generateCountedBody(1, tripCount)}}`,
    ],
    [
      1,
      () =>
        createStatement`let ${i} = ${tripCount};\n${head}do {${generateCountedBody(1, tripCount)}} while (--${i} ${pickElement(random, ["> 0", "!== 0"])});`,
    ],
    [4, bindForOfLoop("pool")],
    [1, bindForOfLoop("kinds")],
    [
      3,
      () => {
        const list = pickRecent(
          scope,
          scope.slots.filter(({ lengths }) => lengths.length === 1 && lengths[0] <= 16),
        );
        if (!list) return undefined;
        const loopScope = enterLoop(scope, list.lengths[0], label);
        if (random(2))
          return createStatement`${head}for (const ${i} of ${list.name}) {${generateLoopBody(extendWithSlot(loopScope, i, list, "never"))}}`;
        return createStatement`${head}for (let ${i} = 0; ${i} < ${list.name}.length; ${i}++) {${generateLoopBody(extendWithSlot(loopScope, i, createRange(0, list.lengths[0] - 1), "never"))}}`;
      },
    ],
  ]);
}

function generateSwitch(scope: Scope): SyntaxNode {
  const { random } = scope;
  const discriminant = random(3)
    ? generateClamp(scope, generateValue(scope), createRange(0, pickElement(random, [2, 3, 7, 11])))
    : narrowToWord(scope, generateValue(scope));
  const labels = [
    ...new Set(
      Array.from({ length: pickElement(random, [1, 2, 3, 3, 4, 9]) }, () =>
        pickEdgeCaseValue(random, discriminant.lo, discriminant.hi),
      ),
    ),
  ].map((label) => `case ${label}`);
  if (random(2)) labels.splice(random(labels.length + 1), 0, "default");
  const inner = { ...scope, jumps: [...scope.jumps, "break"] };
  const arms = labels.map((label) =>
    random(6)
      ? createStatement`${label}: {${generateBlock(inner, 1 + random(2))}${random(4) ? createStatement`break;` : ""}}`
      : createStatement`${label}:`,
  );
  return createStatement`switch (${discriminant}) {${arms}}`;
}

function generateLabelledBlock(scope: Scope): SyntaxNode {
  const label = scope.allocateName("block");
  return createStatement`${label}: {${generateBlock({ ...scope, jumps: [...scope.jumps, `break ${label}`] }, 3)}}`;
}
