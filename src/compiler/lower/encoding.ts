/** Encodes an abstract value as IR numbers, called words, according to a shape. Only a record has several words. */

import { createConstant } from "../ir/build.ts";
import type { Value, Variable } from "../ir/types.ts";
import {
  type AbstractValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  HOLE,
  isEnumerable,
  isNullish,
  mapOptions,
  UNDEFINED,
} from "./abstract-values.ts";
import { allocateAggregate, createSharedOwnership, type Ownership, recordCopy } from "./aggregates.ts";
import { convertToChoice, emitLookup, selectOption } from "./choices.ts";
import { convertToBoolean, convertToNumber } from "./convert.ts";
import { convertToNumerator, createFraction } from "./fractions.ts";
import type { LoweringSite } from "./frame.ts";
import { readMember } from "./members.ts";
import { dispatchVariants } from "./merges.ts";
import { decodeOptional, encodeOptional } from "./optionals.ts";
import { isShapeKind, type RecordShape, type Shape } from "./shapes.ts";

/** A shape, and the key under which the ranges of its numbers are inferred. */
export interface Encoding {
  readonly shape: Shape;
  readonly key: string;
}

export const countWords = (shape: Shape): number =>
  isShapeKind(shape, "record")
    ? shape.members.values().reduce((sum, member) => sum + countWords(member), Math.min(shape.sentinels.length, 1))
    : 1;

/** Returns the encoding of each member of a record, and the index of its first word. The last word is the tag. */
export function listMemberEncodings(shape: RecordShape, key: string): [string, Encoding, number][] {
  let offset = 0;
  return [...shape.members].map(([name, member]) => {
    offset += countWords(member);
    return [name, { shape: member, key: `${key}.${name}` }, offset - countWords(member)];
  });
}

export function encodeValue(
  site: LoweringSite,
  operand: AbstractValue,
  encoding: Encoding,
  ownership = createSharedOwnership(),
): Value[] {
  const { shape, key } = encoding;
  if (shape === "truthiness") return [convertToBoolean(site, operand)];
  if (typeof shape === "string") return [convertToNumber(site, operand)];
  if (shape.kind === "record") return encodeRecord(site, operand, shape, key, ownership);
  if (operand.kind === "selection")
    return encodeVariants(site, operand, 1, (variant) => encodeValue(site, variant, encoding));
  if (shape.kind === "number")
    return [
      shape.sentinels.length > 0
        ? encodeOptional(site, operand, shape, key)
        : convertToNumerator(site, operand, shape.fractionBits),
    ];
  const { options, index, name } = isEnumerable(operand)
    ? convertToChoice(operand)
    : { options: [false, true], index: convertToNumber(site, operand), name: undefined };
  if (options.every((option, i) => option === HOLE || option === shape.options[i])) return [index];
  const positions = mapOptions(options, (option) =>
    shape.options.findIndex((candidate) => candidate === option || Object.is(candidate, option)),
  );
  return [emitLookup(site, positions, index, `${name ?? "option"}_index`)];
}

/** Branches on the variant of `operand`, and merges the `wordCount` words that `encodeVariant` returns for each. */
export function encodeVariants(
  site: LoweringSite,
  operand: AbstractValue,
  wordCount: number,
  encodeVariant: (variant: AbstractValue) => Value[],
): Value[] {
  const variables = Array.from({ length: wordCount }, (): Variable => ({ name: "result", source: site.source }));
  dispatchVariants(site, operand, (variant) => {
    for (const [index, word] of encodeVariant(variant).entries())
      site.emitter.emitAssignment(variables[index], word, site.source);
    return UNDEFINED;
  });
  return variables.map((variable) => site.emitOperation({ op: "get", variable }));
}

function encodeRecord(
  site: LoweringSite,
  operand: AbstractValue,
  shape: RecordShape,
  key: string,
  ownership: Ownership,
): Value[] {
  const wordCount = countWords(shape);
  if (operand.kind === "selection" || (operand.kind === "choice" && getOptions(operand).some(isNullish)))
    return encodeVariants(site, operand, wordCount, (variant) => encodeRecord(site, variant, shape, key, ownership));
  const words = Array.from({ length: wordCount }, () => createConstant(0));
  if (operand.kind === "constant" && isNullish(operand.value))
    return words.with(-1, createConstant(shape.sentinels.indexOf(operand.value) + 1));
  recordCopy(site, operand, ownership);
  for (const [name, encoding, offset] of listMemberEncodings(shape, key)) {
    const memberWords = encodeValue(site, readMember(site, operand, createConstantValue(name)), encoding, ownership);
    words.splice(offset, memberWords.length, ...memberWords);
  }
  return words;
}

export function decodeValue(
  site: LoweringSite,
  words: readonly Value[],
  { shape, key }: Encoding,
  ownership = createSharedOwnership(),
): AbstractValue {
  const [word] = words;
  if (typeof shape === "string") return createScalarValue(shape, word);
  if (shape.kind === "options")
    return selectOption(site, shape.options, site.emitRangeAssumption(word, 0, shape.options.length - 1), shape.name);
  if (shape.kind === "number")
    return shape.sentinels.length > 0
      ? decodeOptional(site, word, shape, key)
      : createFraction(word, shape.fractionBits);
  const members = listMemberEncodings(shape, key).map(([name, encoding, offset]): [string, AbstractValue] => [
    name,
    decodeValue(site, words.slice(offset, offset + countWords(encoding.shape)), encoding, ownership),
  ]);
  const record = allocateAggregate(site, new Map(members), shape.prototype, { ...shape, ownership, role: key });
  if (shape.sentinels.length === 0) return record;
  return {
    kind: "selection",
    alternatives: [record, ...shape.sentinels.map((sentinel) => createConstantValue(sentinel))],
    index: site.emitRangeAssumption(words[words.length - 1], 0, shape.sentinels.length),
  };
}
