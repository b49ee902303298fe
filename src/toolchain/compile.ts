/** The second phase of a build: compiles and links an engine's program. */
import { generateMachineCode } from "../compiler/backend.ts";
import type { Program } from "../compiler/ir/types.ts";
import type { ModuleLoader } from "../compiler/load/index.ts";
import { lowerToIr } from "../compiler/lower/index.ts";
import { type Field, getFields } from "../lang/index.ts";
import { getBankCapacity, type LinkedProgram } from "../linker/link.ts";
import { getWindowWeight, INITIALISER, type SplitPortRam, type Target } from "../m6502/target.ts";
import { F4SC } from "../vcs/cartridge-schemes.ts";
import { SIGNATURE_SEQUENCES } from "../vcs/signatures.ts";
import { createWeightedLinker } from "./call-weights.ts";
import type { BuildOptions, CartridgeProgram } from "./engine.ts";
import { linkForFirstScheme } from "./scheme-selection.ts";

export const lowerProgram = (
  loader: ModuleLoader,
  { entries, exportedState, state, allowsExternalCode }: CartridgeProgram,
): Program => lowerToIr(loader, { entries, exported: exportedState, stateOrder: state, allowsExternalCode });

/** The size limit of an inlined routine derives from this, so that schemes with the same RAM get the same code. */
const TYPICAL_BANK_CAPACITY = getBankCapacity(F4SC);

/**
 * Links for the first candidate scheme that holds the program. `createIr` returns a new result of `lowerProgram`, and
 * is called once for each RAM configuration. Throws a `CompileError`.
 */
export function compileProgram(
  createIr: () => Program,
  program: CartridgeProgram,
  options: BuildOptions,
): LinkedProgram {
  const { optimize = "balanced", checked = true } = options;
  const pinFields = (blocks: readonly object[], space: "zeroPage" | "splitPort"): [Field, typeof space][] =>
    blocks.flatMap((block) => getFields(block) ?? []).map((field) => [field, space]);
  const pinned = new Map([
    ...pinFields(program.zeroPageState, "zeroPage"),
    ...pinFields(program.cartridgeRamState ?? [], "splitPort"),
  ]);
  const linkers = new Map<SplitPortRam | undefined, (target: Target) => LinkedProgram>();
  const createLinker = (target: Target): ((target: Target) => LinkedProgram) => {
    const allocateRam = generateMachineCode(createIr(), {
      optimize,
      checked,
      memory: target.memory,
      pinned,
      externalState: program.externalState,
      bankSize: TYPICAL_BANK_CAPACITY,
      weights: new Map(target.windows.map((window) => [window.entry, getWindowWeight(window, target)])),
      initialiser: INITIALISER,
      avoidedSequences: SIGNATURE_SEQUENCES,
    });
    return createWeightedLinker(allocateRam, target);
  };
  return linkForFirstScheme(program, options, (scheme) => {
    const target = program.createTarget(scheme);
    return linkers.getOrInsertComputed(scheme.ram, () => createLinker(target))(target);
  });
}
