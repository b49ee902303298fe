/** Generates a complete random program: its state, tables, functions, generators and `run`. */
import type { Range } from "../../../../src/compiler/ir/types.ts";
import { createHashedRandom, pickEdgeCaseValue, pickElement, pickInteger, type Random } from "../random.ts";
import { COLLECTION_DECLARATIONS } from "./collections.ts";
import { generateCall, generateCondition, generateElement, generateLvalue, generateNumber } from "./expressions.ts";
import { FRACTION_DECLARATIONS, generateObjectDeclarations } from "./objects.ts";
import {
  BYTE,
  createRange,
  generateClamp,
  generateConstant,
  generateRange,
  SIGNED_BYTE,
  SIGNED_WORD,
  WORD,
} from "./ranges.ts";
import {
  type Callable,
  extendWithElement,
  extendWithSlot,
  FEATURES,
  type Feature,
  getFeatureWeight,
  type Scope,
  type Signature,
  type Slot,
} from "./scope.ts";
import { generateBlock, generateReturn } from "./statements.ts";
import { createFixedText, createStatement, joinWithCommas, printProgram, type SyntaxNode } from "./syntax.ts";

const WRAPPING_TYPE_NAMES = new Map<Range, string>([
  [BYTE, "u8"],
  [SIGNED_BYTE, "i8"],
  [WORD, "u16"],
  [SIGNED_WORD, "i16"],
]);

/** One program in this many has the feature. The default is 2. */
const FEATURE_PERIODS: Partial<Record<Feature, number>> = { faults: 6, collections: 4, objects: 4, fractions: 4 };

const createArray = <T>(length: number, createElement: () => T): T[] => Array.from({ length }, createElement);

/** The top-level declarations generated so far, and the resulting scope. */
interface ProgramDraft {
  scope: Scope;
  readonly declarations: SyntaxNode[];
}

/** Most programs are short, which compiles much faster. One seed in eight allows a long one, for register pressure. */
export function generateProgram(seed: number): SyntaxNode {
  const random = createHashedRandom(seed);
  const features = new Set(FEATURES.filter((feature) => random(FEATURE_PERIODS[feature] ?? 2) === 0));
  if (features.has("scripts")) features.add("pools");
  const declarationLength = 700 * features.intersection(new Set(["collections", "objects", "fractions"])).size;
  for (let maxLength = declarationLength + (seed % 8 === 7 ? 3500 : 1400); ; maxLength += 150) {
    const program = generateCandidate(random, features);
    if (printProgram(program).length <= maxLength) return program;
  }
}

function generateCandidate(random: Random, features: ReadonlySet<Feature>): SyntaxNode {
  let nameCount = 0;
  const draft: ProgramDraft = {
    declarations: [
      createFixedText`import { array, fixed, flag, i8, i16, int, list, oneOf, pool, ram, script, u8, u16 } from "toady2600";`,
    ],
    scope: {
      random,
      features,
      allocateName: (prefix) => `${prefix}${nameCount++}`,
      slots: [],
      flags: [],
      functions: [],
      result: "void",
      jumps: [],
      executionCount: 1,
      budget: { statements: 0, cost: 0 },
    },
  };
  addState(draft);
  if (features.has("pools")) addPool(draft);
  if (features.has("tables")) addTables(draft);
  if (features.has("choices")) addRecordTable(draft);
  if (features.has("collections")) draft.declarations.push(...COLLECTION_DECLARATIONS);
  if (features.has("fractions")) draft.declarations.push(...FRACTION_DECLARATIONS);
  if (features.has("objects")) {
    const [declarations, scope] = generateObjectDeclarations(draft.scope);
    draft.declarations.push(...declarations);
    draft.scope = scope;
  }
  if (features.has("calls")) for (let n = pickInteger(random, 1, 3); n > 0; n--) addFunction(draft);
  const frame = features.has("scripts") ? addScripts(draft) : [];
  const size = pickElement(random, frame.length ? [1, 2] : [1, 2, 3, 5, 8, 12]);
  const run = generateBlock({ ...draft.scope, budget: { statements: size, cost: 0 } }, size);
  return createFixedText`${draft.declarations}\nexport function run() {${frame}${run}}`;
}

function generateField(
  scope: Scope,
  lengths: number[],
  range = generateRange(scope),
  name = scope.allocateName("x"),
): [Slot, SyntaxNode] {
  const cell = WRAPPING_TYPE_NAMES.get(range) ?? `int(${range.lo}, ${range.hi})`;
  const type = lengths.reduceRight((inner, length) => `array(${length}, ${inner})`, cell);
  return [
    { name, ...range, lengths, store: WRAPPING_TYPE_NAMES.has(range) ? "wraps" : "ranged" },
    createStatement`${name}: ${type},`,
  ];
}

