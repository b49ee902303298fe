/** The TIA and RIOT registers as volatile cells, with the names of vcs.h. */
import { createVolatileBlock, type IntegerType, u8, type VolatileAccess } from "../lang/index.ts";
import { RIOT_REGISTERS, TIA_READ_REGISTERS, TIA_WRITE_REGISTERS } from "./hardware.ts";

type TiaReadRegister = (typeof TIA_READ_REGISTERS)[number];
type TiaWriteRegister = (typeof TIA_WRITE_REGISTERS)[number];
type RiotReadRegister = "INTIM" | "TIMINT";

const STROBE_PATTERN = /^(WSYNC|RSYNC|RES(P.|M.|BL)|HMOVE|HMCLR|CXCLR)$/;

function createRegisters<Name extends string>(
  registers: readonly (readonly [name: string, address: number, access: VolatileAccess])[],
): Record<Name, number> {
  const shape: Record<string, IntegerType> = Object.fromEntries(registers.map(([name]) => [name, u8]));
  const locations = Object.fromEntries(registers.map(([name, address, access]) => [name, { address, access }]));
  return createVolatileBlock(shape, (name) => locations[name]) as Record<Name, number>;
}

/** A read register drives only bit 7, or bits 7 and 6, so mask what you read. */
export const tia: Record<TiaWriteRegister, number> & Readonly<Record<TiaReadRegister, number>> = createRegisters([
  ...TIA_WRITE_REGISTERS.map(
    (name, address) => [name, address, STROBE_PATTERN.test(name) ? "strobe" : "write"] as const,
  ),
  ...TIA_READ_REGISTERS.map((name, address) => [name, address, "read"] as const),
]);

export const riot: Record<Exclude<keyof typeof RIOT_REGISTERS, RiotReadRegister>, number> &
  Readonly<Record<RiotReadRegister, number>> = createRegisters(
  Object.entries(RIOT_REGISTERS).map(([name, address]) => [
    name,
    address,
    address < RIOT_REGISTERS.INTIM ? "readWrite" : address < RIOT_REGISTERS.TIM1T ? "read" : "write",
  ]),
);
