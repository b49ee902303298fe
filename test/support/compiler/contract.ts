/**
 * The compiler's contract: the ROM computes exactly what Node computes, or stops at a fault that the Node run
 * justifies.
 */
import type { Fault } from "../../../src/compiler/ir/types.ts";
import type { ReferenceRun } from "./reference-run.ts";
import type { VisibleField } from "./test-program.ts";

/** An executor of a compiled program: a 6502 or the IR interpreter. */
export interface Machine {
  powerOn(): void;
  /** `writeState` and `readState` cover every visible cell, in the order of `listVisibleFields`. */
  writeState(values: readonly number[]): void;
  readState(): number[];
  /** If the call stops at a fault, returns the candidate faults, because several checks can share a fault code. */
  callEntry(entry: string): readonly Fault[] | undefined;
}

export interface ContractViolation {
  readonly kind: "wrong state" | "missed fault" | "false fault" | "crash";
  readonly step: number;
  readonly message: string;
}

export interface ContractOptions {
  readonly fields: readonly VisibleField[];
  /** True if the program has state that `writeState` cannot set, so it cannot be resynchronised after a fault. */
  readonly hasHiddenState: boolean;
  /** For an unchecked build: returns true if one of the omitted checks is of this `kind`. */
  readonly omitsCheck?: (kind: Fault["kind"]) => boolean;
  readonly onFault?: (fault: Fault) => void;
}

function formatState(fields: readonly VisibleField[], values: readonly number[], baseline?: readonly number[]): string {
  let offset = 0;
  const parts = fields.flatMap(({ key, field: { cells } }) => {
    const start = offset;
    offset += cells.length;
    const [valueText, baselineText] = [values, baseline].map((list) => list?.slice(start, offset).join(", "));
    return valueText === baselineText ? [] : [`${key} = ${cells.length > 1 ? `[${valueText}]` : valueText}`];
  });
  return parts.join("; ");
}

/** Returns the first call in which `machine` violates the contract. */
export function findContractViolation(
  reference: ReferenceRun,
  machine: Machine,
  options: ContractOptions,
): ContractViolation | undefined {
  const { fields, omitsCheck } = options;
  let stopped = false;

  /** Returns the hazards of call `index`, and of earlier calls whose results may remain in hidden state. */
  function listPendingHazards(index: number): Fault["kind"][] {
    const first = options.hasHiddenState
      ? reference.calls.findLastIndex(({ isAfterReset }, callIndex) => isAfterReset && callIndex <= index)
      : index;
    return reference.calls.slice(first, index + 1).flatMap((_, offset) => [...reference.getHazards(first + offset)]);
  }

  function checkCall(index: number): [ContractViolation["kind"], string] | undefined {
    const { entry, isAfterReset, before, after, error } = reference.calls[index];
    if (isAfterReset || stopped) machine.powerOn();
    stopped = false;
    machine.writeState(before);
    const faults = machine.callEntry(entry);
    if (faults) {
      stopped = true;
      // A script's local may be checked only after the yield that follows its overflow.
      const justifiedFault = faults.find(
        ({ kind }) =>
          !after ||
          (kind === "overflow" ? listPendingHazards(index).includes(kind) : reference.getHazards(index).has(kind)),
      );
      if (justifiedFault) return void options.onFault?.(justifiedFault);
      const claims = faults.map(({ claim, source }) => `"${claim}" on line ${source.line}`);
      return ["false fault", `stopped at ${claims.join(" or ")}, but the Node run has no such hazard`];
    }
    if (!after) return ["missed fault", `returned normally, but Node threw: ${error?.message}`];
    const actual = machine.readState();
    if (after.every((value, cell) => value === actual[cell])) return undefined;
    return [
      "wrong state",
      `actual    ${formatState(fields, actual, after)}\n  expected  ${formatState(fields, after, actual)}`,
    ];
  }

  for (const [index, { step, entry, isAfterReset, before, after }] of reference.calls.entries()) {
    if ((stopped && options.hasHiddenState && !isAfterReset) || (omitsCheck && !after)) continue;
    let violation: ReturnType<typeof checkCall>;
    try {
      violation = checkCall(index);
    } catch (error) {
      violation = ["crash", (error as Error).message];
    }
    if (!violation) continue;
    stopped = true;
    if (omitsCheck && [...new Set(listPendingHazards(index))].some(omitsCheck)) continue;
    return {
      kind: violation[0],
      step,
      message: `step ${step}, ${entry}() with  ${formatState(fields, before)}\n  ${violation[1]}`,
    };
  }
  return undefined;
}