function addState(draft: ProgramDraft): void {
  const { scope } = draft;
  const { random } = scope;
  const fields = [
    ...createArray(getFeatureWeight(scope, "arrays", pickInteger(random, 1, 2)), () =>
      generateField(scope, random(6) ? [pickInteger(random, 2, 8)] : [pickInteger(random, 2, 3), 3]),
    ),
    generateField(scope, [], BYTE, "tick"),
    ...createArray(pickInteger(random, 1, 5), () => generateField(scope, [])),
  ];
  draft.declarations.push(
    createStatement`export const m = ram({${fields.map(([, node]) => node)}${createStatement`on: flag,`}});`,
  );
  const slots = fields.map(([slot]) => ({ ...slot, name: `m.${slot.name}` }));
  draft.scope = { ...scope, slots, flags: [{ name: "m.on", mutable: true }] };
  if (random(4)) return;
  // The compiler may rearrange unexported state, which is observable only through the code that reads it.
  const [slot, node] = generateField(scope, []);
  draft.declarations.push(createStatement`const hidden = ram({${node}});`);
  draft.scope = { ...draft.scope, slots: [...slots, { ...slot, name: `hidden.${slot.name}` }] };
}

function addPool(draft: ProgramDraft): void {
  const { scope } = draft;
  const { random } = scope;
  const length = pickInteger(random, 1, 4);
  const fields = createArray(pickInteger(random, 1, 3), () => generateField(scope, random(8) ? [] : [2]));
  const scriptField = scope.features.has("scripts") ? createStatement`brain: script,` : "";
  draft.declarations.push(
    createStatement`export const actors = pool(${length}, {${fields.map(([, node]) => node)}${createStatement`on: flag,`}${scriptField}});`,
  );
  const slots = fields.map(([slot]) => slot);
  draft.scope = {
    ...scope,
    pool: { name: "actors", length, slots, flags: [{ name: "on", mutable: true }], elements: [] },
  };
}

function generateValues(random: Random, { lo, hi }: Range, [length, ...rest]: readonly number[]): string {
  if (length === undefined) return `${pickEdgeCaseValue(random, lo, hi)}`;
  if (length > 16)
    return `Array.from({ length: ${length} }, (_, i) => ${lo} + ((i * i * 7 + i * ${random(99)}) % ${hi - lo + 1}))`;
  return `[${createArray(length, () => generateValues(random, createRange(lo, hi), rest)).join(", ")}]`;
}

function addTables(draft: ProgramDraft): void {
  const { scope } = draft;
  const { random } = scope;
  const tables = createArray(pickInteger(random, 1, 2), (): Slot => {
    const lengths = pickElement(random, [[2], [3], [4], [4], [8], [8], [16], [3, 4], [2, 5], [200], [256], [300]]);
    return { name: scope.allocateName("TABLE"), ...generateRange(scope), lengths, store: "never" };
  });
  draft.declarations.push(
    ...tables.map((table) => createStatement`const ${table.name} = ${generateValues(random, table, table.lengths)};`),
  );
  draft.scope = { ...scope, slots: [...tables, ...scope.slots] };
}

function addRecordTable(draft: ProgramDraft): void {
  const { scope } = draft;
  const { random } = scope;
  const length = pickInteger(random, 2, 5);
  const slots = createArray(
    pickInteger(random, 1, 3),
    (): Slot => ({
      name: scope.allocateName("k"),
      ...generateRange(scope),
      lengths: random(5) ? [] : [3],
      store: "never",
    }),
  );
  const generateRecord = (): string =>
    `{ ${slots.map((slot) => `${slot.name}: ${generateValues(random, slot, slot.lengths)}`).join(", ")}, on: ${random(2) === 0} }`;
  draft.declarations.push(createStatement`const KINDS = [${createArray(length, generateRecord).join(", ")}];`);
  draft.scope = {
    ...scope,
    kinds: { name: "KINDS", length, slots, flags: [{ name: "on", mutable: false }], elements: [] },
  };
}

function generateSignature(scope: Scope): Signature {
  const { random } = scope;
  return {
    takesElement: scope.pool !== undefined && random(3) > 0,
    params: createArray(pickElement(random, [0, 1, 1, 2, 2, 3, 4]), () => generateRange(scope)),
    result: pickElement<Signature["result"]>(random, ["void", "boolean", generateRange(scope), generateRange(scope)]),
  };
}

