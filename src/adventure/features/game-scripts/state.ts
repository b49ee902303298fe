import { flag, int, ram, script } from "../../../lang/public.ts";
import { isFeatureUsed } from "../../runtime/features.ts";

/** Why the hero is entering a room, which determines the game's script that runs first. */
export const EntryCause = { Walk: 0, NewGame: 1, Respawn: 2 } as const;

export const story = ram({
  script,
  entryCause: int(0, EntryCause.Respawn),
  /** Whether `script` started the current room transition. It then continues in the new room. */
  hasWarped: flag,
});

export const isContinuingAfterWarp = (): boolean => isFeatureUsed("game-scripts") && story.hasWarped;
