/** A game pays no ROM, RAM or cycles for a feature that it does not use. */
import { readdirSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { type LinkedGame, linkGame, loadGame } from "../../../src/adventure/build.ts";
import { createAdventureProgram } from "../../../src/adventure/engine.ts";
import { FEATURES } from "../../../src/adventure/features/index.ts";
import { listValues } from "../../../src/compiler/ir/graph.ts";
import { getFields } from "../../../src/lang/index.ts";
import { lowerProgram } from "../../../src/toolchain/compile.ts";
import { createEditedProject, generateRoomGrid, openCachedStarter } from "../../support/projects.ts";

const MINIMAL_PROJECT = createEditedProject(
  {
    "game.ts": `import { defineGame } from "toady2600";
      import { slime } from "./enemies/slime.ts";
      export default defineGame({ title: "Minimal", enemies: { slime }, pause: false });`,
    "music/tunes.txt": "",
    "rooms/world.txt": generateRoomGrid(2, ["slime"], 1),
  },
  openCachedStarter(),
);

const getFeatureName = (file = "") => /adventure\/features\/([^/]+)\//.exec(file)?.[1];
const listUsedNames = ({ tables }) => tables.usedFeatures.features.map(({ name }) => name);

/** Returns the features whose source contributes an operation to the lowered program. */
function listLoweredFeatures(game) {
  const functions = new Set(lowerProgram(game.loader, createAdventureProgram(game, {})).entries);
  const names = new Set();
  for (const func of functions)
    for (const value of listValues(func)) {
      names.add(getFeatureName(value.source?.file));
      if (value.op === "call" && !value.callee.external) functions.add(value.callee);
    }
  return [...names].filter(Boolean);
}

let minimalGame: LinkedGame;
beforeAll(() => {
  minimalGame = linkGame(MINIMAL_PROJECT);
});

const DIRECTORY_NAMES = readdirSync(new URL("../../../src/adventure/features", import.meta.url), {
  withFileTypes: true,
})
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

test("each feature has the name of its directory", () => {
  expect(DIRECTORY_NAMES).toEqual(expect.arrayContaining(FEATURES.map(({ name }) => name)));
});

test.each(DIRECTORY_NAMES)("a minimal game has code and variables of %s only if that is the goal", (name) => {
  const state = FEATURES.find((feature) => feature.name === name)?.state ?? {};
  const { linked, engine } = minimalGame;
  const hasCode = linked.assembly.lines.some(({ statement }) => getFeatureName(statement.source?.file) === name);
  expect([listUsedNames(minimalGame).includes(name), hasCode]).toEqual([name === "goal", name === "goal"]);
  const fields = Object.keys(state).flatMap((blockName) => getFields(engine.state[blockName]));
  expect(linked.code.variables.filter(({ field }) => fields.includes(field))).toEqual([]);
});

test("a hook without a handler compiles to no code", () => {
  const files = minimalGame.linked.assembly.lines.map(({ statement }) => statement.source?.file);
  expect(files.filter((file) => /runtime\/features\.ts/.test(file))).toEqual([]);
  expect(
    [...minimalGame.linked.assembly.symbols.keys()].filter((name) =>
      /ignoreEvent|returnFalse|dispatchEvent|Handler/.test(name),
    ),
  ).toEqual([]);
});

test("a minimal game allocates no shared state that only features change, and two actor slots", () => {
  const { variables } = minimalGame.linked.code;
  const featureFields =
    /^(hero_(keys|level|experience|attack|defence|item|ammo)|room_(script|closedGates|shooter)|projectile_|voices_|sound_tune|game_checkpoint)/;
  expect(variables.filter(({ name, width }) => featureFields.test(name) && width > 0).map(({ name }) => name)).toEqual(
    [],
  );
  expect(variables.find(({ name }) => name === "actors_frame").length).toBe(2);
});

test("the starter's lowered program has code only from the features that it uses", () => {
  const game = loadGame(openCachedStarter());
  const loweredNames = listLoweredFeatures(game);
  expect(loweredNames).toEqual(expect.arrayContaining(["pause", "locks", "drops"]));
  expect(loweredNames.filter((name) => !listUsedNames(game).includes(name))).toEqual([]);
});
