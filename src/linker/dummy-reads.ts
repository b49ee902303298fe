/**
 * The 6502 accesses the bus on every cycle, so it makes a dummy read of the wrong page while it carries into an
 * address's high byte. A dummy read of a hotspot would switch banks, and one of the RAM's write port would corrupt a
 * byte.
 */
import { assignAddresses } from "../m6502/assemble.ts";
import { hasIndexCarry, isSamePage } from "../m6502/opcodes.ts";
import { type CartridgeScheme, getRamPortBytes } from "../m6502/target.ts";
import type { Fragment } from "./fragments.ts";

/** Returns a predicate that is true for the bank offsets at which `fragment` causes no such dummy read. */
export function createSafeOffsetTest(fragment: Fragment, scheme: CartridgeScheme): (offset: number) => boolean {
  const origin = fragment.offset ?? 0;
  const lines = assignAddresses(fragment.statements, origin);
  const labelOffsets = new Map(
    lines.flatMap(({ statement, offset }) => (statement.kind === "label" ? [[statement.name, offset]] : [])),
  );
  const branches: { next: number; target: number }[] = [];
  let lowestBase = -(fragment.lead ?? 0);
  for (const { statement, offset, size } of lines) {
    if (statement.kind !== "instruction" || !statement.operand) continue;
    const labelOffset = labelOffsets.get(statement.operand.symbol ?? "");
    if (labelOffset === undefined) continue;
    const target = labelOffset + statement.operand.offset;
    if (statement.mode === "relative") branches.push({ next: offset + size, target });
    if (hasIndexCarry(statement)) lowestBase = Math.min(lowestBase, target);
  }
  const isHotspot = (offset: number): boolean => scheme.getSelectedBank(scheme.getOrigin(0) + offset) !== undefined;
  const ramPortBytes = getRamPortBytes(scheme);
  const readsHotspot = (next: number, target: number): boolean =>
    !isSamePage(next, target) && isHotspot((next & ~0xff) | (target & 0xff));
  return (offset) =>
    offset + lowestBase >= ramPortBytes &&
    !branches.some(({ next, target }) => readsHotspot(offset + next, offset + target));
}
