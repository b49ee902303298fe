/** Thrown where the ROM would stop: at a store outside a declared range, or an index outside an array. */
export class RangeFault extends Error {
  override readonly name = "RangeFault";
}
