/** A game that uses every story feature. Its rooms are in story.test.ts. */
import {
  addToCounter,
  askChoice,
  buyItem,
  defineCounter,
  defineGame,
  defineItem,
  fadeIn,
  fadeOut,
  giveItem,
  hasFlag,
  hasType,
  heart,
  hero,
  heroAt,
  isCleared,
  isInRoom,
  key,
  lockInput,
  say,
  setFlag,
  showMessage,
  spawnEnemy,
  unlockInput,
  walkHeroTo,
  wander,
  warp,
} from "toady2600";

export const coins = defineCounter({ max: 99, icon: "key" });
export const score = defineCounter({ max: 9999, initial: 905 });

export default defineGame({
  title: "Story",
  saves: { name: "story", saveKey: false },
  counters: { coins, score },
  items: { key, heart, coin: defineItem({ sprite: "heart", kind: "supply", adds: { counter: coins, amount: 10 } }) },
  drops: ["coin", "coin", "coin", "coin"],
  texts: { first: "First", second: "Second", third: "Score {score}" },
  enemies: {
    foe: {
      ...{ sprite: "slime", health: 1, damage: 1 },
      *behave(self) {
        while (true) yield* wander(self);
      },
    },
  },
  *onNewGame() {
    yield* showMessage("Long ago");
    yield* fadeOut();
    yield* warp("yard", 4, 2);
    yield* fadeIn();
    yield* showMessage("Health {number}", hero.health);
    yield* warp("home", 2, 1);
    yield* walkHeroTo(4, 3);
  },
  *onRoomEnter() {
    if (isInRoom("vault") && !hasFlag("gift")) yield* giveItem("heart", { flag: "gift" });
  },
  *onDeath() {
    addToCounter(coins, -5);
    yield* showMessage("Coins {coins}");
  },
  onFrame() {
    if (isInRoom("vault")) setFlag("visited");
  },
  onDefeat(enemy) {
    if (hasType(enemy, "foe")) addToCounter(score, 100);
  },
  scripts: {
    *shop() {
      while (true) {
        while (!heroAt(10, 5)) yield;
        const option = yield* askChoice("You have {coins} coins.", ["Heart", "Key", "Talk", "Leave"]);
        if (option === 0) yield* buyItem("heart", { counter: coins, price: 5 });
        else if (option === 1) yield* buyItem("key", { counter: coins, price: 20, flag: "shop-key" });
        else if (option === 2) {
          say("first");
          say("second");
          say("third");
        }
        while (heroAt(10, 5)) yield;
      }
    },
    *ferry() {
      while (!heroAt(26, 5)) yield;
      lockInput();
      yield* fadeOut();
      yield* warp("vault", 4, 4);
    },
    *ambush() {
      lockInput();
      yield* spawnEnemy("foe", 20, 2);
      unlockInput();
      while (!isCleared()) yield;
      setFlag("won-ambush");
    },
  },
});
