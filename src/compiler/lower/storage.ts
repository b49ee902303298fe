/** RAM whose type is inferred from the values that are stored in it. It has one region for each word of their shape. */
import { getByteWidth } from "../analysis/interval.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Range, Region, Value } from "../ir/types.ts";
import { MAX_OPTIONS } from "../limits.ts";
import { getMemberName } from "../load/classes.ts";
import { type AbstractValue, createConstantValue, isNullish, isReference } from "./abstract-values.ts";
import { stripChecks } from "./emitter.ts";
import { countWords, decodeValue, type Encoding, encodeValue } from "./encoding.ts";
import type { LoweringSite } from "./frame.ts";
import type { RangeRequest } from "./inferred-ranges.ts";
import type { Instance } from "./instances.ts";
import { inferShape, isShapeKind, type Shape, widenShape } from "./shapes.ts";
import { UNDECLARED_STATE_MARK } from "./state-reset.ts";

export interface Storage {
  /** Identifies the storage in every round of lowering. */
  readonly key: string;
  readonly name: string;
  readonly cellCount: number;
  /** The build-time values of the first cells at power-on. Absent if every cell is written before it is read. */
  readonly initialValues?: readonly unknown[];
  readonly role?: RangeRequest["role"];
}

const WORD_SPAN = 0x10000;

/** Widens the shape of `storage` to include `operands`. */
export function widenStorage(site: LoweringSite, { key, name }: Storage, operands: readonly AbstractValue[]): void {
  const { facts } = site.context;
  const previousShape = facts.shapes.get(key);
  let shape = previousShape;
  for (const operand of operands) {
    const requiredShape = inferShape(site, operand);
    shape = shape ? widenShape(site, shape, requiredShape) : requiredShape;
  }
  if (!shape || shape === previousShape) return;
  checkOptionCount(site, shape, name);
  facts.shapes.set(key, shape);
  facts.isStale = true;
}

export function checkOptionCount(site: LoweringSite, shape: Shape, name: string, depth = 0): void {
  const countOptions = (options: readonly unknown[]): number => options.filter((option) => !isNullish(option)).length;
  if (typeof shape === "object" && countOptions("options" in shape ? shape.options : shape.sentinels) > MAX_OPTIONS)
    site.throwDiagnostic(diagnostics.createOptionCountDiagnostic(name));
  if (!isShapeKind(shape, "record")) return;
  // A linked structure nests one level deeper in each iteration.
  if (depth > 8) site.throwDiagnostic(diagnostics.createEscapeDiagnostic());
  for (const member of shape.members.values()) checkOptionCount(site, member, name, depth + 1);
}

/** The location of one word. A range of more than 16 bits has a second region, for the upper bits. */
interface WordStorage {
  readonly request?: RangeRequest;
  readonly range: Range;
  readonly regions: readonly Region[];
}

export interface StorageLayout {
  readonly encoding: Encoding;
  readonly words: readonly WordStorage[];
}

/** Lists the shape of each word of `shape`, and a suffix for its symbol. */
function listWordShapes(shape: Shape, suffix = ""): [Shape, string][] {
  if (!isShapeKind(shape, "record")) return [[shape, suffix]];
  const tag: [Shape, string] = [{ kind: "options", options: [0, ...shape.sentinels] }, `${suffix}_tag`];
  const words = [...shape.members].flatMap(([name, member]) =>
    listWordShapes(member, `${suffix}_${getMemberName(name)}`),
  );
  return [...words, tag].slice(0, countWords(shape));
}

