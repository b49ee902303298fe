/** The built-in equipment. Only the definitions that a game lists in `items` use ROM. */

import { playOptionalSound } from "../../../sound/player.ts";
import { defineItem } from "../../schema/definitions.ts";
import { BLAST_RADIUS } from "../gates.ts";
import { arm, flyForward, placeWeapon, showBlade, showProp } from "../weapon.ts";

export const sword = defineItem({ sprite: "sword", isSword: true, text: "A sword! Press fire to swing it." });

export const bow = defineItem({
  sprite: "bow",
  text: "A bow! Hold fire to loose an arrow.",
  ammo: 20,
  *use() {
    playOptionalSound("arrow");
    placeWeapon(0);
    arm(1, 7);
    yield;
    while (flyForward(4)) {
      showBlade();
      yield;
    }
  },
});

export const bombs = defineItem({
  sprite: "bombs",
  props: ["blast"],
  text: "Bombs! Hold fire to light one. Some walls are weak.",
  ammo: 8,
  *use() {
    placeWeapon(4);
    yield;
    for (let fuseFrames = 40; fuseFrames > 0; fuseFrames--) {
      showProp("bombs");
      yield;
    }
    playOptionalSound("blast");
    arm(3, BLAST_RADIUS);
    for (let blastFrames = 18; blastFrames > 0; blastFrames--) {
      showProp("blast");
      yield;
    }
  },
});

export const lantern = defineItem({ sprite: "lantern", lightsRooms: true, text: "A lantern! It lights dark places." });

/** Lets the hero cross terrain declared with `terrain ... needs boots`. */
export const boots = defineItem({ sprite: "boots", text: "Boots! Now you can wade." });
