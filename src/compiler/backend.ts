/** The back end: translates lowered IR to relocatable machine code for the linker. */

import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { computeByteSize } from "../m6502/assemble.ts";
import { sortCallGraphPostorder } from "./analysis/calls.ts";
import { getRegionBytes } from "./analysis/cost.ts";
import { getByteWidth } from "./analysis/interval.ts";
import { copyProgram } from "./copy-program.ts";
import { COST_MODELS } from "./cost-model.ts";
import { bindExternalState } from "./external-state.ts";
import { listValues } from "./ir/graph.ts";
import type { ExternalCode, Func, Program, Region } from "./ir/types.ts";
import type { CodeOptions, PlacedVariable, RamAllocator } from "./machine-code.ts";
import {
  type OptimisedProgram,
  type OptimiserOptions,
  optimiseProgram,
  type PassObserver,
  prepareProgram,
} from "./optimise.ts";
import { getSearchLimits, WIDEST_SEARCH_LIMITS } from "./select/beam-search.ts";
import { type BytePlane, LOCALS_PLANE, type Signature } from "./select/byte-ir.ts";
import { createRamFullDiagnostic } from "./select/diagnostics.ts";
import { createExternalSignature } from "./select/external.ts";
import {
  createCycleCostFunction,
  reserveOverlaySlots,
  type SelectedFunction,
  selectFunction,
} from "./select/function.ts";
import { createInitialiser } from "./select/initialiser.ts";
import { maskTables } from "./select/mask-tables.ts";
import { estimateCycles } from "./select/measure.ts";
import { outlineSequences } from "./select/outline.ts";
import {
  assignRegionAddresses,
  createDerivedVariables,
  type RamRequirements,
  selectZeroPageRegions,
  sumRegionBytes,
} from "./select/ram.ts";
import { getMemoryMode } from "./select/register-state.ts";
import { createRoutines, listInstructions } from "./select/routines.ts";
import { stripChecks } from "./select/strip-checks.ts";
import { type Configuration, type TrialResult, tuneConfiguration, WIDE_SEARCH_KEY } from "./tune.ts";

/** The initial estimate of the zero-page bytes that locals and the stack use. */
const ESTIMATED_RESERVED_BYTES = 32;

/** Even code that is optimised for size must fit in its frame, so only infrequent code is outlined. */
const MIN_OUTLINING_BYTES_PER_CYCLE = 0.15;

/** A larger program is compiled once. */
const MAX_TUNED_OPERATIONS = 1000;

