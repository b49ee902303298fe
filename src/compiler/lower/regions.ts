/** The program's memory: a region for each field of declared state, and one for each distinct table. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { type Field, getFields } from "../../lang/index.ts";
import type { Region } from "../ir/types.ts";
import { MAX_RESUME_POINTS } from "../limits.ts";
import { isObject } from "./abstract-values.ts";
import type { SymbolTable } from "./symbols.ts";

export class RegionTable {
  private readonly symbols: SymbolTable;
  private readonly state = new Map<Field, Region>();
  private readonly tables = new Map<string, Region>();
  private readonly owners = new Map<Field, { name: string; source?: SourceLocation }>();
  private readonly pools = new Map<unknown, readonly unknown[]>();

  constructor(symbols: SymbolTable) {
    this.symbols = symbols;
  }

  /**
   * If `value` is a `ram` block or a pool, records `name` as the prefix of its fields' symbols. The first name is kept.
   */
  registerState(value: unknown, name: string | undefined, source: SourceLocation): void {
    const fields = isObject(value) ? getFields(value) : undefined;
    if (!fields?.length || this.owners.has(fields[0])) return;
    for (const field of fields) this.owners.set(field, { name: name ?? "state", source });
    if (!Array.isArray(value)) return;
    const elements = [...value];
    for (const element of elements) this.pools.set(element, elements);
  }

  /** Returns all elements of the pool that contains `element`. */
  findPool(element: unknown): readonly unknown[] | undefined {
    return this.pools.get(element);
  }

  /** Returns the options of a declared `oneOf` field that include all `values`. */
  findOptions(values: readonly unknown[]): readonly unknown[] | undefined {
    return this.owners
      .keys()
      .map(({ type }) => (type.kind === "integer" ? type.options : undefined))
      .find((options) => options && values.every((value) => options.includes(value)));
  }

  /** `exportedName` is a symbol that the caller has reserved. */
  getStateRegion(field: Field, exportedName?: string): Region {
    const cachedRegion = this.state.get(field);
    if (cachedRegion) return cachedRegion;
    const { type } = field;
    const owner = this.owners.get(field);
    const hi = type.kind === "flag" ? 1 : MAX_RESUME_POINTS;
    const region: Region = {
      name: exportedName ?? this.symbols.createUniqueName(`${owner?.name ?? "state"}_${field.name}`),
      range: type.kind === "integer" ? { lo: type.lo, hi: type.hi } : { lo: 0, hi },
      values: field.cells.map((cell) => (type.kind === "script" ? 0 : Number(cell))),
      space: "ram",
      field,
      exported: exportedName !== undefined,
      source: owner?.source,
    };
    this.state.set(field, region);
    return region;
  }

  /** Sorts `regions`: the fields of `firstBlocks`, then the others in declaration order. */
  sortRegions(regions: ReadonlySet<Region>, firstBlocks: readonly object[]): Region[] {
    const firstFields = firstBlocks.flatMap((block) => getFields(block) ?? []);
    const fields = new Set([...firstFields, ...this.owners.keys(), ...this.state.keys()]);
    const declaredRegions = [...fields].flatMap((field) => this.state.get(field) ?? []);
    return [...new Set([...declaredRegions.filter((region) => regions.has(region)), ...regions])];
  }

  getTableRegion(values: readonly number[], name: string, source: SourceLocation): Region {
    const key = values.join();
    const region = this.tables.get(key) ?? {
      name: this.symbols.createUniqueName(name),
      range: { lo: Math.min(...values), hi: Math.max(...values) },
      values,
      space: "rom",
      source,
    };
    this.tables.set(key, region);
    return region;
  }
}
