import {
  ammo,
  attackUpgrade,
  bombs,
  boots,
  bow,
  defenceUpgrade,
  defineGame,
  heart,
  heartUpgrade,
  key,
  sword,
} from "toady2600";
import { enemyDefinitions } from "./enemies/index.ts";
import { horn } from "./items/horn.ts";
import { lantern } from "./items/lantern.ts";
import { runSteppingStones } from "./scripts/stepping-stones.ts";

export default defineGame({
  title: "Mirewood",
  enemies: enemyDefinitions,
  items: {
    ...{ sword, lantern, boots: { ...boots, text: "Boots! Now you can wade. Bars open to the west." }, horn },
    bow: { ...bow, text: "A bow! Hold fire." },
    bombs: { ...bombs, text: "Bombs! Hold fire to light one." },
    ...{ key, heart, ammo },
    "heart-upgrade": heartUpgrade,
    "attack-upgrade": attackUpgrade,
    "defence-upgrade": defenceUpgrade,
  },
  startsWith: ["sword"],
  drops: ["heart", "heart", "ammo"],
  levels: [12, 40, 80, 99, 99, 99, 99, 99],
  scripts: { "stepping-stones": runSteppingStones },
  texts: { stones: "It opens!" },
  ending: "Wren carries the light home, and Mirewood wakes.\nThe end",
  saves: { name: "mirewood", version: 1 },
});
