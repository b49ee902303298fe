import { playGame } from "../../../src/adventure/bot/bot.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { buildCartridge } from "../../../src/adventure/build.ts";
import { createProject, getVerdict } from "../effects/support.ts";

export const COIN_DECLARATIONS = `const coins = defineCounter({ max: 99, icon: "key" });
const coin = defineItem({ sprite: "heart", kind: "supply", adds: { counter: coins, amount: 10 } });`;

/** Returns a room script that runs `body` whenever the hero steps on 10,5. */
export const createTileScript = (body) =>
  `scripts: { *shop() { while (true) { while (!heroAt(10, 5)) yield; ${body} while (heroAt(10, 5)) yield; } } },`;

export const BUY_KEY = `if (yield* askYesNo("A key, 20 coins?")) yield* buyItem("key", { counter: coins, price: 20, flag: "open" });
else yield* showMessage("Come back soon.");`;

export const MENU = `while (true) { const option = yield* askChoice("You have {coins}.", ["Heart", "Key", "Leave"]);
if (option === 0) yield* buyItem("heart", { counter: coins, price: 5 });
else if (option === 1) yield* buyItem("key", { counter: coins, price: 20, flag: "open" }); else break; }`;

export const TWO_COINS = "item coin at 4,8 as first\nitem coin at 20,8 as second";

export const FOE = `enemies: { foe: { sprite: "slime", health: 1, damage: 1, *behave(self) { while (true) yield* wander(self); } } },`;

/** Returns a game whose goal is behind a locked door, and whose room `home` has a shop with the script `body`. */
export const describeShop = ({ body = BUY_KEY, home = "", yard = "", options = "", declarations = "" }) => ({
  declarations: `${COIN_DECLARATIONS} ${declarations}`,
  options: `items: { key, heart, coin, boots }, counters: { coins }, ${createTileScript(body)} ${options}`,
  home: `script shop\n${home}`,
  yard: `locked at 20,5-21,5 as door\ngoal at 26,5\n${yard}\nflag door\nflag third\nflag fourth`,
});

export const getShopVerdict = (description) => getVerdict(describeShop(description));

/** Builds the game, lets the bot play it, and returns the cartridge and the bot's result. */
export function solveGame(description, botOptions = {}) {
  const cartridge = buildCartridge(createProject(description));
  return { cartridge, ...playGame(createBotGameInfo(cartridge), botOptions) };
}
