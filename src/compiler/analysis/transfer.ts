import { UNBOUNDED_RANGE } from "../ir/build.ts";
import { isBinary } from "../ir/fold.ts";
import type { Range, Value } from "../ir/types.ts";
import * as I from "./interval.ts";

/** Returns the range of `value`, which must not be a phi, given the argument ranges `args`. */
export function applyTransferFunction(value: Value, args: Range[]): Range {
  const a = args[0];
  if (isBinary(value.op)) return I.getBinaryRange(value.op, a, args[1]);
  if (args.some(I.isEmpty)) return I.EMPTY_RANGE;
  switch (value.op) {
    case "abs":
      return I.getAbsoluteRange(a);
    case "wrap":
      return I.wrapRange(a, value.bounds);
    case "check":
      return I.intersectRanges(a, value.bounds);
    case "nonzero":
      return I.excludeValue(a, 0);
    case "load": {
      const { space, values, range, storedRowCount } = value.region;
      if (space === "ram" || storedRowCount !== undefined || (a.lo <= 0 && a.hi >= values.length - 1)) return range;
      return I.getEnclosingRange(values.slice(Math.max(a.lo, 0), Math.max(a.hi + 1, 0)));
    }
    default:
      return UNBOUNDED_RANGE;
  }
}
