import { createUnknownNameError } from "../diagnostics/definition-error.ts";
import type { NameResolver } from "./name-resolver.ts";

/** A table that stores structurally equal entries once. */
export class InternTable<Entry> {
  readonly entries: Entry[] = [];
  private readonly indexes = new Map<string, number>();

  constructor(...initialEntries: Entry[]) {
    for (const entry of initialEntries) this.add(entry);
  }

  /** Returns the index of `entry`, and appends it if it is new. */
  add(entry: Entry): number {
    const key = JSON.stringify(entry);
    const index = this.indexes.get(key) ?? this.entries.push(entry) - 1;
    this.indexes.set(key, index);
    return index;
  }
}

/**
 * Returns a case-insensitive lookup in `entries`. For an unknown name it throws an error that suggests the closest one.
 */
export function createNameResolver<T>(
  description: string,
  entries: readonly (readonly [string, T])[],
): NameResolver<T> {
  const byName = new Map(entries.map(([name, value]) => [name.toLowerCase(), value]));
  return (name, location) => {
    const value = byName.get(name.toLowerCase());
    if (value === undefined) throw createUnknownNameError(description, name, [...byName.keys()], location);
    return value;
  };
}
