/** Parses assembly text into statements. */
import { hasMode } from "./opcodes.ts";
import {
  type AddressingMode,
  AssemblyError,
  type CycleSpan,
  type Expression,
  type Instruction,
  type Label,
  type Statement,
} from "./statement.ts";
import { renameSymbols } from "./symbols.ts";

/**
 * A number or string is interpolated into the text. A statement array, which may be nested, must be alone on its line.
 */
export type TemplateValue = number | string | readonly (Statement | readonly Statement[])[];

const PLACEHOLDER_PREFIX = "\0";

/**
 * Parses assembly in dasm's style: `label:`, `NAME = 5`, `.byte 1, <table`, `.word label`, `align 256`, and
 * instructions whose operand is `symbol + number`. A label `.name` is local to the preceding global label.
 * Constants below 256 use zero page unless the mnemonic ends in `.w`.
 *
 * A comment may contain annotations, which `assembleStatements` checks on every path from a sync store:
 *
 *     sta PF2      ; @48       ends on cycle 48 of a line; also @37..59 and @..27
 *     sta WSYNC    ; @..76     the line takes at most 76 cycles (a sync store's cycle does not wrap)
 *     row:         ; @3        3 cycles of the line have elapsed at this label
 *     row:         ; @from 3   the same, but assumed rather than checked
 *     .divide:     ; @passes 11   the loop header executes at most 11 times
 *     bne row      ; @page     crosses no page
 *     lda table,y  ; @page 11  crosses no page for y below 11; for (pointer),y @page is assumed, not checked
 *     jmp (vector) ; @to a,b   the possible target labels
 */
export function asm(text: TemplateStringsArray, ...values: TemplateValue[]): Statement[] {
  const substitutions = values.map((value, index) =>
    typeof value === "object" ? `${PLACEHOLDER_PREFIX}${index}` : value,
  );
  const statements = String.raw({ raw: text }, ...substitutions)
    .split("\n")
    .flatMap((rawLine): Statement[] => {
      const line = rawLine.trim();
      const value = line.startsWith(PLACEHOLDER_PREFIX) ? values[Number.parseInt(line.slice(1), 10)] : undefined;
      if (typeof value === "object") return value.flat();
      try {
        return parseLine(line);
      } catch (error) {
        throw new AssemblyError(`${(error as Error).message}, in "${line}"`);
      }
    });
  return qualifyLocalLabels(statements);
}

/** Prefixes each local label with the preceding global label. If there is none, the enclosing template qualifies it. */
export function qualifyLocalLabels(statements: readonly Statement[]): Statement[] {
  let scope: string | undefined;
  return statements.map((statement) => {
    if (statement.kind === "label" && !statement.name.startsWith(".") && !statement.name.includes("__")) {
      scope = statement.name;
    }
    return renameSymbols(statement, (name) => (scope && name.startsWith(".") ? `${scope}__${name.slice(1)}` : name));
  });
}

export function parseLine(line: string): Statement[] {
  const [, name, code, comment = ""] = /^(?:([.\w]+):)?\s*([^;]*?)\s*(?:;\s*(.*))?$/.exec(line) ?? [];
  const annotations = parseAnnotations(comment);
  const statements: Statement[] = [];
  if (name) statements.push({ kind: "label", name, ...consumeLabelAnnotations(annotations, code === "") });
  if (code) statements.push(parseCode(code, annotations, comment));
  if (!name && !code && comment) statements.push({ kind: "comment", text: comment });
  if (annotations.size > 0)
    throw new Error(`annotation @${annotations.keys().next().value} is not valid on this statement`);
  return statements;
}

/** Maps annotation names to their arguments; a cycle span has the name "cycle". `consumeAnnotation` deletes entries. */
type Annotations = Map<string, string>;

function parseAnnotations(comment: string): Annotations {
  const matches = comment.matchAll(/(?<!\S)@(?:([\d.]+)|(to) +([.\w]+(?:, *[.\w]+)*)|([a-z]+)(?: (\d+))?)/g);
  return new Map(
    [...matches].map(([, span, to, labels, name, count]) => [to ?? name ?? "cycle", span ?? labels ?? count ?? ""]),
  );
}

function consumeAnnotation<T>(annotations: Annotations, name: string, parse: (text: string) => T): T | undefined {
  const text = annotations.get(name);
  annotations.delete(name);
  return text === undefined ? undefined : parse(text);
}

function parseCycleSpan(text: string): CycleSpan {
  const [first, last = first] = text.split("..");
  return { first: first === "" ? 0 : parseNumber(first), last: last === "" ? Infinity : parseNumber(last) };
}

