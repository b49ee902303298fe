import { sound, voices } from "../../sound/player.ts";
import { actors, audio, display, input, multiplexer, saveKey, screenGroup, spriteBank } from "../display/index.ts";
import { enemies, flags, game, hero, projectile, room, weapon } from "../schema/state.ts";
import { frameBases } from "./sprite-banks.ts";

/** The blocks of declared state that belong to no feature, by name, in the order of RAM allocation. */
export const coreState = {
  ...{ game, hero, enemies, weapon, projectile, room, flags },
  ...{ actors, multiplexer, display, input, audio, saveKey },
  ...{ sound, voices },
  ...{ spriteBank, screenGroup, frameBases },
};