function createLayout(site: LoweringSite, storage: Storage, shape: Shape): StorageLayout {
  const { context, emitter } = site;
  const { key, name, cellCount, initialValues, role = "number" } = storage;
  const encoding = { shape, key };
  if (initialValues) context.facts.addMark(context.loader, UNDECLARED_STATE_MARK);
  const paths = emitter.detachPaths();
  const rows = (initialValues ?? []).map((value) => encodeValue(site, createConstantValue(value), encoding));
  site.joinPaths(paths);
  const words = listWordShapes(shape).map(([wordShape, suffix], position): WordStorage => {
    const values = Array.from({ length: cellCount }, (_, cell) => {
      const word = rows[cell] && stripChecks(rows[cell][position]);
      return word?.op === "const" ? word.value : 0;
    });
    const fractionBits = isShapeKind(wordShape, "number") ? wordShape.fractionBits : 0;
    const request = { key: `${key} word ${position}`, role, fractionBits };
    const optionCount = isShapeKind(wordShape, "options") ? wordShape.options.length : wordShape === "boolean" ? 2 : 0;
    const range = optionCount > 0 ? { lo: 0, hi: optionCount - 1 } : context.facts.ranges.getRange(request);
    if (optionCount === 0)
      context.facts.ranges.addObservation(request, { lo: Math.min(...values), hi: Math.max(...values) });
    const createRegion = (part: string, partRange: Range, getPart: (value: number) => number): Region => ({
      name: context.symbols.createUniqueName(name + suffix + part),
      range: partRange,
      values: values.map(getPart),
      space: "ram",
      isUndeclared: initialValues !== undefined,
      source: site.source,
    });
    const getUpperPart = (value: number): number => Math.floor(value / WORD_SPAN);
    const regions =
      getByteWidth(range) <= 2
        ? [createRegion("", range, (value) => value)]
        : [
            createRegion("", { lo: 0, hi: WORD_SPAN - 1 }, (value) => value & (WORD_SPAN - 1)),
            createRegion("_upper", { lo: getUpperPart(range.lo), hi: getUpperPart(range.hi) }, getUpperPart),
          ];
    if (optionCount === 0 && regions.length === 1) context.facts.ranges.addRegion(request, regions[0]);
    return { request: optionCount > 0 ? undefined : request, range, regions };
  });
  return { encoding, words };
}

/** Returns undefined if nothing is ever stored in `storage`. */
export function getStorageLayout(site: LoweringSite, storage: Storage): StorageLayout | undefined {
  const { facts, storageLayouts } = site.context;
  if (!storageLayouts.has(storage.key))
    widenStorage(
      site,
      storage,
      (storage.initialValues ?? []).map((value) => createConstantValue(value)),
    );
  const shape = facts.shapes.get(storage.key);
  if (!shape) return undefined;
  const cachedLayout = storageLayouts.get(storage.key);
  const layout = cachedLayout?.encoding.shape === shape ? cachedLayout : createLayout(site, storage, shape);
  storageLayouts.set(storage.key, layout);
  return layout;
}

export function loadWords(site: LoweringSite, words: readonly WordStorage[], index: Value): Value[] {
  return words.map(({ range, regions }) => {
    const [lower, upper] = regions.map((region) => {
      site.frame.instance.state.add(region);
      return site.emitOperation({ op: "load", region }, index);
    });
    if (!upper) return lower;
    const value = site.emitBinary("add", site.emitBinary("mul", upper, createConstant(WORD_SPAN)), lower);
    return site.emitRangeAssumption(value, range.lo, range.hi);
  });
}

export function storeWords(
  site: LoweringSite,
  words: readonly WordStorage[],
  index: Value,
  values: readonly Value[],
  name: string,
): void {
  for (const [position, { request, regions }] of words.entries()) {
    const value = request ? site.emitInferredCheck(values[position], request, name) : values[position];
    const parts =
      regions.length === 1
        ? [value]
        : [
            site.emitOperation({ op: "wrap", bounds: regions[0].range }, value),
            site.emitBinary("floorDiv", value, createConstant(WORD_SPAN)),
          ];
    for (const [part, region] of regions.entries()) {
      site.frame.instance.state.add(region);
      site.emitOperation({ op: "store", region }, index, parts[part]);
    }
  }
}

/** `index` must be within `storage`. */
export function readStorage(site: LoweringSite, storage: Storage, index: Value): AbstractValue {
  const layout = getStorageLayout(site, storage);
  if (!layout) return site.emitFault("index", `${storage.name} has elements`);
  return decodeValue(site, loadWords(site, layout.words, index), layout.encoding);
}

export function writeStorage(site: LoweringSite, storage: Storage, index: Value, operand: AbstractValue): void {
  if (isReference(operand) && operand.kind !== "aggregate") site.throwDiagnostic(diagnostics.createEscapeDiagnostic());
  widenStorage(site, storage, [operand]);
  const { words, encoding } = getStorageLayout(site, storage) as StorageLayout;
  storeWords(site, words, index, encodeValue(site, operand, encoding), storage.name);
}

/** Removes the inferred regions of `state` that none of `instances` reads, such as an array whose length alone is used. */
export function removeUnreadStorage(instances: ReadonlySet<Instance>, state: Set<Region>): void {
  const unreadRegions = new Set([...state].filter(({ field }) => !field));
  const blocks = unreadRegions.size > 0 ? [...instances].flatMap(({ func }) => func.blocks) : [];
  for (const value of blocks.flatMap(({ code }) => code)) if (value.op === "load") unreadRegions.delete(value.region);
  for (const block of blocks)
    block.code = block.code.filter((value) => value.op !== "store" || !unreadRegions.has(value.region));
  for (const region of unreadRegions) state.delete(region);
}
