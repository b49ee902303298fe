/**
 * Whole-program facts that lowering discovers, such as which objects are assigned. Code that was lowered before a fact
 * was known is invalid, so `lowerToIr` repeats lowering until a round discovers nothing.
 */
import type { Node } from "@babel/types";
import type { VariableAccessor } from "../load/classes.ts";
import { RangeTable } from "./inferred-ranges.ts";
import type { Shape } from "./shapes.ts";

/** A property of a build-time object, or the `value` of a `VariableAccessor`. */
export interface Property {
  readonly object: object;
  readonly key: PropertyKey;
}

/** Properties that compiled code assigns. They share one RAM array, so that a run-time index can select one. */
export interface PropertyGroup {
  readonly name: string;
  readonly properties: readonly Property[];
}

const normaliseKey = (key: PropertyKey): PropertyKey => (typeof key === "number" ? `${key}` : key);

export class ProgramFacts {
  /** Whether the current round has discovered a fact. */
  isStale = false;
  readonly ranges = new RangeTable();
  /** The shapes of inferred storage, by key. They are only widened. */
  readonly shapes = new Map<string, Shape>();
  /**
   * Constant literals in compiled code, with the nodes that produce them. Node allocates one per evaluation, so their
   * identity must not be observed.
   */
  readonly literals = new Map<unknown, Set<Node>>();
  /** The variables outside compiled functions that compiled code assigns. */
  readonly variables: VariableAccessor[] = [];
  private readonly marks = new Map<unknown, Set<string>>();
  private readonly groups = new Map<unknown, Map<PropertyKey, { group: PropertyGroup; index: number }>>();
  private readonly ids = new Map<unknown, number>();
  private readonly results = new Map<string, unknown>();

  hasMark(owner: unknown, mark: string): boolean {
    return this.marks.get(owner)?.has(mark) ?? false;
  }

  listMarks(owner: unknown): string[] {
    return [...(this.marks.get(owner) ?? [])];
  }

  /** Records `mark` for `owner`, which is a syntax node, a build-time object or a storage key. */
  addMark(owner: unknown, mark: string): void {
    if (this.hasMark(owner, mark)) return;
    this.marks.getOrInsertComputed(owner, () => new Set()).add(mark);
    this.isStale = true;
  }

  findGroup(object: unknown, key: PropertyKey): { group: PropertyGroup; index: number } | undefined {
    return this.groups.get(object)?.get(normaliseKey(key));
  }

  hasAssignedProperties(object: unknown): boolean {
    return this.groups.has(object);
  }

  /** Puts `properties` in one group, together with every property that already shares a group with one of them. */
  mergeProperties(properties: readonly Property[], name: string): void {
    const groups = new Set(properties.map(({ object, key }) => this.findGroup(object, key)?.group));
    if (groups.size === 1 && !groups.has(undefined)) return;
    const members: Property[] = [];
    const group = { name, properties: members };
    for (const { object, key } of [...properties, ...[...groups].flatMap((other) => other?.properties ?? [])]) {
      if (this.findGroup(object, key)?.group === group) continue;
      const index = members.push({ object, key }) - 1;
      this.groups.getOrInsertComputed(object, () => new Map()).set(normaliseKey(key), { group, index });
    }
    this.isStale = true;
  }

  /** Returns a key that is equal for two lists if and only if their `values` are identical. */
  createIdentityKey(values: readonly unknown[]): string {
    for (const value of values) if (!this.ids.has(value)) this.ids.set(value, this.ids.size);
    return values.map((value) => this.ids.get(value)).join();
  }

  /** Calls `computeResult` once per list of `inputs`, so that lowering a function again produces the same objects. */
  memoiseResult<T>(inputs: readonly unknown[], computeResult: () => T): T {
    const key = this.createIdentityKey(inputs);
    if (!this.results.has(key)) this.results.set(key, computeResult());
    return this.results.get(key) as T;
  }
}
