import { defineGame, heart, key } from "toady2600";
import { greenToady } from "./enemies/green-toady.ts";
import { slime } from "./enemies/slime.ts";

export default defineGame({
  // The web page's title. The title screen shows it too, unless sprites/title.txt defines a title bitmap.
  title: "Toad Forest",
  // The keys are the names that the files in rooms/ use.
  enemies: { slime, "green-toady": greenToady },
  items: { heart, key },
  drops: ["heart", "heart"],
  ending: "The shrine is yours. Well done!",
});
