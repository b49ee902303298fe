/** Simplification passes over the byte-level IR. */
import { listReversePostorder } from "../ir/graph.ts";
import { type ByteBlock, type ByteFunction, type ByteOperation, forEachRead, getConstantValue } from "./byte-ir.ts";
import { Liveness } from "./liveness.ts";

/** Threads jumps through empty blocks, merges linear block sequences and renumbers the remaining blocks. */
export function simplifyControlFlow(code: ByteFunction): void {
  const skipEmptyBlocks = (start: ByteBlock): ByteBlock => {
    let block = start;
    while (block.operations.length === 0 && block.terminator.kind === "jump" && !block.loop) [block] = block.successors;
    return block;
  };
  const renumberBlocks = (): void => {
    code.blocks = listReversePostorder(code.blocks[0]);
    code.blocks.forEach((block, id) => {
      block.id = id;
      block.predecessors = [];
    });
    for (const block of code.blocks) for (const next of block.successors) next.predecessors.push(block);
  };
  for (const block of listReversePostorder(code.blocks[0])) {
    block.successors = block.successors.map(skipEmptyBlocks);
    if (
      block.terminator.kind === "table" ||
      block.successors[0] !== block.successors[1] ||
      block.successors.length === 0
    )
      continue;
    block.terminator = { kind: "jump", carry: "any", source: block.terminator.source };
    block.successors.pop();
  }
  renumberBlocks();
  const absorbed = new Set<ByteBlock>();
  for (const block of code.blocks) {
    while (!absorbed.has(block) && block.terminator.kind === "jump" && block.successors[0].predecessors.length === 1) {
      const [next] = block.successors;
      absorbed.add(next);
      [block.operations, block.terminator, block.successors] = [
        [...block.operations, ...next.operations],
        next.terminator,
        next.successors,
      ];
    }
  }
  if (absorbed.size > 0) renumberBlocks();
}

/** Dead code elimination. It also narrows arithmetic, by removing unread high bytes and the carries into them. */
export function removeDeadOperations(code: ByteFunction): void {
  const liveness = new Liveness(code);
  for (const block of code.blocks) {
    const liveOperations: ByteOperation[] = [];
    liveness.walkBackwards(block, (operation) => liveOperations.push(operation));
    block.operations = liveOperations.reverse();
  }
}

/** If both successors of a branch only assign a constant to one local, hoists one assignment, which saves a jump. */
export function hoistConstantAssignments(code: ByteFunction): void {
  for (const block of code.blocks) {
    const { operations, terminator, successors } = block;
    const isConstantAssignment = (arm: ByteBlock): boolean =>
      arm.predecessors.length === 1 &&
      arm.terminator.kind === "jump" &&
      arm.operations.length === 1 &&
      arm.operations[0].op === "move" &&
      arm.operations[0].a?.kind === "number";
    if (successors.length !== 2 || terminator.table || !successors.every(isConstantAssignment)) continue;
    const [likely, unlikely] = successors.toSorted(
      (a, b) =>
        b.frequency - a.frequency ||
        (getConstantValue(a.operations[0].a) ?? 0) - (getConstantValue(b.operations[0].a) ?? 0),
    );
    const { destination } = likely.operations[0];
    if (
      destination?.kind !== "local" ||
      destination !== unlikely.operations[0].destination ||
      likely.successors[0] !== unlikely.successors[0]
    )
      continue;
    // A load changes N and Z, so it is inserted before the operation that computes the tested value.
    const insertionIndex =
      operations.length -
      Number(operations.length > 0 && !terminator.b && operations[operations.length - 1].destination === terminator.a);
    let isUsed = operations.slice(insertionIndex).some((operation) => operation.destination === destination);
    for (const operation of [...operations.slice(insertionIndex), terminator])
      forEachRead(operation, (operand) => (isUsed ||= operand === destination));
    if (!isUsed) operations.splice(insertionIndex, 0, ...likely.operations.splice(0));
  }
}
