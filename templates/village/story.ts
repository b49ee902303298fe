import { askYesNo, buyItem, defineObject, hasFlag, type Script, showMessage, walkHeroTo } from "toady2600";
import { coins } from "./coins.ts";

/** A cutscene. Input is locked while `onNewGame` runs. */
export function* playOpening(): Script {
  yield* walkHeroTo(12, 5);
  yield* showMessage("An imp has stolen our ember, Zoë! Bring it back.");
}

export const elder = defineObject({
  sprite: "elder",
  solid: true,
  *onTouch() {
    if (hasFlag("shop-key")) yield* showMessage("The gate is east. Hold fire to dash.");
    else yield* showMessage("Slimes drop coins. You have {coins}.");
  },
});

export const merchant = defineObject({
  sprite: "merchant",
  solid: true,
  *onTouch() {
    if (yield* askYesNo("Gate key for\n10 coins?"))
      yield* buyItem("key", { counter: coins, price: 10, flag: "shop-key" });
  },
});
