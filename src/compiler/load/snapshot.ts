/** Records the variables and objects of loaded modules, so that a run in Node can be reset as a cartridge is. */
import { getListRecord } from "../../lang/index.ts";
import type { VariableAccessor } from "./classes.ts";
import type { ModuleLoader } from "./index.ts";

/** Returns a function that restores everything that is reachable from the top-level variables of `loader`. */
export function createSnapshot(loader: ModuleLoader): () => void {
  const restoreActions: (() => void)[] = [];
  const values = new Set<unknown>();
  const recordVariable = (accessor: VariableAccessor): void => {
    const value = accessor();
    values.add(value);
    restoreActions.push(() => accessor(value));
  };
  loader.listAccessors().forEach(recordVariable);
  for (const value of values) {
    // Declared state is reset separately.
    if (Object(value) !== value || getListRecord(value)) continue;
    const object = value as object;
    [...loader.listAccessors(object), ...loader.classes.listPrivateFields(object)].forEach(recordVariable);
    const descriptors = Object.getOwnPropertyDescriptors(object);
    for (const { value: member, get, set } of Object.values(descriptors)) values.add(member).add(get).add(set);
    if (object instanceof Map || object instanceof Set) for (const member of object.values()) values.add(member);
    if (Object.isFrozen(object)) continue;
    restoreActions.push(() => {
      for (const key of Object.keys(object)) if (!Object.hasOwn(descriptors, key)) Reflect.deleteProperty(object, key);
      Object.defineProperties(object, descriptors);
    });
  }
  return () => {
    for (const restore of restoreActions) restore();
  };
}
