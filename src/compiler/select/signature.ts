/** Computes the calling convention and the side effects of a selected function. */

import { A, type ByteFunction, LOCALS_PLANE, type Operand, REGISTERS, type Signature, X, Y } from "./byte-ir.ts";
import type { MachineInstruction } from "./machine-blocks.ts";
import { getRegisterOperand, type RegisterState, X_WRITING_MNEMONICS, Y_WRITING_MNEMONICS } from "./register-state.ts";

/** `entryState` is the register state on entry, and `liveParams` lists the parameter bytes that the function reads. */
export function computeSignature(
  name: string,
  code: ByteFunction,
  entryState: RegisterState,
  liveParams: readonly Operand[],
  instructions: readonly MachineInstruction[],
  slots: ReadonlyMap<Operand, number>,
): Signature {
  const getParamLocation = (byte: Operand): Signature["params"][number][number] => {
    const register = REGISTERS.find((candidate) => getRegisterOperand(entryState, candidate) === byte);
    const slot = liveParams.includes(byte) ? slots.get(byte) : undefined;
    return register !== undefined ? { register } : slot === undefined ? undefined : { slot };
  };
  const callees = instructions.flatMap(({ callee }) => callee ?? []);
  const addressedSlots = instructions.flatMap(({ operand }) =>
    operand?.plane === LOCALS_PLANE ? [operand.value] : [],
  );
  const written = code.blocks.flatMap(({ operations }) =>
    operations.flatMap(({ destination }) => destination?.plane ?? []),
  );
  const returnsInA = code.blocks.some(({ terminator }) => terminator.kind === "return" && terminator.a);
  return {
    name,
    params: code.params.map((bytes) => bytes.map(getParamLocation)),
    result: code.result,
    clobberMask: instructions.reduce(
      (mask, instruction) => mask | getClobberMask(instruction),
      returnsInA ? 1 << A : 0,
    ),
    slots: new Set([...slots.values(), ...addressedSlots, ...callees.flatMap((callee) => [...callee.slots])]),
    writtenPlanes: new Set([...written, ...callees.flatMap((callee) => [...callee.writtenPlanes])]),
  };
}

/** Returns a bit mask of the registers that the instruction clobbers. */
function getClobberMask({ mnemonic, operand, callee }: MachineInstruction): number {
  if (callee) return callee.clobberMask;
  if (X_WRITING_MNEMONICS.has(mnemonic)) return 1 << X;
  if (Y_WRITING_MNEMONICS.has(mnemonic)) return 1 << Y;
  const isShift = ["asl", "lsr", "rol", "ror"].includes(mnemonic);
  return (isShift && !operand) || ["lda", "txa", "tya", "adc", "sbc", "and", "ora", "eor"].includes(mnemonic)
    ? 1 << A
    : 0;
}
