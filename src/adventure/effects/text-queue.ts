/** How many texts `say` and pickups can request while another is open. */
import type { Effect } from "../../compiler/effects/model.ts";
import type { ScriptRole } from "./hindrances.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { StoryEffect } from "./story-model.ts";

/** Returns the number of distinct texts that `effects` say without waiting for them. */
function countSaidTexts(effects: readonly Effect[]): number {
  const getTexts = (effectKind: string): Set<number> =>
    new Set(effects.flatMap(({ kind, args }) => (kind === effectKind ? args[0].lo : [])));
  return getTexts(StoryEffect.Say).difference(getTexts(StoryEffect.Block)).size;
}

/** `scripts` are those that can run in one room. */
export function computeQueueLength(
  scripts: readonly ScriptAnalysis[],
  getRole: (script: ScriptAnalysis) => ScriptRole | undefined,
): number {
  const countTexts = (script: ScriptAnalysis): number => {
    if (!script.effects.has(StoryEffect.Say)) return 0;
    // Several enemies can be at different points of one script.
    return getRole(script) === "enemy"
      ? countSaidTexts([...script.effects.values()].flat())
      : Math.max(...script.transitions.map(({ effects }) => countSaidTexts(effects)));
  };
  const { pickups = [], others = [] } = Object.groupBy(new Set(scripts), (script) =>
    getRole(script) === "take" ? "pickups" : "others",
  );
  // A pickup's own text follows those of its `take`. A script can also give an item in the same frame as others run.
  const pickupCount = Math.max(0, ...pickups.map(countTexts));
  const canBlock = others.some(({ effects }) => effects.has(StoryEffect.Block));
  const otherCount = others.reduce((sum, script) => sum + countTexts(script), 0);
  return canBlock ? otherCount + pickupCount : Math.max(otherCount - 1, pickupCount);
}
