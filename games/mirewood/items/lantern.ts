import { aim, arm, defineItem, playSound, showProp } from "toady2600";

/** Lights dark rooms and makes the mist terrain passable. `use` creates a flame 12 in front of the hero. */
export const lantern = defineItem({
  sprite: "lantern",
  props: ["goal"],
  text: "A lantern! Hold fire to burn. Select changes items.",
  *use() {
    playSound("flame");
    aim(12);
    arm(2, 9);
    for (let frames = 18; frames > 0; frames--) {
      yield;
      showProp("goal");
    }
  },
});
