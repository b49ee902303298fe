/** Exported state that needs no RAM of its own. */
import type { Field } from "../lang/index.ts";
import { listValues, removeValue } from "./ir/graph.ts";
import { listReachableFuncs } from "./ir/print.ts";
import type { Program, Region } from "./ir/types.ts";

/** The location of an exported field that compiled code stores but never loads. */
export type ExternalStorage =
  /** The cells are consecutive write-only hardware registers in zero page. */
  | { readonly kind: "registers"; readonly address: number }
  /** Whenever assembly reads the field, it is equal to `original`. Its symbol gets the address of `original`. */
  | { readonly kind: "copy"; readonly original: Field };

/** Removes the regions of `storage` from `program.state`. Returns the address or the original region of each symbol. */
export function bindExternalState(
  program: Program,
  storage: ReadonlyMap<Field, ExternalStorage>,
): Map<string, number | Region> {
  const findRegion = (field: Field): Region | undefined => program.state.find((region) => region.field === field);
  const locations = new Map<string, number | Region>();
  const values = storage.size > 0 ? listReachableFuncs(program).flatMap(listValues) : [];
  for (const [field, location] of storage) {
    const region = findRegion(field);
    const target = location.kind === "copy" ? findRegion(location.original) : location.address;
    if (!region || target === undefined) continue;
    const accesses = values.filter((value) => (value.op === "load" || value.op === "store") && value.region === region);
    if (accesses.some(({ op }) => op === "load")) throw new Error(`${region.name} is write-only, but is loaded`);
    if (typeof target === "number") Object.assign(region, { isFixed: true, isWriteOnly: true });
    else {
      accesses.forEach(removeValue);
      Object.assign(target, { exported: true });
    }
    program.state.splice(program.state.indexOf(region), 1);
    locations.set(region.name, target);
  }
  return locations;
}