/** Returns the text `(parameters) { body }` and the estimated cost of one call. */
function generateFunction(outer: Scope, { takesElement, params, result }: Signature, arrow = ""): [SyntaxNode, number] {
  const { random } = outer;
  const size = pickInteger(random, 1, 5);
  let scope: Scope = { ...outer, result, budget: { statements: size, cost: 1 } };
  const names = params.map((range) => {
    const name = scope.allocateName("p");
    scope = extendWithSlot(scope, name, range, random(4) ? "never" : "ranged");
    return name;
  });
  if (takesElement) scope = extendWithElement(scope, "pool", "self");
  const generateLast = result === "void" ? undefined : generateReturn;
  const pure = generateLast && !scope.generators && random(3) === 0;
  const statements = pure ? [createFixedText`\n${generateReturn(scope)}`] : generateBlock(scope, size, generateLast);
  const hasInfiniteLoop = scope.generators && result === "void" && takesElement && random(2);
  const body = hasInfiniteLoop ? createFixedText`\nwhile (true) {${statements}yield;\n}` : statements;
  return [
    createFixedText`(${[...(takesElement ? ["self"] : []), ...names].join(", ")})${arrow} {${body}\n}`,
    scope.budget.cost,
  ];
}

/** Adds a function, or a table of functions: either an array literal or closures from one factory. */
function addFunction(draft: ProgramDraft): void {
  const { scope, declarations } = draft;
  const { random } = scope;
  const signature = generateSignature(scope);
  const name = scope.allocateName("f");
  const form = scope.features.has("choices") ? random(4) : 3;
  const tableLength = form < 2 ? pickInteger(random, 2, 4) : undefined;
  let cost: number;
  if (form === 0 && tableLength) {
    const entries = createArray(tableLength, () => generateFunction(scope, signature, " =>"));
    declarations.push(createStatement`const ${name} = [${joinWithCommas(entries.map(([node]) => node))}];`);
    cost = Math.max(...entries.map(([, bodyCost]) => bodyCost));
  } else if (form === 1 && tableLength) {
    const captured = createArray(tableLength, () => generateConstant(scope));
    const range = createRange(Math.min(...captured.map(({ lo }) => lo)), Math.max(...captured.map(({ hi }) => hi)));
    const [node, bodyCost] = generateFunction(extendWithSlot(scope, "captured", range, "never"), signature, " =>");
    declarations.push(createStatement`const ${name} = [${joinWithCommas(captured)}].map((captured) => ${node});`);
    cost = bodyCost;
  } else {
    const [node, bodyCost] = generateFunction(scope, signature);
    declarations.push(createStatement`function ${name}${node}`);
    cost = bodyCost;
  }
  draft.scope = { ...scope, functions: [...scope.functions, { ...signature, name, tableLength, cost }] };
}

/** Declares generators, and returns the statements with which `run` starts, resumes and stops them. */
function addScripts({ scope, declarations }: ProgramDraft): SyntaxNode[] {
  const { random, pool } = scope;
  const generators: Callable[] = [];
  for (let n = pickElement(random, [1, 2, 2, 3]); n > 0; n--) {
    const baseSignature = generateSignature(scope);
    const signature: Signature = {
      ...baseSignature,
      params: baseSignature.params.slice(0, 2),
      result: n === 1 || baseSignature.result === "boolean" ? "void" : baseSignature.result,
    };
    const name = scope.allocateName("g");
    const [node, cost] = generateFunction({ ...scope, generators: [...generators] }, signature);
    declarations.push(createStatement`function* ${name}${node}`);
    generators.push({ ...signature, name, cost });
  }
  const actorScope = extendWithElement(scope, "pool", "actor");
  const actor = createFixedText`actor`;
  const generateScriptStart = (owner: SyntaxNode, generator = pickElement(random, generators)): SyntaxNode =>
    createFixedText`${owner}.brain = ${generateCall(actorScope, generator, 1, owner)};`;
  const generateRareCondition = (): SyntaxNode => createFixedText`(m.tick & 7) === ${random(8)}`;
  const target = generateLvalue(actorScope, 0, true);
  const perActor = [
    createStatement`if (actor.brain.next().done) ${generateScriptStart(actor, generators.at(-1))}`,
    createStatement`if (${generateRareCondition()}) ${generateScriptStart(actor)}`,
    ...(random(3)
      ? []
      : [
          createStatement`if (${generateRareCondition()} && ${generateCondition(actorScope, 1)}) actor.brain.return();`,
        ]),
    ...(random(3)
      ? []
      : [createStatement`${target} = ${generateClamp(actorScope, generateNumber(actorScope, 1), target)};`]),
  ];
  const extraResumes =
    pool && random(3) === 0 ? [createStatement`${generateElement(scope, pool, 1)}.brain.next();`] : [];
  return [createStatement`for (const actor of actors) {${perActor}}`, ...extraResumes];
}
