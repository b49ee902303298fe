import { findUses, isDominator, normaliseGraph } from "./graph.ts";
import type { Func } from "./types.ts";

/** Throws if the graph of `func` is inconsistent, or if a use is not dominated by its definition. */
export function verifyFunc(func: Func): void {
  normaliseGraph(func);
  const assertInvariant = (condition: boolean, message: string): void => {
    if (!condition) throw new Error(`${func.name}: ${message}`);
  };
  for (const block of func.blocks) {
    const { id, successors, predecessors, code } = block;
    assertInvariant(new Set(successors).size === successors.length, `block ${id} has a duplicate successor`);
    assertInvariant(
      successors.every((next) => next.predecessors.includes(block)) &&
        predecessors.every((from) => from.successors.includes(block)),
      `the successor and predecessor lists of block ${id} are inconsistent with its neighbours`,
    );
    code.forEach((value, index) => {
      assertInvariant(value.block === block, `a ${value.op} in block ${id} has value.block ${value.block?.id}`);
      if (value.op !== "phi") return;
      assertInvariant(
        value.args.length === predecessors.length,
        `a phi in block ${id} has ${value.args.length} arguments; expected ${predecessors.length}`,
      );
      assertInvariant(
        index === 0 || code[index - 1].op === "phi",
        `the phi at index ${index} of block ${id} follows a non-phi operation`,
      );
    });
  }
  for (const [value, uses] of findUses(func)) {
    const definingBlock = value.block ?? func.blocks[0];
    const definitionIndex = definingBlock.code.indexOf(value);
    assertInvariant(
      func.blocks[definingBlock.id] === definingBlock && (definitionIndex >= 0 || func.params.includes(value)),
      `a removed ${value.op} is used`,
    );
    for (const { user, block } of uses) {
      const inOrder =
        block !== definingBlock ||
        !("op" in user) ||
        user.op === "phi" ||
        definingBlock.code.indexOf(user) > definitionIndex;
      assertInvariant(
        isDominator(definingBlock, block) && inOrder,
        `block ${block.id} uses a ${value.op} whose definition does not dominate the use`,
      );
    }
  }
}
