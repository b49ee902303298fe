/** Removes redundant tests from chains of branches that compare one byte with constants. */
import { type ByteBlock, type ByteFunction, getConstantValue, type Operand } from "./byte-ir.ts";
import { estimateEdgeFrequency } from "./edges.ts";

const ALL_BYTES = Array.from({ length: 256 }, (_, value) => value);

/** Returns the operand that the terminator of `block` compares with a constant, if it does. */
function getTestedOperand({ terminator: { kind, a, b } }: ByteBlock): Operand | undefined {
  const isUnaryTest = (kind === "zero" || kind === "negative") && !b;
  return isUnaryTest || ((kind === "equal" || kind === "atLeast") && getConstantValue(b) !== undefined) ? a : undefined;
}

function getSuccessorIndex({ terminator: { kind, b } }: ByteBlock, value: number): number {
  const constant = getConstantValue(b) ?? (kind === "zero" ? 0 : 128);
  return (kind === "zero" || kind === "equal" ? value === constant : value >= constant) ? 0 : 1;
}

/** The caller must run `simplifyControlFlow` before and afterwards. */
export function simplifyTestChains(code: ByteFunction): void {
  for (const root of code.blocks) {
    const operand = getTestedOperand(root);
    const isLink = (block: ByteBlock): boolean =>
      block.operations.length === 0 && !block.loop && getTestedOperand(block) === operand;
    if (!operand || !root.successors.some(isLink)) continue;
    const findTarget = (start: ByteBlock, value: number): ByteBlock =>
      isLink(start) ? findTarget(start.successors[getSuccessorIndex(start, value)], value) : start;
    /** Returns a successor of `block` that leads each of `values` to the same target as `block` does. */
    const findEquivalentSuccessor = (block: ByteBlock, values: readonly number[]): ByteBlock | undefined =>
      block.successors.find((next) =>
        values.every(
          (value) => findTarget(next, value) === findTarget(block.successors[getSuccessorIndex(block, value)], value),
        ),
      );
    const simplifyEdges = (block: ByteBlock, values: readonly number[]): void => {
      for (const index of [0, 1]) {
        const edgeValues = values.filter((value) => getSuccessorIndex(block, value) === index);
        const edgeFrequency = estimateEdgeFrequency(block, block.successors[index]);
        for (let next = block.successors[index]; isLink(next); next = block.successors[index]) {
          const bypass = findEquivalentSuccessor(next, edgeValues);
          if (!bypass) {
            if (next.predecessors.length === 1) simplifyEdges(next, edgeValues);
            break;
          }
          next.frequency = Math.max(next.frequency - edgeFrequency, next.frequency / 4);
          bypass.predecessors.push(block);
          block.successors[index] = bypass;
        }
      }
    };
    const onlySuccessor = findEquivalentSuccessor(root, ALL_BYTES);
    if (onlySuccessor) {
      onlySuccessor.frequency = Math.max(onlySuccessor.frequency, root.frequency);
      root.successors = [onlySuccessor, onlySuccessor];
    } else simplifyEdges(root, ALL_BYTES);
  }
}
