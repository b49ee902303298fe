import {
  boots,
  chest,
  defineGame,
  defineTerrain,
  heart,
  key,
  patrollingTrap,
  pot,
  pressurePlate,
  pushBlock,
  teleporter,
} from "toady2600";
import { boomerang, dash } from "./actions.ts";
import { coin, coins } from "./coins.ts";
import { greenToady } from "./enemies/green-toady.ts";
import { imp } from "./enemies/imp.ts";
import { slime } from "./enemies/slime.ts";
import { elder, merchant, playOpening } from "./story.ts";

export default defineGame({
  title: "Cold Hearth",
  hero: { speed: 1.25, secondaryAction: dash },
  // The keys are the names that the files in rooms/ use.
  enemies: { slime, "green-toady": greenToady, imp },
  items: { heart, key, coin, boots, boomerang },
  counters: { coins },
  objects: { elder, merchant, chest, pot, teleporter, block: pushBlock, plate: pressurePlate, trap: patrollingTrap },
  terrain: {
    lava: defineTerrain({ damage: 1, immuneWith: "boots" }),
    mud: defineTerrain({ speed: 0.5 }),
    ice: defineTerrain({ ice: true }),
    stream: defineTerrain({ current: "west" }),
  },
  drops: ["coin", "coin", "coin", "coin", "heart", "heart"],
  onNewGame: playOpening,
  ending: "The ember is home. Every hearth is warm again!",
  pause: { map: "explored" },
  saves: { name: "cold-hearth" },
});
