/** Which flags each instruction reads and writes, and which of them a later instruction can read. */
import type { Assembly } from "../../m6502/assembly.ts";
import { CARRY, NEGATIVE, OPERATIONS, OVERFLOW, ZERO } from "./alu.ts";

const ALL_FLAGS = CARRY | ZERO | OVERFLOW | NEGATIVE;

/** For each branch: the flag that it tests, and whether it is taken if that flag is set. */
export const BRANCHES: Readonly<Record<string, readonly [flag: number, isSet: boolean] | undefined>> = {
  bcc: [CARRY, false],
  bcs: [CARRY, true],
  bne: [ZERO, false],
  beq: [ZERO, true],
  bpl: [NEGATIVE, false],
  bmi: [NEGATIVE, true],
  bvc: [OVERFLOW, false],
  bvs: [OVERFLOW, true],
};

/** Returns the name in `OPERATIONS` of the operation that sets the flags of `mnemonic`. */
export function getOperationName(mnemonic: string): string {
  if (/^(ld.|lax|pla|t[axys][axy])$/.test(mnemonic)) return "load";
  return /^(cp[xy]|dcp)$/.test(mnemonic) ? "cmp" : mnemonic.replace(/^(in|de)[xy]$/, "$1c");
}

const getReadFlags = (mnemonic: string): number =>
  mnemonic === "php" ? ALL_FLAGS : /^(adc|sbc|rol|ror)$/.test(mnemonic) ? CARRY : (BRANCHES[mnemonic]?.[0] ?? 0);

const getWrittenFlags = (mnemonic: string): number =>
  ({ clc: CARRY, sec: CARRY, clv: OVERFLOW, plp: ALL_FLAGS })[mnemonic] ??
  OPERATIONS[getOperationName(mnemonic)]?.changedFlags ??
  0;

/** Returns the flags that are live before each line. An indirect jump or a return may lead to any label or call site. */
export function computeLiveFlags({ lines }: Assembly): number[] {
  const labelIndexes = new Map(
    lines.map(({ statement }, index) => [statement.kind === "label" && statement.name, index]),
  );
  const returnIndexes = lines.flatMap(({ statement }, index) =>
    statement.kind === "instruction" && statement.mnemonic === "jsr" ? index + 1 : [],
  );
  const liveFlags = new Array<number>(lines.length + 1).fill(0);
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (let index = lines.length - 1; index >= 0; index--) {
      const { statement } = lines[index];
      let flags = liveFlags[index + 1];
      if (statement.kind === "instruction") {
        const { mnemonic, mode, operand, targets } = statement;
        const isJump = mnemonic === "jmp" || mnemonic === "jsr";
        const names =
          mode === "indirect" ? (targets ?? []) : isJump || mode === "relative" ? [operand?.symbol ?? ""] : [];
        const successors =
          mnemonic === "rts" ? returnIndexes : names.map((name) => labelIndexes.get(name) ?? lines.length);
        const liveAfter = successors.reduce(
          (mask, next) => mask | liveFlags[next],
          isJump || mnemonic === "rts" ? 0 : flags,
        );
        flags = getReadFlags(mnemonic) | (liveAfter & ~getWrittenFlags(mnemonic));
      }
      hasChanged ||= flags !== liveFlags[index];
      liveFlags[index] = flags;
    }
  }
  return liveFlags;
}
