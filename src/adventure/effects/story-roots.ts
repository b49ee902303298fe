/** The part of the engine's compiled half that effect derivation needs for counters, dialogue, gifts and cutscenes. */
import { getCounterTables, type NamedCounter } from "../features/counters/index.ts";
import { setInputLock, steerHero, stepTowards } from "../features/cutscenes/index.ts";
import { readSelectedOption, tryOpenMessage } from "../features/dialogue/index.ts";
import { setFadeTarget } from "../features/fades/index.ts";
import { isCurrentRoom } from "../features/game-scripts/index.ts";
import { tryRequestSpawn } from "../features/script-spawns/index.ts";
import { gifts } from "../features/shops/gifts.ts";
import { receiveItem } from "../features/shops/index.ts";
import { queueLengths } from "../features/text-queue/index.ts";
import { destinations, tryWarp } from "../features/warps/index.ts";
import { isFeatureUsed } from "../runtime/features.ts";
import { requestText } from "../runtime/script-api.ts";
import { roomSpawns, scriptSpawns } from "../schema/script-spawns.ts";

export const storyApi = {
  /** The functions that effect derivation replaces by a model. */
  functions: {
    ...{ requestText, tryOpenMessage, readSelectedOption, receiveItem, tryWarp, tryRequestSpawn, isCurrentRoom },
    ...{ setInputLock, setFadeTarget, steerHero, stepTowards },
  },
  ...{ gifts, destinations, queueLengths, scriptSpawns, roomSpawns },
  listCounters: (): readonly NamedCounter[] => (isFeatureUsed("counters") ? getCounterTables().counters : []),
};

export type StoryApi = typeof storyApi;
