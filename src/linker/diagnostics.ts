/** The linker's diagnostics. Each `fallbackSource` is used if no consumer is located in one of the author's files. */

import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { findLargestUserSource, formatLargestConsumers, type MemoryConsumer } from "../diagnostics/memory-consumers.ts";
import { findUserLocation, getFileStart, type SourceLocation } from "../diagnostics/source-location.ts";
import { formatHex } from "../m6502/print.ts";
import type { CartridgeScheme } from "../m6502/target.ts";

const formatByteCount = (count: number): string => `${count} byte${count === 1 ? "" : "s"}`;

export const createRomFullDiagnostic = (
  excessBytes: number,
  capacity: number,
  consumers: readonly MemoryConsumer[],
  fallbackSource: SourceLocation,
): Diagnostic => ({
  code: "rom-full",
  cause: `the program exceeds the ROM capacity of ${capacity} bytes by ${formatByteCount(excessBytes)}`,
  source: findLargestUserSource(consumers) ?? fallbackSource,
  detail: formatLargestConsumers(consumers),
  fix: "Remove code or data. Move code that several scripts share into a non-generator function, which is stored once.",
});

/** `bankCount` is the number of banks that the sections with a fixed `bank` need. */
export const createTooFewBanksDiagnostic = (
  bankCount: number,
  scheme: CartridgeScheme,
  consumers: readonly MemoryConsumer[],
  fallbackSource: SourceLocation,
): Diagnostic => ({
  code: "rom-full",
  cause: `the kernels and their graphics need ${bankCount} banks of ROM; ${scheme.name} has ${scheme.bankCount}`,
  source: findLargestUserSource(consumers) ?? fallbackSource,
  detail: formatLargestConsumers(consumers),
  fix: "Remove sprites, pictures or texts.",
});

/** `unit.bytes` is the total of `consumers`: the unit's own code and its tables. */
export const createLargerThanBankDiagnostic = (
  unit: MemoryConsumer,
  capacity: number,
  consumers: readonly MemoryConsumer[],
  fallbackSource: SourceLocation,
): Diagnostic => ({
  code: "larger-than-bank",
  cause: `${unit.name} and the tables that it reads exceed the bank capacity of ${capacity} bytes by ${formatByteCount(unit.bytes - capacity)}`,
  source: findUserLocation(unit.source) ?? findLargestUserSource(consumers) ?? fallbackSource,
  detail: formatLargestConsumers(consumers),
  fix: `Split ${unit.name} into functions that each read fewer or smaller tables.`,
});

export const createStackOverflowDiagnostic = (
  excessBytes: number,
  stackBytes: number,
  callChain: readonly string[],
  variables: readonly MemoryConsumer[],
  fallbackSource: SourceLocation,
): Diagnostic => ({
  code: "stack-overflow",
  cause: `the variables and the maximum stack depth of ${formatByteCount(stackBytes)} exceed zero page by ${formatByteCount(excessBytes)}`,
  source: findLargestUserSource(variables) ?? fallbackSource,
  detail: [
    ...formatLargestConsumers([...variables, { name: "stack", bytes: stackBytes }]),
    `Deepest call chain: ${callChain.join(" > ")}`,
  ],
  fix: "Declare less state, or reduce the call depth.",
});

export const createSignatureConflictWarning = (
  signature: readonly number[],
  { name, source }: Omit<MemoryConsumer, "bytes">,
  fallbackSource: SourceLocation,
): Diagnostic => ({
  code: "misleading-text",
  cause: `${name} contains the byte sequence ${signature.map((byte) => `$${formatHex(byte, 2)}`).join(" ")}, from which an emulator or a flash cartridge may detect the wrong bank-switching scheme`,
  source: findUserLocation(source) ?? fallbackSource,
  fix: "Change or reorder one of those bytes, or run the copy of the ROM whose file extension names the scheme.",
});

export const createNothingExportedDiagnostic = (file: string): Diagnostic => ({
  code: "nothing-exported",
  cause: `${file} exports no function; expected at least one to compile`,
  source: getFileStart(file),
  fix: "Add `export` to each function that the assembly program calls.",
});
