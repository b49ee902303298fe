/** A game with a merchant, a block puzzle and lava, from its definition to a win. */
import { expect, test } from "vitest";
import { playGame } from "../../../src/adventure/bot/bot.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { buildCartridge, loadGame } from "../../../src/adventure/build.ts";
import * as publicApi from "../../../src/index.ts";
import { createEditedProject } from "../../support/projects.ts";
import { createFlagLines, createRoomText, createTileMap } from "../world/support.ts";

const GAME = `import { ${Object.keys(publicApi)} } from "toady2600";
const coins = defineCounter({ max: 99, icon: "coin" });
const coin = defineItem({ sprite: "coin", kind: "supply", adds: { counter: coins, amount: 1 } });

const merchant = defineObject({
  sprite: "merchant",
  solid: true,
  *onTouch() {
    if (yield* askYesNo("A key, 20 coins?")) yield* buyItem("key", { counter: coins, price: 20, flag: "shop-key" });
    else yield* showMessage("Come back soon.");
  },
});

const lava = defineTerrain({ damage: 1, immuneWith: "boots" });
const fireball = defineProjectile({ speed: 1.5, damage: 1, maxCount: 3 });
const imp = defineEnemy({ sprite: "slime", health: 1, damage: 1, *behave(self) {
  while (true) { yield* wait(60); fireProjectile(self, fireball); yield* wander(self); }
} });

export default defineGame({
  title: "Cinder",
  hero: { speed: 1.25 },
  enemies: { imp },
  items: { key, coin, boots },
  counters: { coins },
  objects: { merchant, block: pushBlock, plate: pressurePlate },
  terrain: { lava },
  *onNewGame() { yield* showMessage("Long ago..."); },
});`;

const SPRITES = ["coin", "merchant", "block", "plate", "boots"].map(
  (name) => `sprite ${name}\n${"######## yellow5\n".repeat(8)}`,
);

/** The coins lie two to a room, in a row of rooms to the west of the shop. */
function createCinder(coinCount) {
  const coinFlags = Array.from({ length: coinCount }, (_, index) => `coin${index}`);
  const mines = Array.from({ length: 10 }, (_, index) =>
    createRoomText(
      `mine${index}`,
      `${index},0`,
      index > 0 ? "we" : "e",
      ...coinFlags.slice(2 * index, 2 * index + 2).map((flag, slot) => `item coin at ${8 + 12 * slot},5 as ${flag}`),
      index === 9 ? "enemies imp" : "",
    ),
  );
  const rooms = [
    createFlagLines("shop-key", "bridge", "boots", "door", ...coinFlags),
    "area cinder",
    ...mines,
    createRoomText("shop", "10,0", "we", "start at 6,5", "object merchant at 16,2", "item boots at 24,8 as boots"),
    `room puzzle at 11,0\n${createTileMap("we", [18, 2, 1, 1, "b"], [24, 2, 1, 1, "t"])}`,
    "object block at b\nobject plate at t as bridge\ndoor at east until bridge\nterrain lava at 8,4-15,6\nlocked at west as door",
    createRoomText("shrine", "12,0", "w", "goal at 20,5"),
  ];
  return createEditedProject({
    "game.ts": GAME,
    "rooms/world.txt": rooms.join("\n"),
    "sprites/cinder.txt": SPRITES.join(""),
  });
}

test("the bot collects 20 coins, buys the key from the merchant, solves the puzzle and wins", () => {
  const cartridge = buildCartridge(createCinder(20));
  const { diagnostics, itemCount } = playGame(createBotGameInfo(cartridge));
  expect([cartridge.assumptions, diagnostics]).toEqual([[], []]);
  expect(itemCount).toBeGreaterThanOrEqual(20);
});

test("with 19 coins, the build fails with the steps that fall short", () => {
  const detail = expect.arrayContaining([
    expect.stringMatching(/take the coin .*leaving 19 coins$/),
    expect.stringMatching(
      /^In shop, buy the key .*\(game\.ts:9\): requires 20 coins, but the hero can be sure of only 19$/,
    ),
  ]);
  expect(() => loadGame(createCinder(19))).toThrow(
    expect.objectContaining({
      diagnostics: expect.arrayContaining([expect.objectContaining({ code: "unreachable", detail })]),
    }),
  );
});
