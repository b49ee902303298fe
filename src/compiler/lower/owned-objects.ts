/**
 * A local that is assigned several objects, and whose members are also assigned. If each object is new, the local owns
 * it: a read gives a view of the local's variables, which is valid until the next object replaces it.
 */
import * as diagnostics from "../diagnostics.ts";
import { type AbstractValue, type AggregateValue, createConstantValue, type MemberStorage } from "./abstract-values.ts";
import { allocateAggregate, createSharedOwnership, markLiteralsMutable, type Ownership } from "./aggregates.ts";
import { countWords, decodeValue, encodeValue, listMemberEncodings } from "./encoding.ts";
import type { LoweringSite, MutableLocal } from "./frame.ts";
import { getEncoding, listVariables, widenLocal } from "./locals.ts";
import type { RecordShape } from "./shapes.ts";

/** Marks a record in a variable, one of whose members compiled code assigns. */
export const OWNED_MARK = "owned";

export interface ObjectOwner {
  /** The number of assignments of the local so far. */
  version: number;
  /** Whether a view is used in a loop that does not contain its creation. */
  isViewedInLoop: boolean;
  ownership?: Ownership;
}

export const findObjectOwner = (site: LoweringSite, key: string): ObjectOwner | undefined =>
  site.context.facts.hasMark(key, OWNED_MARK) ? { version: 0, isViewedInLoop: false } : undefined;

const reportSharing = (site: LoweringSite): never =>
  site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));

/** Returns the ownership with which the local's next object is copied. It must be from the current statement. */
export function replaceOwnedObject(site: LoweringSite, owner: ObjectOwner): Ownership {
  owner.ownership = { ...createSharedOwnership(), startTime: site.frame.statementTime ?? Infinity, isShared: false };
  return owner.ownership;
}

/** Completes the assignment that `replaceOwnedObject` started. */
export function checkOwnership(site: LoweringSite, owner: ObjectOwner): void {
  const { ownership, isViewedInLoop } = owner;
  owner.version++;
  if (!ownership || markLiteralsMutable(site, ownership.literals) || ownership.isShared || isViewedInLoop)
    reportSharing(site);
  // The statement may still refer to the source, as in `first = second = { x }`.
  for (const source of ownership?.movedObjects ?? []) source.isMoved = true;
}

/** Returns an aggregate whose `members` are stored elsewhere. */
export const createView = (
  site: LoweringSite,
  shape: RecordShape,
  members: [string, MemberStorage][],
): AggregateValue => ({
  ...(allocateAggregate(site, new Map(), shape.prototype, { ...shape, role: "view" }) as AggregateValue),
  members: new Map(members),
  origin: site.key,
  time: 0,
  isView: true,
});

export function createObjectView(site: LoweringSite, local: MutableLocal, shape: RecordShape): AbstractValue {
  const owner = local.owner as ObjectOwner;
  const { version } = owner;
  const { loopDepth } = site.emitter;
  const variables = listVariables(local, shape);
  const checkView = (useSite: LoweringSite): void => {
    if (owner.version !== version) reportSharing(useSite);
    owner.isViewedInLoop ||= useSite.emitter.loopDepth > loopDepth;
  };
  const members = listMemberEncodings(shape, getEncoding(site, local, shape).key).map(
    ([name, encoding, offset]): [string, MemberStorage] => {
      const memberVariables = variables.slice(offset, offset + countWords(encoding.shape));
      const readValue = (useSite: LoweringSite): AbstractValue => {
        checkView(useSite);
        const words = memberVariables.map((variable) => useSite.emitOperation({ op: "get", variable }));
        return decodeValue(useSite, words, encoding);
      };
      const writeValue = (useSite: LoweringSite, value: AbstractValue): void => {
        checkView(useSite);
        // If this widens the shape, the function is lowered again.
        widenLocal(useSite, local, { ...view, members: new Map(view.members).set(name, value) });
        if (local.shape !== shape) return;
        for (const [index, word] of encodeValue(useSite, value, encoding).entries())
          useSite.emitter.emitAssignment(memberVariables[index], word, useSite.source);
      };
      return [name, { kind: "storage", readValue, writeValue }];
    },
  );
  const view = createView(site, shape, members);
  if (shape.sentinels.length === 0) return view;
  const tag = site.emitOperation({ op: "get", variable: variables[variables.length - 1] });
  return {
    kind: "selection",
    alternatives: [view, ...shape.sentinels.map((sentinel) => createConstantValue(sentinel))],
    index: site.emitRangeAssumption(tag, 0, shape.sentinels.length),
  };
}
