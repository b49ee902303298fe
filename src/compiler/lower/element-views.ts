/**
 * A list of objects whose members are assigned. The list owns its objects, so an element is a view of one position. It
 * is valid until the elements move; a use on a path after that is rejected.
 */
import * as diagnostics from "../diagnostics.ts";
import type { Value, Variable } from "../ir/types.ts";
import type { AbstractValue, AggregateValue, MemberStorage } from "./abstract-values.ts";
import { markLiteralsMutable } from "./aggregates.ts";
import { countWords, decodeValue, encodeValue, listMemberEncodings } from "./encoding.ts";
import type { LoweringSite } from "./frame.ts";
import { PERSISTENT_LIST_PREFIX } from "./lists.ts";
import { createView, OWNED_MARK } from "./owned-objects.ts";
import { isShapeKind } from "./shapes.ts";
import {
  getStorageLayout,
  loadWords,
  readStorage,
  type Storage,
  storeWords,
  widenStorage,
  writeStorage,
} from "./storage.ts";

/** The position that an element refers to. */
export interface ElementPosition {
  readonly listKey: string;
  /** Holds the index. It counts as uninitialised once the elements have moved. */
  readonly variable: Variable;
  readonly loopDepth: number;
  /** Whether the element is used in a loop that does not contain its creation. */
  isUsedInLoop: boolean;
}

/** The intrinsic functions that move elements within a list, and therefore work on copies. */
const MOVING_INTRINSICS = /^(pop|shift|unshift|replaceElements|sort|reverse)$/;

const getIntrinsicName = ({ frame }: LoweringSite): string => (frame.isIntrinsic ? frame.definition.syntax.name : "");

export const ownsElements = (site: LoweringSite, { key }: Storage): boolean =>
  site.context.facts.hasMark(key, OWNED_MARK);

const reportMovedElement = (site: LoweringSite): never =>
  site.throwDiagnostic(diagnostics.createMovedElementDiagnostic());

/** Records that the elements of the list `listKey` may move. Without `listKey`, that applies to every top-level list. */
export function invalidateElements(site: LoweringSite, listKey?: string): void {
  if (getIntrinsicName(site) === "push") return;
  const { emitter } = site;
  site.frame.instance.movedLists.add(listKey);
  for (const position of emitter.elementPositions) {
    if (listKey ? position.listKey !== listKey : !position.listKey.startsWith(PERSISTENT_LIST_PREFIX)) continue;
    if (position.isUsedInLoop && emitter.loopDepth > position.loopDepth) reportMovedElement(site);
    emitter.declareUninitialised(position.variable);
  }
}

export function readPosition(site: LoweringSite, position: ElementPosition): Value {
  if (site.emitter.mayBeUninitialised(position.variable)) reportMovedElement(site);
  position.isUsedInLoop ||= site.emitter.loopDepth > position.loopDepth;
  return site.emitOperation({ op: "get", variable: position.variable });
}

export function readOwnedElement(site: LoweringSite, storage: Storage, cell: Value): AbstractValue {
  const layout = getStorageLayout(site, storage);
  const shape = layout?.encoding.shape;
  const isViewable = isShapeKind(shape, "record") && shape.sentinels.length === 0 && !storage.initialValues?.length;
  if (!layout || !isViewable || MOVING_INTRINSICS.test(getIntrinsicName(site))) return readStorage(site, storage, cell);
  const variable: Variable = { name: "element", source: site.source };
  const position = { listKey: storage.key, variable, loopDepth: site.emitter.loopDepth, isUsedInLoop: false };
  site.emitter.elementPositions.push(position);
  site.emitter.emitAssignment(variable, cell, site.source);
  const readCell = (useSite: LoweringSite): Value =>
    useSite.emitRangeAssumption(readPosition(useSite, position), 0, storage.cellCount - 1);
  const members = listMemberEncodings(shape, storage.key).map(([name, encoding, offset]): [string, MemberStorage] => {
    const words = layout.words.slice(offset, offset + countWords(encoding.shape));
    const readValue = (useSite: LoweringSite): AbstractValue =>
      decodeValue(useSite, loadWords(useSite, words, readCell(useSite)), encoding);
    const writeValue = (useSite: LoweringSite, value: AbstractValue): void => {
      // If this widens the shape, the program is lowered again.
      widenStorage(useSite, storage, [{ ...view, members: new Map(view.members).set(name, value) }]);
      if (useSite.context.facts.shapes.get(storage.key) !== shape) return;
      storeWords(useSite, words, readCell(useSite), encodeValue(useSite, value, encoding), useSite.text);
    };
    return [name, { kind: "storage", readValue, writeValue }];
  });
  const view: AggregateValue = { ...createView(site, shape, members), position };
  return view;
}

/** The list takes `value` over, so the program may keep no other reference to it. */
export function writeOwnedElement(site: LoweringSite, storage: Storage, cell: Value, value: AbstractValue): void {
  const isMove =
    MOVING_INTRINSICS.test(getIntrinsicName(site)) && value.kind === "aggregate" && value.origin === storage.key;
  if (value.kind === "constant") markLiteralsMutable(site, [value.value]);
  const isNew =
    value.kind === "aggregate" &&
    !markLiteralsMutable(site, value.literals) &&
    !value.isShared &&
    !value.isMoved &&
    value.loopDepth === site.emitter.loopDepth;
  if (!isMove && !isNew) site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));
  writeStorage(site, storage, cell, value);
  if (isNew) value.isMoved = true;
  invalidateElements(site, storage.key);
}
