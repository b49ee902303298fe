/**
 * Built-in functions that are implemented in the compiled subset of JavaScript. Each call is inlined, so it costs what
 * the same loop costs in the caller. Their indexes are not checked. `this` is the array.
 */
import { getLibraryFileName } from "../../diagnostics/source-location.ts";
import { analyseModule, type ModuleSyntax } from "../load/module.ts";
import { parseModule } from "../load/parse.ts";
import type { AbstractValue } from "./abstract-values.ts";
import { lowerInlineCall } from "./calls.ts";
import type { LoweringSite } from "./frame.ts";

const SOURCE = `
function forEach(callback) {
  for (const [index, element] of this.entries()) callback(element, index, this);
}
function some(predicate) {
  for (const [index, element] of this.entries()) if (predicate(element, index, this)) return true;
  return false;
}
function every(predicate) {
  for (const [index, element] of this.entries()) if (!predicate(element, index, this)) return false;
  return true;
}
function find(predicate) {
  for (const [index, element] of this.entries()) if (predicate(element, index, this)) return element;
}
function findIndex(predicate) {
  for (const [index, element] of this.entries()) if (predicate(element, index, this)) return index;
  return -1;
}
function findLast(predicate) {
  for (let index = this.length; index-- > 0; ) {
    const element = this[index];
    if (predicate(element, index, this)) return element;
  }
}
function findLastIndex(predicate) {
  for (let index = this.length; index-- > 0; ) if (predicate(this[index], index, this)) return index;
  return -1;
}
function reduce(callback, ...initialValues) {
  if (initialValues.length > 0) {
    let accumulator = initialValues[0];
    for (const [index, element] of this.entries()) accumulator = callback(accumulator, element, index, this);
    return accumulator;
  }
  if (this.length === 0) throw "reduce of an empty array with no initial value";
  let accumulator = this[0];
  for (let index = 1; index < this.length; index++) accumulator = callback(accumulator, this[index], index, this);
  return accumulator;
}
function reduceRight(callback, ...initialValues) {
  const hasInitialValue = initialValues.length > 0;
  if (!hasInitialValue && this.length === 0) throw "reduceRight of an empty array with no initial value";
  let index = this.length;
  let accumulator = hasInitialValue ? initialValues[0] : this[--index];
  while (index-- > 0) accumulator = callback(accumulator, this[index], index, this);
  return accumulator;
}
function* filter(predicate) {
  for (const [index, element] of this.entries()) if (predicate(element, index, this)) yield element;
}
function* map(callback) {
  for (const [index, element] of this.entries()) yield callback(element, index, this);
}
function indexOf(value, start) {
  const firstIndex = start === undefined ? 0 : resolveIndex(start, this.length);
  for (const [index, element] of this.entries()) if (index >= firstIndex && element === value) return index;
  return -1;
}
function includes(value, start) {
  const firstIndex = start === undefined ? 0 : resolveIndex(start, this.length);
  for (const [index, element] of this.entries()) if (index >= firstIndex && element === value) return true;
  return false;
}
function lastIndexOf(value, start = -1) {
  const endIndex = start < 0 ? this.length + start + 1 : Math.min(start + 1, this.length);
  for (let index = endIndex; index-- > 0; ) if (this[index] === value) return index;
  return -1;
}
function at(offset) {
  const index = offset < 0 ? offset + this.length : offset;
  if (index >= 0 && index < this.length) return this[index];
}
function fill(value, start = 0, end) {
  const endIndex = end === undefined ? this.length : resolveIndex(end, this.length);
  for (let index = resolveIndex(start, this.length); index < endIndex; index++) this[index] = value;
  return this;
}
function copyWithin(target, start = 0, end) {
  const length = this.length;
  const targetIndex = resolveIndex(target, length);
  const sourceIndex = resolveIndex(start, length);
  const count = Math.min((end === undefined ? length : resolveIndex(end, length)) - sourceIndex, length - targetIndex);
  const distance = sourceIndex - targetIndex;
  if (distance < 0)
    for (let index = targetIndex + count - 1; index > targetIndex - 1; index--) this[index] = this[index + distance];
  else for (let index = targetIndex; index < targetIndex + count; index++) this[index] = this[index + distance];
  return this;
}
function reverse() {
  const length = this.length;
  for (let index = 0; index < length >> 1; index++) {
    const element = this[index];
    this[index] = this[length - 1 - index];
    this[length - 1 - index] = element;
  }
  return this;
}
function sort(compare) {
  for (let sortedCount = 1; sortedCount < this.length; sortedCount++) {
    const element = this[sortedCount];
    let index = sortedCount;
    for (; index > 0 && compare(element, this[index - 1]) < 0; index--) this[index] = this[index - 1];
    this[index] = element;
  }
  return this;
}
function toSorted(compare) {
  return [...this].sort(compare);
}
function toReversed() {
  return [...this].reverse();
}
function push(...elements) {
  for (const element of elements) {
    const index = this.length;
    this.length = index + 1;
    this[index] = element;
  }
  return this.length;
}
function pop() {
  const length = this.length;
  if (length === 0) return;
  const element = this[length - 1];
  this.length = length - 1;
  return element;
}
function shift() {
  const length = this.length;
  if (length === 0) return;
  const element = this[0];
  for (let index = 1; index < length; index++) this[index - 1] = this[index];
  this.length = length - 1;
  return element;
}
function unshift(...elements) {
  const length = this.length;
  this.length = length + elements.length;
  for (let index = length; index > 0; index--) this[index - 1 + elements.length] = this[index - 1];
  for (const [index, element] of elements.entries()) this[index] = element;
  return this.length;
}
function replaceElements(start, ...rest) {
  const [deleteCount, ...elements] = rest;
  const length = this.length;
  const startIndex = resolveIndex(start, length);
  if (deleteCount === 1 && elements.length === 0) {
    if (startIndex >= length) return;
    for (let index = startIndex + 1; index < length; index++) this[index - 1] = this[index];
    this.length = length - 1;
    return;
  }
  const count = rest.length === 0 ? length - startIndex : Math.max(0, Math.min(deleteCount, length - startIndex));
  const growth = elements.length - count;
  if (elements.length > 0 && growth > 0) {
    this.length = length + growth;
    for (let index = length; index > startIndex + count; index--) this[index - 1 + growth] = this[index - 1];
  } else if (growth < 0) {
    for (let index = startIndex + count; index < length; index++) this[index + growth] = this[index];
    this.length = length + growth;
  }
  for (const [offset, element] of elements.entries()) this[startIndex + offset] = element;
}
function splice(start, ...rest) {
  const startIndex = resolveIndex(start, this.length);
  const removed = rest.length === 0 ? this.slice(startIndex) : this.slice(startIndex, startIndex + Math.max(0, rest[0]));
  replaceElements.call(this, start, ...rest);
  return removed;
}
function slice(start = 0, end) {
  const result = [];
  const endIndex = end === undefined ? this.length : resolveIndex(end, this.length);
  for (let index = resolveIndex(start, this.length); index < endIndex; index++) result.push(this[index]);
  return result;
}
function concat(...operands) {
  const result = [];
  appendAll.call(result, this);
  for (const operand of operands) appendAll.call(result, Array.isArray(operand) ? operand : [operand]);
  return result;
}
function resolveIndex(offset, length) {
  return offset < 0 ? Math.max(0, length + offset) : Math.min(offset, length);
}
function appendAll(iterable) {
  for (const element of iterable) this.push(element);
  return this;
}
function takeElements(count) {
  const result = [];
  if (count !== 0) for (const element of this) if (result.push(element) >= (count ?? Infinity)) break;
  return result;
}
function flatMap(callback) {
  const result = [];
  for (const [index, element] of this.entries()) {
    const items = callback(element, index, this);
    appendAll.call(result, Array.isArray(items) ? items : [items]);
  }
  return result;
}
function computeSquareRoot(number, firstBit) {
  let remainder = number;
  let root = 0;
  for (let bit = firstBit; bit > 0; bit >>= 2) {
    const step = root | bit;
    root >>= 1;
    if (remainder >= step) {
      remainder -= step;
      root |= bit;
    }
  }
  return root;
}
function countElements() {
  let count = 0;
  for (const _ of this) count++;
  return count;
}
function findExtremum(select, identity) {
  let result = identity;
  for (const element of this) result = select(result, element);
  return result;
}
function forEachEntry(callback) {
  for (const [key, value] of this.entries()) callback(value, key, this);
}
function computePower(base, exponent) {
  let power = 1;
  for (let count = 0; count < exponent; count++) power *= base;
  return power;
}
`;

