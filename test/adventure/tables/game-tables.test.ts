import { globSync } from "node:fs";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import { defineEnemy, defineGame, defineItem, has, playSound, say, setFlag, shoot, summon, wear } from "toady2600";
import { expect, test } from "vitest";
import { linkGame, loadGame } from "../../../src/adventure/build.ts";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { checkGraphics } from "../../../src/adventure/display/check-graphics.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { computeWorldStatistics, state } from "../../../src/adventure/program.ts";
import { getGraphicsData } from "../../../src/adventure/schema/tables.ts";
import { openProjectDirectory } from "../../../src/cli/project-files.ts";
import { getLibraryFileName } from "../../../src/diagnostics/source-location.ts";
import fixtureGame from "../../fixtures/all-features-game/game.ts";
import { FIXTURE_DIRECTORY } from "../runtime/support.ts";

const { enemies, items } = fixtureGame;
const { slime, king } = enemies;
const files = [...readAssetFiles(openProjectDirectory(FIXTURE_DIRECTORY))];
const createCopies = (count: number, value: object) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`more-${index}`, value]));

const createGame = (changes: object, from: string | RegExp = "", to = "") =>
  new NativeGame({ ...fixtureGame, ...changes }, new Map(files.map(([path, text]) => [path, text.replace(from, to)])));

function getErrorText(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    return `${error.code}: ${error.message}: ${error.fix}`;
  }
  return "accepted";
}

test.each([
  ["unknown-name", () => defineEnemy({ ...slime, helth: 2 }), /defineEnemy option named "helth".*mean "health"/],
  ["unknown-name", () => createGame({ enemies: { ...enemies, a: { ...slime, sprite: "slim" } } }), /mean "slime"/],
  ["unknown-name", () => createGame({ drops: ["bow"] }), /no supply in game.ts named "bow".*heart, ammo/],
  ["unknown-name", () => createGame({}, "sprite hero", "sprite wren"), /no sprite in sprites\/ named "hero"/],
  ["unknown-name", () => createGame({}) && wear(null, "snail", "shel"), /mean "shell"/],
  ["unknown-name", () => createGame({}) && playSound("charg"), /mean "charge"/],
  ["unknown-name", () => createGame({}) && has("boot"), /mean "boots"/],
  ["unknown-name", () => createGame({}) && setFlag("ridle"), /mean "riddle"/],
  ["unknown-name", () => createGame({}) && say("solve"), /mean "solved"/],
  ["invalid-option", () => defineEnemy({ ...slime, health: 1.5 }), /`health` is 1.5; expected an integer from 1 to 99/],
  ["invalid-option", () => defineEnemy({ ...slime, behave() {} }), /`behave`.*generator/],
  ["invalid-option", () => defineEnemy(undefined), /defineEnemy: the argument is undefined/],
  ["invalid-option", () => defineItem({ sprite: "key", ammo: 3 }), /unless the item has a `use`/],
  ["invalid-option", () => defineGame({ ...fixtureGame, saves: { name: "a", version: 32 } }), /`version`.*1 to 31/],
  [
    "invalid-option",
    () => defineGame({ ...fixtureGame, pause: false }),
    /`pause` is false; expected true or an object, because `saves` is set/,
  ],
  ["over-limit", () => createGame({ items: { ...items, ...createCopies(3, items.boots) } }), /^accepted/],
  [
    "over-limit",
    () => createGame({ items: { ...items, ...createCopies(4, items.boots) } }),
    /9 equipment items.*limit is 8/,
  ],
  ["over-limit", () => createGame({ items: { ...items, ...createCopies(1, items.bow) } }), /^accepted/],
  [
    "over-limit",
    () => createGame({ items: { ...items, ...createCopies(2, items.bow) } }),
    /4 items with `ammo`.*limit is 3/,
  ],
  [
    "missing-option",
    () => createGame({ enemies: { ...enemies, king: slime, spitter: slime } }) && shoot(null),
    /Add `shot`/,
  ],
  ["missing-option", () => createGame({ enemies: { ...enemies, king: slime } }) && summon(null), /Add `summons`/],
  [
    "spawn-too-large",
    () => createGame({ enemies: { ...enemies, a: { ...slime, summons: "king" } } }),
    /larger enemy "king"/,
  ],
  [
    "spawn-cycle",
    () => createGame({ enemies: { ...enemies, king: { ...king, leaves: ["king"] } } }),
    /"king": `leaves` forms a cycle/,
  ],
  [
    "enemy-too-large",
    () => createGame({}, "sprite slime", `sprite slime\n${"######## red4\n".repeat(17)}sprite unused`),
    /17 rows tall; expected at most 16/,
  ],
  ["hero-too-large", () => createGame({}, "sprite hero", "sprite hero wide"), /not `wide`/],
  [
    "icon-too-large",
    () => createGame({ items: { ...items, boots: { sprite: "king" } } }),
    /item "boots": sprite "king" is \d+ rows tall; a HUD icon/,
  ],
  [
    "too-many-enemies",
    () => createGame({}, "script riddle", `enemies ${"big-slime ".repeat(5)}\nscript riddle`),
    /room "riddle" has 5 enemies, but `maxEnemies` is 4/,
  ],
  ["terrain-shape", () => createGame({}, /(\.{10}~~~)~(~~)/, "$1#$2"), /room "moat": the terrain's/],
  ["missing-glyph", () => createGame({ ending: "100§" }), /no glyph for "§"/],
  [
    "missing-lantern",
    () => createGame({ items: omitKey(items, "lantern") }, "item lantern", "item boots"),
    /"cellar" is dark/,
  ],
])("%s reports its cause and fix (%#)", (code, action, expected) => {
  const errorText = getErrorText(action);
  expect(errorText).toMatch(expected);
  expect(errorText.split(":")[0]).toBeOneOf([code, "accepted"]);
});

function omitKey(record: object, name: string) {
  return Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));
}

