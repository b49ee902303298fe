/** Lets the similar rooms of a large game share one timing analysis. */
import type { Assumption, Scenario } from "../../lang/scenario.ts";
import { room } from "../schema/state.ts";

/** Up to this count, every room is analysed alone, which gives the tightest bounds. */
const MAX_SEPARATE_ROOMS = 256;

/**
 * Gives scenarios one summary if they differ only in the low byte of the room index, and in enemy types that have the
 * same behaviours. Behaviours do not run in vertical blank, so there they may differ too.
 */
export function addSummaries(scenarios: readonly Scenario[], roomCount: number): readonly Scenario[] {
  if (roomCount <= MAX_SEPARATE_ROOMS) return scenarios;
  const ids = new Map<unknown, number>();
  const getId = (value: unknown): number => ids.getOrInsert(value, ids.size);
  const describeValues = ({ container, key, values }: Assumption, entry?: string): unknown => {
    if (container === room && key === "index") return Number(values[0]) >> 8;
    if (key === "kind" || (key === "behaviourScript" && entry === "onVerticalBlank")) return values.length > 1;
    return values.map(getId);
  };
  const groups = Map.groupBy(scenarios, ({ entry, assume }) =>
    JSON.stringify([entry, assume.map((item) => [getId(item.container), item.key, describeValues(item, entry)])]),
  );
  const summaries = new Map<Scenario, Assumption[]>();
  for (const group of groups.values().filter(({ length }) => length > 1)) {
    const summary = group[0].assume.map((assumption, index) => ({
      ...assumption,
      values: [...new Set(group.flatMap(({ assume }) => assume[index].values))],
    }));
    for (const scenario of group) summaries.set(scenario, summary);
  }
  return scenarios.map((scenario) => ({ ...scenario, summary: summaries.get(scenario) }));
}
