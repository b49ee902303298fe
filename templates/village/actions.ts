import { aim, arm, defineItem, fly, flyToHero, hero, pushHero, type Script, showProp } from "toady2600";

/** The second button starts this. With a one-button joystick, holding fire does. */
export function* dash(): Script {
  hero.rooted = true;
  for (let frames = 8; frames > 0 && pushHero(hero.facing, 3); frames--) yield;
}

export const boomerang = defineItem({
  sprite: "boomerang",
  text: "A boomerang! Hold fire to throw it.",
  props: [],
  *use() {
    aim(0);
    arm(1, 7);
    for (let frames = 16; frames > 0 && fly(3); frames--) yield showProp("boomerang");
    // The timing proof adds up the work between two yields, so the two flights do not share a frame.
    yield showProp("boomerang");
    while (flyToHero(3)) yield showProp("boomerang");
  },
});