function createEditedProject(directory: string, edit: (text: string, path: string) => string) {
  const original = openProjectDirectory(directory);
  return {
    ...original,
    readProjectFile: (path: string) => original.readProjectFile(path) && edit(original.readProjectFile(path), path),
  };
}

test.each([
  ["game.ts", 'sprite: "king"', 'sprite: "kong"', /sprite: "kong"/, "unknown-name"],
  ["game.ts", "health: 6", "health: 600", /health: 600/, "invalid-option"],
  ["rooms/rooms.txt", "This sign", "This §ign", /^sign at n/, "missing-glyph"],
])(
  "an error in %s (%s) is a diagnostic with a code, at its line in the game's files",
  (file, from, to, expected, expectedCode) => {
    const project = createEditedProject(FIXTURE_DIRECTORY, (text) => text.replace(from, to));
    let code: string;
    let source: { file: string; line: number };
    try {
      loadGame(project);
    } catch (error) {
      [{ code, source }] = error.diagnostics;
    }
    expect([code, source.file]).toEqual([expectedCode, file]);
    expect(project.readProjectFile(file).split("\n")[source.line - 1]).toMatch(expected);
  },
);

test("the world statistics count only enemy types that can spawn", () => {
  createGame({});
  expect(computeWorldStatistics()).toMatchObject({ rooms: 11, dungeons: 2, enemyKinds: 7, behaviours: 6, bosses: 1 });
});

test("the starter uses no ROM or RAM for the features that it omits", () => {
  const starter = new URL("../../../templates/starter", import.meta.url);
  const { assembly, code } = linkGame(openProjectDirectory(fileURLToPath(starter))).linked;
  const sources = new Set(assembly.lines.map(({ statement }) => statement.source?.file));
  const isCompiled = (path: string) => sources.has(getLibraryFileName(`adventure/runtime/${path}`));
  const unusedPatterns = [/^items\/equipment/, /^script-api/, /^projectile/];
  const runtimePaths = globSync("**/*.ts", {
    cwd: fileURLToPath(new URL("../../../src/adventure/runtime", import.meta.url)),
  });
  expect(isCompiled("gates.ts")).toBe(true);
  for (const pattern of unusedPatterns) {
    const paths = runtimePaths.map((path) => path.replaceAll(sep, "/")).filter((path) => pattern.test(path));
    expect(paths, `files that match ${pattern}`).not.toEqual([]);
    expect(paths.filter(isCompiled)).toEqual([]);
  }
  const variableNames = code.variables.map(({ name }) => name);
  expect([state.storage, state.projectile, state.hero.ammo]).not.toContain(undefined);
  expect(variableNames).toContain("hero_x");
  expect(variableNames.filter((name) => /^(storage|projectile|hero_ammo)/.test(name))).toEqual([]);
  expect([code.faults, assembly.symbols.has("fault_screen")]).toEqual([[], false]);
});

test.each([7, 8, 13, 14, 15])("the pause screen fits with a map that reaches row %i", (row) => {
  createGame({}, /^(room (cave|den) at \d),0/gm, `$1,${row}`);
  expect(() => checkGraphics(getGraphicsData())).not.toThrow();
  expect(getGraphicsData().maps.some(({ length }) => length === row + 1)).toBe(true);
});