export const INTRINSICS_FILE = getLibraryFileName("intrinsics.js");

export const parseIntrinsics = (): ModuleSyntax =>
  analyseModule(INTRINSICS_FILE, SOURCE, parseModule(INTRINSICS_FILE, SOURCE));

export const hasIntrinsic = (name: string): boolean => new RegExp(`^function\\*? ${name}\\(`, "m").test(SOURCE);

/** Returns the intrinsic function `name`. It has no free variables, so its frame is irrelevant. */
export function getIntrinsic(site: LoweringSite, name: string): AbstractValue & { kind: "closure" } {
  const module = site.context.facts.memoiseResult([parseIntrinsics], parseIntrinsics);
  const [syntax] = module.functions.filter((candidate) => candidate.name === name);
  return { kind: "closure", definition: { module, syntax }, frame: site.frame, time: 0 };
}

export function callIntrinsic(
  site: LoweringSite,
  name: string,
  receiver: AbstractValue,
  args: readonly AbstractValue[],
): AbstractValue {
  // The elements that `splice` removes need storage only if its result is used.
  const isUnusedSplice = name === "splice" && site.context.discardedNodes.has(site.node);
  const { definition, frame } = getIntrinsic(site, isUnusedSplice ? "replaceElements" : name);
  return lowerInlineCall(site, { definition, environment: { frame }, receiver, args });
}
