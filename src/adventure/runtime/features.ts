/** Access to the features that the game uses. Each result is a build-time constant. */
import { buildTime } from "../../lang/public.ts";
import type { Hooks } from "../schema/hooks.ts";
import { getUsedFeatures } from "../schema/tables.ts";

/** Returns the function that runs the used features' handlers of the hook `name`. */
export const getHook = buildTime(<Name extends keyof Hooks>(name: Name): Hooks[Name] =>
  getUsedFeatures().getHook(name),
);

/** For code that depends on a feature in a way that no hook expresses. */
export const isFeatureUsed = buildTime((name: string): boolean =>
  getUsedFeatures().features.some((feature) => feature.name === name),
);
