/** Returns a game's own declared state to its power-on values. */
import {
  type Cell,
  createCellArray,
  decodeCell,
  type Field,
  getFields,
  listFields,
  type Script,
} from "../../lang/index.ts";
import { coreState } from "./state-blocks.ts";

/** Tables can be generated again during a run in Node, when the cells no longer have these values. */
const initialValues = new WeakMap<Field, readonly Cell[]>();

/** Returns a function that restores the values that `field` has after the game's top-level code has run. */
function createFieldReset(field: Field): () => void {
  const cells = createCellArray(field);
  if (field.type.kind === "script") {
    return (): void => {
      for (let index = 0; index < cells.length; index++) (cells[index] as Script).return();
    };
  }
  const values = initialValues.getOrInsert(field, [...field.cells]).map((cell) => decodeCell(field.type, cell) as Cell);
  const isUniform = values.every((value) => value === values[0]);
  return (): void => {
    for (let index = 0; index < cells.length; index++) cells[index] = values[isUniform ? 0 : index];
  };
}

/** Returns a reset function for each field outside `keptBlocks`. `restoreProgress` resets the engine's own state. */
export function createFieldResets(keptBlocks: readonly object[]): (() => void)[] {
  const keptFields = new Set([...Object.values(coreState), ...keptBlocks].flatMap((block) => getFields(block) ?? []));
  return listFields()
    .filter((field) => !keptFields.has(field))
    .map(createFieldReset);
}