export function generateMachineCode(program: Program, options: CodeOptions, trace?: PassObserver): RamAllocator {
  const { memory, pinned } = options;
  const splitPortBytes = memory.splitPort?.size ?? 0;
  const estimatedReservedBytes = Math.max(ESTIMATED_RESERVED_BYTES, memory.scratch ?? 0);
  const externalLocations = bindExternalState(program, options.externalState ?? new Map());
  const resumePoints = prepareProgram(program, trace);
  const baseModel = COST_MODELS[options.optimize];
  const optimiserOptions: OptimiserOptions = {
    costModel: { ...baseModel, decide: options.decide ?? baseModel.decide },
    checked: options.checked,
    stateCapacity: memory.zeroPage.size + splitPortBytes - estimatedReservedBytes,
    weights: options.weights,
    maxFunctionBytes: (options.bankSize ?? 3840) / 3,
  };
  const operationCount = sortCallGraphPostorder(program.entries).flatMap(listValues).length;
  const configuration: Configuration =
    options.isIterative && operationCount <= MAX_TUNED_OPERATIONS
      ? tuneConfiguration(optimiserOptions, (configuration) =>
          compileTrial(copyProgram(program), { ...optimiserOptions, ...configuration }, pinned),
        )
      : configureSinglePass(optimiserOptions);
  const { funcs, callFrequencies, constantState, temporaryState, packedState } = optimiseProgram(program, {
    ...optimiserOptions,
    ...configuration,
    trace,
  });

  const benefits = computeZeroPageBenefits(funcs, callFrequencies);
  const regions = program.state.filter((region) => region.exported || (benefits.has(region) && !region.isFixed));
  if (options.initialiser) funcs.push(createInitialiser(options.initialiser, regions, program.createUniqueName));
  if (options.avoidedSequences) maskTables(funcs, options.avoidedSequences);
  const baseRequirements: RamRequirements = {
    regions,
    zeroPageBenefits: benefits,
    getRequiredSpace: ({ field }) => field && pinned?.get(field),
  };

  const selectInstructions = (inZeroPage: ReadonlySet<Region>): SelectedFunction[] =>
    selectAllFunctions({ funcs, callFrequencies, temporaryState }, configuration, inZeroPage, program);
  const estimateZeroPageRegions = (reservedBytes: number): Set<Region> =>
    splitPortBytes === 0
      ? new Set(regions)
      : (selectZeroPageRegions(baseRequirements, memory.zeroPage.size - reservedBytes, Infinity) ??
        new Set(regions.filter((region) => baseRequirements.getRequiredSpace(region) === "zeroPage")));
  let selected = selectInstructions(estimateZeroPageRegions(estimatedReservedBytes));

  return (stackBytes) => {
    for (let attempt = 0; ; attempt++) {
      const localBytes = 1 + Math.max(-1, ...selected.flatMap(({ signature }) => [...signature.slots]));
      const availableBytes = memory.zeroPage.size - Math.max(stackBytes + localBytes, memory.scratch ?? 0);
      const zeroPageRegions = selectZeroPageRegions(
        { ...baseRequirements, getRequiredSpace: addInstructionRequirements(selected, baseRequirements) },
        availableBytes,
        splitPortBytes,
      );
      if (zeroPageRegions) {
        const variables = assignRegionAddresses(regions, zeroPageRegions, memory, localBytes);
        return {
          ...createRoutines(selected, zeroPageRegions, callFrequencies),
          variables: [...variables, ...createDerivedVariables(variables, constantState, packedState)],
          symbols: createSymbolTable(variables, selected, externalLocations, options),
          resumePoints,
        };
      }
      // The code requires more zero page than is available. Repeat instruction selection with an allocation that fits,
      // and finally with only the pinned regions in zero page.
      const feasibleRegions = selectZeroPageRegions(baseRequirements, availableBytes, splitPortBytes);
      if (!feasibleRegions || attempt === 2)
        throw new CompileError([
          createRamOverflowDiagnostic(baseRequirements, availableBytes, splitPortBytes, localBytes, stackBytes),
        ]);
      selected = selectInstructions(attempt === 0 ? feasibleRegions : estimateZeroPageRegions(Infinity));
    }
  };
}

/** Without trials, only the checked code less its checks is certain to be no slower than the checked code. */
function configureSinglePass({ costModel, checked }: Configuration): Configuration {
  const stripsChecks = !checked && costModel.decide("strip checks", true);
  return { costModel, checked: checked || stripsChecks, stripsChecks };
}

/** Returns the size and the expected cycles of `program`, with all its state in zero page unless `pinned` forbids it. */
function compileTrial(
  program: Program,
  options: OptimiserOptions & Configuration,
  pinned: CodeOptions["pinned"],
): TrialResult {
  const optimised = optimiseProgram(program, options);
  const inZeroPage = new Set(program.state.filter(({ field }) => !field || pinned?.get(field) !== "splitPort"));
  const selected = selectAllFunctions(optimised, options, inZeroPage, program);
  const { routines, faults } = createRoutines(selected, inZeroPage, optimised.callFrequencies);
  const tableBytes = [...new Set(routines.flatMap(({ tables }) => tables))].flatMap(({ bytes }) => bytes).length;
  const cyclesByName = estimateCycles(selected);
  return {
    hasCheck: faults.length > 0,
    bytes: tableBytes + computeByteSize(routines.flatMap(({ statements }) => statements)),
    cycles: program.entries.reduce(
      (sum, { name }) => sum + (cyclesByName.get(name) ?? 0) * (options.weights?.get(name) ?? 1),
      0,
    ),
  };
}

/** Returns the benefit of zero page for each accessed region: an access saves a byte, and a store may save a cycle. */
function computeZeroPageBenefits(
  funcs: readonly Func[],
  callFrequencies: ReadonlyMap<Func, number>,
): Map<Region, number> {
  const benefits = new Map<Region, number>();
  for (const func of funcs) {
    const weight = 1 + Math.min(4, callFrequencies.get(func) ?? 0) / 4;
    for (const value of listValues(func)) {
      if (value.op !== "load" && value.op !== "store") continue;
      benefits.set(value.region, (benefits.get(value.region) ?? 0) + (value.op === "store" ? 2 : 1) * weight);
    }
  }
  return benefits;
}

