import { expect, test } from "vitest";
import { loadGame } from "../../../src/adventure/build.ts";
import { createEditedProject } from "../../support/projects.ts";
import { createProject, getVerdict } from "../effects/support.ts";
import { BUY_KEY, describeShop } from "../story/support.ts";

const KIT = ["npc", "chest", "pot", "teleporter", "pushBlock", "pressurePlate"]
  .map((name) => `${name}: { ...${name}, sprite: "slime" }`)
  .join(", ");
const TERRAIN = 'terrain: { lava: { damage: 1, immuneWith: "boots" }, pit: { pit: true }, mud: { speed: 0.5 } },';

/** `yard` is divided by a wall with a gap at 20,5, and the goal is beyond it. */
const getObjectVerdict = (home, yard = "", definition = "", extraOptions = "") =>
  getVerdict({
    options: `items: { key, boots, heart }, ${TERRAIN} ${extraOptions} objects: { ${KIT}, thing: { sprite: "slime", ${definition} } },`,
    home: home.replaceAll("; ", "\n"),
    yard: `goal at 26,2\n${yard.replaceAll("; ", "\n")}`,
  });

const DOOR = "door at 20,5 until open";

test.each([
  ["a block puzzle", `object pushBlock at 10,5; object pressurePlate at 15,3 as open`, DOOR, /^proved/],
  ["three blocks", "object pushBlock at 8,3 8,5 8,7; object pressurePlate at 20,2 23,5 20,8 as open", DOOR, /^proved/],
  ["a block in a corner", "object pushBlock at 2,9; object pressurePlate at 15,3 as open", DOOR, /^unsolvable-puzzle/],
  [
    "more plates than blocks",
    "object pushBlock at 8,5; object pressurePlate at 15,3 15,7 as open",
    DOOR,
    /^unsolvable/,
  ],
  [
    "a block with lava behind it",
    "object pushBlock at 10,1; object pressurePlate at 15,1 as open; terrain lava at 8,1",
    DOOR,
    /^unsolvable/,
  ],
  ["a block in a passage", "", "object pushBlock at 20,5", /^proved/],
  [
    "two blocks in a row in a passage",
    "",
    "object pushBlock at 20,5 22,5; terrain pit at 22,4 22,6; object npc at 24,5",
    /^unreachable/,
  ],
  ["an NPC in a passage", "", "object npc at 20,5", /^unreachable/],
  ["an NPC that leaves", "switch at 8,8 as open", "object npc at 20,5 until open", /^proved/],
  ["a pot in a passage", "", "object pot at 20,5", /^proved/],
  ["a key in a chest", "object chest at 8,8 holds key as first", "locked at 20,5 as second", /^proved/],
  ["a key behind its lock", "", "locked at 20,5 as second; object chest at 26,8 holds key as first", /^unreachable/],
  ["lava without boots", "", "terrain lava at 20,5", /^unreachable.*\bboots/],
  ["lava with boots", "item boots at 8,8 as first", "terrain lava at 20,5", /^proved/],
  ["a pit", "item boots at 8,8 as first", "terrain pit at 20,5", /^unreachable/],
  ["mud", "", "terrain mud at 20,5", /^proved/],
  ["lava in an opening", "", "terrain lava at 0,4-1,6", /^unreachable/],
  ["a teleporter past a wall", "object teleporter at 8,8 to yard arrive 26,8", "object npc at 20,5", /^proved/],
  ["a teleporter in a passage", "", "object teleporter at 20,5 to home arrive 8,8", /^object-in-the-way/],
  [
    "a solid object that appears in a passage",
    "switch at 8,8 as open",
    "object npc at 20,5 after open",
    /^object-in-the-way/,
  ],
  ["a solid object on the start", "object npc at 2,1", "", /^obstacle-overlap.*hero arrives/],
  ["a pit in an opening", "", "terrain pit at 0,4", /^obstacle-overlap.*opening/],
  ["a clause that nothing activates", "object thing at 8,8 as open", DOOR, /^never-activated/],
  ["a chest without a flag", "object chest at 8,8 holds key", "", /flag/],
  ["seven objects", "object pot at 4,8 8,8 12,8 16,8 20,8 24,8 28,8", "", /^over-limit/],
  ["an unknown object", "object chets at 8,8", "", /^unknown-name/],
  ["terrain with a name and `needs`", "terrain lava at 8,8 needs boots", "", /^bad-statement/],
])("%s", (_, home, yard, expected) => {
  expect(getObjectVerdict(home, yard)).toMatch(expected);
});

test.each([
  ["terrain lava at 20,5", /^stranded/],
  ["terrain at 20,5 needs boots", /^proved/],
])("with `%s`, the hero can or cannot reach a place that takes the boots to leave", (barrier, expected) => {
  const home = "item boots at 8,8 as first; object npc at 2,7 4,7; terrain at 6,7-7,9 needs boots";
  expect(getObjectVerdict(home, `${barrier}; object teleporter at 26,8 to home arrive 2,9`)).toMatch(expected);
});

test.each([
  ['*onTouch() { setFlag("open"); }', /^proved/],
  ['*onTouch() { if (has("boots")) setFlag("open"); }', /^unreachable.*\bboots/],
  ['*onHit() { setFlag("open"); }', /^proved/],
  ['*onTouch() { if (random() === 3) setFlag("open"); }', /^assumed/],
  ['*onTouch() { if (isObjectActive()) setFlag("open"); else activateObject(); }', /^proved/],
  ['*onTouch() { if (isObjectActive()) setFlag("open"); }', /^unreachable/],
  ['*onTouch() { setFlag("open"); while (true) yield; }', /^assumed.*no other object/],
  ["*behave() { activateObject(); }", /^no-object/],
  ["*behave(self) { self.x = 4; }", /^internal-field/],
  ["solid: true, *behave() {}", /^invalid-option.*`solid`/],
])("an object with %s", (definition, expected) => {
  expect(getObjectVerdict("object thing at 8,8", DOOR, definition)).toMatch(expected);
});

test("an object's script counts only where the hero can touch the object", () => {
  expect(getObjectVerdict("", `${DOOR}; object thing at 26,8`, '*onTouch() { setFlag("open"); }')).toMatch(
    /^unreachable/,
  );
});

test("a room holds at most 11 actors", () => {
  const options =
    'maxEnemies: 8, enemies: { foe: { sprite: "slime", health: 1, damage: 1, summons: "foe", *behave() {} } },';
  expect(getObjectVerdict("", "enemies foe; object pot at 4,8 8,8 12,8", "", options)).toMatch(/^too-many-actors/);
});

test("a moving object's sprite must fit one tile", () => {
  const project = createProject({ options: "objects: { pushBlock },", home: "object pushBlock at 8,8" });
  const sprites = { "sprites/block.txt": "sprite block wide\n######## red4" };
  expect(() => loadGame(createEditedProject(sprites, project))).toThrow(/occupies one tile/);
});

test.each([
  ["object pot at 8,8 holds coin", /^proved/],
  ["object chest at 8,8 holds coin as first", /^unreachable.*only 10/],
  ["object chest at 8,8 holds coin as first\nobject chest at 12,8 holds coin as second", /^proved/],
])("a merchant's key for 20 coins, with `%s`", (source, expected) => {
  const merchant = `merchant: { sprite: "slime", solid: true, *onTouch() { ${BUY_KEY} } }`;
  const shop = describeShop({ options: `objects: { ${KIT}, ${merchant} },` });
  expect(getVerdict({ ...shop, home: `object merchant at 16,3\n${source}` })).toMatch(expected);
});
