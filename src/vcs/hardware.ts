/** The console's registers, RAM and frame timing. */
import type { ScanlineTiming } from "../m6502/scanline-check.ts";

export const LINE_CYCLES = 76;
/** The line numbers in this file are those of a 60 Hz frame. PAL50 adds lines outside the kernel: see tv.ts. */
export const FRAME_LINES = 262;

/** Scanlines are counted from the start of VSYNC. */
export const VSYNC_LINES = 3;
/** The frame loop enters the kernel dispatch on this line. A kernel turns VBLANK off no earlier than the next line. */
export const KERNEL_LINE = 39;
/** The first line after the kernel. */
export const OVERSCAN_LINE = 232;

/** In address order, from 0. */
export const TIA_WRITE_REGISTERS = [
  ...(["VSYNC", "VBLANK", "WSYNC", "RSYNC", "NUSIZ0", "NUSIZ1", "COLUP0", "COLUP1"] as const),
  ...(["COLUPF", "COLUBK", "CTRLPF", "REFP0", "REFP1", "PF0", "PF1", "PF2"] as const),
  ...(["RESP0", "RESP1", "RESM0", "RESM1", "RESBL", "AUDC0", "AUDC1", "AUDF0"] as const),
  ...(["AUDF1", "AUDV0", "AUDV1", "GRP0", "GRP1", "ENAM0", "ENAM1", "ENABL"] as const),
  ...(["HMP0", "HMP1", "HMM0", "HMM1", "HMBL", "VDELP0", "VDELP1", "VDELBL"] as const),
  ...(["RESMP0", "RESMP1", "HMOVE", "HMCLR", "CXCLR"] as const),
] as const;

/** In address order, from 0. */
export const TIA_READ_REGISTERS = [
  ...(["CXM0P", "CXM1P", "CXP0FB", "CXP1FB", "CXM0FB", "CXM1FB", "CXBLPF", "CXPPMM"] as const),
  ...(["INPT0", "INPT1", "INPT2", "INPT3", "INPT4", "INPT5"] as const),
] as const;

export const RIOT_REGISTERS = {
  SWCHA: 0x280,
  SWACNT: 0x281,
  SWCHB: 0x282,
  SWBCNT: 0x283,
  INTIM: 0x284,
  TIMINT: 0x285,
  TIM1T: 0x294,
  TIM8T: 0x295,
  TIM64T: 0x296,
  T1024T: 0x297,
} as const;

export const REGISTERS: ReadonlyMap<string, number> = new Map([
  ...TIA_WRITE_REGISTERS.map((name, address) => [name, address] as const),
  ...TIA_READ_REGISTERS.map((name, address) => [name, address] as const),
  ...Object.entries(RIOT_REGISTERS),
]);

export const BEAM: ScanlineTiming = { lineCycles: LINE_CYCLES, syncAddress: TIA_WRITE_REGISTERS.indexOf("WSYNC") };

export const ZERO_PAGE = { start: 0x80, size: 128 };
