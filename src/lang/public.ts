/** The names that a program may import. */
export { buildTime } from "./build-time.ts";
export { addBcd, subtractBcd } from "./decimal.ts";
export { attachModel, hostRoutine, hostVariables, routine, superChip } from "./external.ts";
export { RangeFault } from "./range-fault.ts";
export { pool, ram } from "./registry.ts";
export type { Pool } from "./state.ts";
export {
  array,
  fixed,
  flag,
  i8,
  i16,
  int,
  list,
  oneOf,
  type Script,
  type State,
  type StateArray,
  script,
  u8,
  u16,
} from "./types.ts";
