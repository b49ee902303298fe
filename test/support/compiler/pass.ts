/** Runs one pass on a snippet, and checks that the resulting IR is valid and has the same behaviour. */
import { expect } from "vitest";
import { sortCallGraphPostorder } from "../../../src/compiler/analysis/calls.ts";
import { listValues } from "../../../src/compiler/ir/graph.ts";
import { Interpreter, ProgramFaultError } from "../../../src/compiler/ir/interpret.ts";
import { promoteToSsa } from "../../../src/compiler/ir/ssa.ts";
import type { Func, Program } from "../../../src/compiler/ir/types.ts";
import { verifyFunc } from "../../../src/compiler/ir/verify.ts";
import { boundLocals } from "../../../src/compiler/passes/bound-locals.ts";
import { removeDeadCode } from "../../../src/compiler/passes/dead-code.ts";
import { mergeBlocks } from "../../../src/compiler/passes/merge-blocks.ts";
import { simplifyFunc } from "../../../src/compiler/passes/simplify.ts";
import { loadTestProgram } from "./builds.ts";
import { createSeededRandom, pickEdgeCaseValue } from "./random.ts";
import { createSourceFiles } from "./test-program.ts";

const STATE_DECLARATION =
  "export const m = ram({ a: u8, b: u8, c: u8, small: int(0, 7), signed: i8, word: u16, row: array(8, u8) });";

/** `body` is the body of `run`, and `preamble` is inserted before that function. */
export const lowerSnippet = (body: string, preamble = ""): Program =>
  loadTestProgram(
    createSourceFiles(`${STATE_DECLARATION} ${preamble}\nexport function run() { ${body} }`),
  ).lowerProgram();

/** Converts `func` to the simplified SSA form that the later passes expect. */
export function prepareFunction(func: Func): void {
  promoteToSsa(func);
  for (let round = 0; round < 3; round++) {
    simplifyFunc(func);
    removeDeadCode(func);
    mergeBlocks(func);
  }
}

export interface PassResult {
  readonly func: Func;
  readonly program: Program;
  /** Returns the number of operations and terminators of this `kind` in `run`. */
  countOperations(kind: string): number;
}

/** Calls the entry repeatedly on random exported state, and returns the resulting state of each call. */
function recordBehaviour(program: Program): unknown[] {
  const random = createSeededRandom(7);
  const interpreter = new Interpreter(program);
  const exported = program.state.filter((region) => region.exported);
  return Array.from({ length: 150 }, () => {
    for (const region of exported) {
      const cells = interpreter.getCells(region);
      for (const index of cells.keys()) cells[index] = pickEdgeCaseValue(random, region.range.lo, region.range.hi);
    }
    try {
      interpreter.callFunction(program.entries[0]);
      return exported.map((region) => [...interpreter.getCells(region)]);
    } catch (error) {
      if (error instanceof ProgramFaultError) return "fault";
      throw error;
    }
  });
}

export function runPass(
  pass: (func: Func, program: Program) => unknown,
  body: string,
  preamble = "",
  { prepared = true } = {},
): PassResult {
  const program = lowerSnippet(body, preamble);
  const [func] = program.entries;
  for (const callee of sortCallGraphPostorder([func])) promoteToSsa(callee);
  if (prepared) {
    boundLocals([func]);
    sortCallGraphPostorder([func]).forEach(prepareFunction);
  }
  pass(func, program);
  sortCallGraphPostorder([func]).forEach(verifyFunc);
  expect(recordBehaviour(program)).toEqual(recordBehaviour(lowerSnippet(body, preamble)));
  const countOperations = (kind: string): number =>
    listValues(func).filter(({ op }) => op === kind).length +
    func.blocks.filter(({ terminator }) => terminator.kind === kind).length;
  return { func, program, countOperations };
}
