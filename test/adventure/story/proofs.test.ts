import { expect, test } from "vitest";
import { getVerdict } from "../effects/support.ts";
import { BUY_KEY, createTileScript, FOE, getShopVerdict, MENU, TWO_COINS } from "./support.ts";

const ONE_COIN = "item coin at 4,8 as first";
const DROPS = { home: "enemies foe", options: `drops: ["coin"], ${FOE}` };

test.each([
  ["enough coins", { home: TWO_COINS }, /^proved$/],
  [
    "too few coins",
    { home: ONE_COIN },
    /^unreachable .* 1\. In home, take the coin .*leaving 10 coins,In home, buy the key .*: requires 20 coins, but the hero can be sure of only 10/,
  ],
  ["a coin that respawns", { home: "item coin at 4,8" }, /^proved$/],
  ["drops that cannot be repeated", { ...DROPS, home: "enemies foe as first" }, /sure of only 0/],
  [
    "a purchase that wastes the key's price",
    { home: TWO_COINS, body: MENU },
    /^stranded .*buy the heart .*leaving 5 coins/,
  ],
  ["that purchase, with drops", { ...DROPS, body: MENU }, /^proved$/],
  [
    "a payment and a reward around a message",
    {
      home: TWO_COINS,
      body: `if (!hasFlag("open") && coins.value > 19) { addToCounter(coins, -20); yield* showMessage("Thanks"); yield* giveItem("key", { flag: "open" }); }`,
    },
    /^proved$/,
  ],
  [
    "a loss at each death",
    { home: TWO_COINS, options: "*onDeath() { addToCounter(coins, -1); }," },
    /^stranded .* die /,
  ],
  ["coins from onNewGame", { options: "*onNewGame() { addToCounter(coins, 20); }," }, /^proved$/],
  ["a direct write", { body: "coins.value = 3;" }, /^internal-field .*counter\.value/],
  [
    "a gift's flag without the gift",
    { body: `setFlag("open"); yield; ${BUY_KEY}` },
    /^misplaced-effect .*without giving the key/,
  ],
  ["a pickup's flag on a gift", { home: ONE_COIN, body: `yield* giveItem("key", { flag: "first" });` }, /^shared-flag/],
  ["a permanent gift without a flag", { body: `yield* giveItem("boots");` }, /^missing-flag game\.ts/],
  [
    "an unlisted counter",
    { declarations: "const gems = defineCounter({ max: 3 });", body: "addToCounter(gems, 1);" },
    /^unlisted-counter/,
  ],
  ["an unknown placeholder", { body: `yield* showMessage("{coin}");` }, /^unknown-name game\.ts:4/],
])("a shop with %s", (_, description, expected) => expect(getShopVerdict(description)).toMatch(expected));

const createDoorGame = (options, home = "") => ({
  options,
  home,
  yard: "door at 20,5-21,5 until open\ngoal at 26,5",
});

test.each([
  ["input left locked", createTileScript(`lockInput(); setFlag("open"); return;`), /^endless-cutscene/],
  ["a walk without a lock", createTileScript(`yield* walkHeroTo(4, 4); setFlag("open");`), /^unlocked-walk/],
  ["a text in every frame", `texts: { a: "A" }, onFrame() { say("a"); }, ${createTileScript("")}`, /^endless-message/],
  ["a warp into a wall", createTileScript(`yield* warp("yard", 20, 2);`), /^invalid-option .*\[20, 2\]/],
  ["a warp past the door", createTileScript(`yield* warp("yard", 24, 2);`), /^proved$/],
  ["a spawn in a wall", FOE + createTileScript(`yield* spawnEnemy("foe", 0, 0); setFlag("open");`), /^blocked-spawn/],
  [
    "a spawned enemy that cannot be defeated",
    FOE.replace("while", "self.invulnerable = true; while") +
      createTileScript(`yield* spawnEnemy("foe", 20, 2); while (!isCleared()) yield; setFlag("open");`),
    /^undefeatable-enemy/,
  ],
  [
    "a prologue that ends elsewhere",
    `*onNewGame() { yield* warp("yard", 24, 2); }, ${createTileScript("")}`,
    /^misplaced-effect .*end away from the start/,
  ],
])("a cutscene with %s", (_, options, expected) =>
  expect(getVerdict(createDoorGame(options, "script shop"))).toMatch(expected),
);
