/** The cartridge's run-time checks, in Node. */
import type { FaultSite } from "../../compiler/fault-sites.ts";
import { RangeFault } from "../../lang/index.ts";
import type { Checks } from "./insert-checks.ts";

const isIndexKey = (key: PropertyKey): boolean => typeof key === "string" && /^-?\d+$/.test(key);

/** An object with numeric keys is a table from its lowest key to its highest, and may have gaps. */
function isInsideTable(container: object, index: number): boolean {
  const indexes = Object.keys(container).filter(isIndexKey).map(Number);
  const [lo, hi] =
    "length" in container ? [0, Number(container.length) - 1] : [Math.min(...indexes), Math.max(...indexes)];
  return index >= lo && index <= hi;
}

/** No check fails while `isActive` returns false. */
export function createChecks(sites: readonly FaultSite[], isActive: () => boolean): Omit<Checks, "enterModule"> {
  const assertClaim = (isTrue: boolean, site: number, description: string): void => {
    if (isTrue || !isActive()) return;
    const { source, claim } = sites[site];
    throw new RangeFault(`${source.file}:${source.line}: ${description}; expected that ${claim}`);
  };
  return {
    guardIndexes(value, site) {
      if (value === undefined || value === null) return value;
      const container = Object(value);
      // A proxy may not hide the properties of a frozen target, so its target is a separate object.
      return new Proxy(
        {},
        {
          get(_target, key): unknown {
            if (isIndexKey(key) && !Object.hasOwn(container, key))
              assertClaim(isInsideTable(container, Number(key)), site, `the index is ${String(key)}`);
            return container[key];
          },
          set: (_target, key, entry): boolean => Reflect.set(container, key, entry),
        },
      );
    },
    checkDivisor(divisor, site) {
      assertClaim(Number(divisor) !== 0, site, "division by zero");
      return divisor;
    },
    checkLocal(result, value, site) {
      const { lo = value, hi = value } = sites[site].bounds ?? {};
      assertClaim(!Number.isFinite(value) || (value >= lo && value <= hi), site, `the value is ${value}`);
      return result;
    },
  };
}