/** `funcs` must list callees first, so that the callee's signature is known at each call. */
function selectAllFunctions(
  { funcs, callFrequencies, temporaryState }: Pick<OptimisedProgram, "funcs" | "callFrequencies" | "temporaryState">,
  { costModel, stripsChecks }: Configuration,
  inZeroPage: ReadonlySet<Region>,
  { createUniqueName }: Program,
): SelectedFunction[] {
  const planes = new Map<Region, BytePlane[]>();
  const getPlanes = (region: Region): BytePlane[] => {
    const space = region.space === "rom" ? "rom" : inZeroPage.has(region) || region.isFixed ? "zeroPage" : "splitPort";
    const createPlane = (_: unknown, byte: number): BytePlane => ({
      symbol: region.name,
      start: byte * region.values.length,
      space,
      region,
    });
    if (!planes.has(region)) planes.set(region, Array.from({ length: getByteWidth(region.range) }, createPlane));
    return planes.get(region) as BytePlane[];
  };
  const signatures = new Map<Func, Signature>();
  const getSignature = (callee: Func): Signature =>
    signatures.getOrInsertComputed(callee, () =>
      createExternalSignature(callee, callee.external as ExternalCode, getPlanes),
    );
  const searchLimits = costModel.decide(WIDE_SEARCH_KEY, false)
    ? WIDEST_SEARCH_LIMITS
    : getSearchLimits(funcs.flatMap(listValues).length);
  return funcs.flatMap((func) => {
    const selected = selectFunction(func, costModel, callFrequencies.get(func) ?? 0, searchLimits, {
      getPlanes: getPlanes,
      getSignature: getSignature,
    });
    const overlaid = reserveOverlaySlots(selected, temporaryState.get(func) ?? []);
    signatures.set(func, overlaid.signature);
    const stripped = stripsChecks ? stripChecks(overlaid) : overlaid;
    const outliningModel = {
      ...costModel,
      bytesPerCycle: Math.max(costModel.bytesPerCycle, MIN_OUTLINING_BYTES_PER_CYCLE),
    };
    const getCycleCost = createCycleCostFunction(outliningModel, callFrequencies.get(func) ?? 0);
    return [...outlineSequences(stripped, getCycleCost, createUniqueName), stripped];
  });
}

function createRamOverflowDiagnostic(
  { regions, getRequiredSpace }: RamRequirements,
  availableBytes: number,
  splitPortBytes: number,
  localBytes: number,
  stackBytes: number,
): Diagnostic {
  const consumers = [
    ...regions.map((region) => ({ ...region, bytes: getRegionBytes(region) })),
    { name: "locals", bytes: localBytes },
    { name: "the stack", bytes: stackBytes },
  ];
  const excessBytes = sumRegionBytes(regions) - availableBytes - splitPortBytes;
  const excessZeroPageBytes =
    sumRegionBytes(regions.filter((region) => getRequiredSpace(region) === "zeroPage")) - availableBytes;
  return excessBytes > 0
    ? createRamFullDiagnostic(excessBytes, "RAM", consumers)
    : createRamFullDiagnostic(Math.max(1, excessZeroPageBytes), "zero-page RAM", consumers);
}

/** Adds the constraints of the `selected` code: some instructions can address only zero page. */
function addInstructionRequirements(
  selected: readonly SelectedFunction[],
  { getRequiredSpace }: RamRequirements,
): RamRequirements["getRequiredSpace"] {
  const zeroPageOnly = new Set<Region | undefined>();
  for (const { mnemonic, operand, indexRegister } of selected.flatMap(listInstructions)) {
    if (operand?.plane && !getMemoryMode(mnemonic, "splitPort", indexRegister)) zeroPageOnly.add(operand.plane.region);
  }
  return (region) => (zeroPageOnly.has(region) ? "zeroPage" : getRequiredSpace(region));
}

function createSymbolTable(
  variables: readonly PlacedVariable[],
  selected: readonly SelectedFunction[],
  externalLocations: ReadonlyMap<string, number | Region>,
  { memory }: CodeOptions,
): Map<string, number> {
  const symbols = new Map<string, number>();
  for (const { name, address, space } of variables) {
    symbols.set(name, address);
    if (space === "splitPort" && memory.splitPort)
      symbols.set(`${name}_w`, address - memory.splitPort.read + memory.splitPort.write);
  }
  for (const [{ name }, slot] of selected.flatMap(({ overlaySlots = [] }) => [...overlaySlots]))
    symbols.set(name, (symbols.get(LOCALS_PLANE.symbol) as number) + slot);
  for (const [name, location] of externalLocations)
    symbols.set(name, typeof location === "number" ? location : (symbols.get(location.name) as number));
  return symbols;
}