const consumeLabelAnnotations = (annotations: Annotations, isLabelOnly: boolean): Partial<Label> => ({
  maxIterations: consumeAnnotation(annotations, "passes", parseNumber),
  assumedCycle: consumeAnnotation(annotations, "from", parseNumber),
  expectedCycle: isLabelOnly ? consumeAnnotation(annotations, "cycle", parseCycleSpan) : undefined,
});

function parseCode(code: string, annotations: Annotations, comment: string): Statement {
  const equate = /^(\w+)\s*=\s*(.+)$/.exec(code);
  if (equate) return { kind: "equate", name: equate[1], value: parseExpression(equate[2]) };
  const [word, ...rest] = code.split(/\s+/);
  const operand = rest.join("");
  const [mnemonic, suffix] = word.toLowerCase().split(/(?<=.)\./);
  if (mnemonic === "align") return { kind: "align", boundary: parseNumber(operand) };
  if (mnemonic === ".byte") return { kind: "data", bytes: operand.split(",").map(parseExpression) };
  if (mnemonic === ".word") {
    const words = operand.split(",").map(parseExpression);
    return {
      kind: "data",
      bytes: words.flatMap((word): Expression[] => [
        { ...word, part: "low" },
        { ...word, part: "high" },
      ]),
    };
  }
  if (suffix !== undefined && suffix !== "w")
    throw new Error(`unknown mnemonic suffix .${suffix}; expected .w, which forces absolute addressing`);
  const form = parseOperand(mnemonic, operand);
  if (!hasMode(mnemonic, form.mode)) throw new Error(`${mnemonic} has no ${form.mode} addressing mode`);
  const hasImplicitLength = form.mode === "relative" || form.mode === "indirectY";
  return {
    kind: "instruction",
    mnemonic,
    ...form,
    allowsZeroPage: suffix === undefined,
    comment: comment || undefined,
    endCycle: consumeAnnotation(annotations, "cycle", parseCycleSpan),
    samePageLength: consumeAnnotation(annotations, "page", (count) => (hasImplicitLength ? 1 : parseNumber(count))),
    targets: consumeAnnotation(annotations, "to", (labels) => labels.split(/, */)),
  };
}

/** Each operand pattern with its candidate modes. The first mode that the mnemonic supports is selected. */
const OPERAND_FORMS: readonly (readonly [RegExp, ...AddressingMode[]])[] = [
  [/^#(.+)$/, "immediate"],
  [/^\((.+),x\)$/i, "indirectX"],
  [/^\((.+)\),y$/i, "indirectY"],
  [/^\((.+)\)$/, "indirect"],
  [/^(.+),x$/i, "absoluteX", "zeroPageX"],
  [/^(.+),y$/i, "absoluteY", "zeroPageY"],
  [/^(.+)$/, "absolute", "relative"],
];

function parseOperand(mnemonic: string, text: string): Pick<Instruction, "mode" | "operand"> {
  for (const [pattern, ...modes] of /^a?$/i.test(text) ? [] : OPERAND_FORMS) {
    const match = pattern.exec(text);
    if (match)
      return { mode: modes.find((mode) => hasMode(mnemonic, mode)) ?? modes[0], operand: parseExpression(match[1]) };
  }
  return { mode: "implied" };
}

function parseExpression(text: string): Expression {
  const part = ({ "<": "low", ">": "high" } as const)[text[0]];
  let symbol: string | undefined;
  let offset = 0;
  const sum = text
    .slice(part ? 1 : 0)
    .replace(/[\s()[\]]/g, "")
    .replaceAll("+-", "-")
    .replaceAll("--", "+");
  for (const term of sum.split(/(?=[+-])/)) {
    const body = term.replace(/^[+-]/, "");
    if (!/^[.a-z_]\w*$/i.test(body)) offset += (term.startsWith("-") ? -1 : 1) * parseNumber(body);
    else if (symbol === undefined && !term.startsWith("-")) symbol = body;
    else
      throw new Error(`invalid expression "${text}"; expected at most one symbol, not negated, plus constant offsets`);
  }
  return { symbol, offset, part };
}

function parseNumber(text: string): number {
  if (!/^(\d+|\$[\da-f]+|%[01]+)$/i.test(text))
    throw new Error(`invalid number "${text}"; expected a decimal, $hexadecimal or %binary integer`);
  return Number(text.replace("$", "0x").replace("%", "0b"));
}
