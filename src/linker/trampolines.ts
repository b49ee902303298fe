/**
 * Trampolines, which transfer control between banks. A hotspot access switches the bank under the program counter, so a
 * trampoline is one address range whose instructions alternate between two banks. BIT preserves A, X, Y and the carry.
 */
import type { Instruction, Statement } from "../m6502/statement.ts";
import { type CartridgeScheme, listBanks } from "../m6502/target.ts";

export interface TrampolinePart {
  readonly bank: number;
  /** The offset from the start of the trampoline. */
  readonly relativeOffset: number;
  readonly statements: readonly Statement[];
  /** Parts with the same key are identical, so trampolines from different banks can share one. */
  readonly sharingKey?: string;
}

export const getHotspotSymbol = (bank: number): string => `toady_select_bank${bank}`;

export const listHotspotSymbols = (scheme: CartridgeScheme): [string, number][] =>
  scheme.bankCount > 1 ? listBanks(scheme).map((bank) => [getHotspotSymbol(bank), scheme.getHotspot(bank)]) : [];

export const getTrampolineLabel = (label: string, callerBank: number, returns: boolean): string =>
  `toady_${returns ? "call" : "jump"}${callerBank}_${label}`;

const createAbsoluteInstruction = (mnemonic: string, symbol: string): Instruction => ({
  kind: "instruction",
  mnemonic,
  mode: "absolute",
  operand: { symbol, offset: 0 },
});

/** Including the caller's `jsr` and the callee's `rts`, a far call takes 32 cycles. */
export function createTrampoline(
  label: string,
  callerBank: number,
  calleeBank: number,
  returns: boolean,
): TrampolinePart[] {
  const name = getTrampolineLabel(label, callerBank, returns);
  const entryPart: TrampolinePart = {
    bank: callerBank,
    relativeOffset: 0,
    statements: [{ kind: "label", name }, createAbsoluteInstruction("bit", getHotspotSymbol(calleeBank))],
  };
  if (!returns)
    return [
      entryPart,
      { bank: calleeBank, relativeOffset: 3, statements: [createAbsoluteInstruction("jmp", label)], sharingKey: label },
    ];
  return [
    entryPart,
    {
      bank: calleeBank,
      relativeOffset: 3,
      statements: [
        createAbsoluteInstruction("jsr", label),
        createAbsoluteInstruction("bit", getHotspotSymbol(callerBank)),
      ],
    },
    { bank: callerBank, relativeOffset: 9, statements: [{ kind: "instruction", mnemonic: "rts", mode: "implied" }] },
  ];
}

/**
 * The reset stub immediately precedes the hotspots, so its last instruction must not make a dummy read of the following
 * byte. A scheme with one bank has no stub.
 */
export const getResetStubBytes = ({ bankCount }: CartridgeScheme): number => (bankCount > 1 ? 6 : 0);

export const getResetLabel = (bank: number): string => `toady_reset${bank}`;

/** Any bank can be selected at power-on, so every bank has this stub at the same offset. */
export const emitResetStub = (bank: number, label: string, labelBank: number): Statement[] => [
  { kind: "label", name: getResetLabel(bank) },
  createAbsoluteInstruction("bit", getHotspotSymbol(labelBank)),
  createAbsoluteInstruction("jmp", label),
];

export function emitVectors(symbol: string): Statement[] {
  const word = [{ symbol, offset: 0, part: "low" } as const, { symbol, offset: 0, part: "high" } as const];
  return [{ kind: "data", bytes: [...word, ...word] }];
}
