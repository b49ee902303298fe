/** What the script API of objects means to effect derivation. */
import { createSingleton } from "../../../compiler/analysis/interval.ts";
import type { CallModel } from "../../../compiler/effects/model.ts";
import { activateObject, isObjectActive } from "./script-api.ts";

export const ACTIVATE_EFFECT = "activateObject";
/** Whether the object was active when its script started. */
export const ACTIVE_QUERY = "active";

export const createCallModels = (): Map<object, CallModel> =>
  new Map<object, CallModel>([
    [
      activateObject,
      (_, context) => {
        context.recordEffect(ACTIVATE_EFFECT);
        context.setTrackedValue(ACTIVATE_EFFECT, createSingleton(1));
      },
    ],
    [isObjectActive, (_, { trackedState }) => trackedState[ACTIVATE_EFFECT] ?? { query: ACTIVE_QUERY }],
  ]);
