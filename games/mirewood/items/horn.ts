import { aim, arm, defineItem, hero, playSound, wait } from "toady2600";

/** Damages enemies within a radius of 14 of the hero, in every direction. */
export const horn = defineItem({
  sprite: "horn",
  text: "A horn! Hold fire.",
  *use() {
    hero.rooted = true;
    playSound("horn");
    aim(0);
    arm(1, 14);
    yield* wait(16);
  },
});
