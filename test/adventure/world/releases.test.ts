import { expect, test } from "vitest";
import { loadGame } from "../../../src/adventure/build.ts";
import { recordRelease, verifyReleasedSaves } from "../../../src/adventure/release.ts";
import { createSaveSearchLimitDiagnostic } from "../../../src/adventure/world/releases/diagnostics.ts";
import { createEditedProject, openRepositoryProject } from "../../support/projects.ts";
import { createCorridor, createSaveProject } from "../runtime/save-console.ts";

const createLock = (description) => recordRelease(loadGame(createSaveProject(description))).text;

function listErrors(files) {
  try {
    verifyReleasedSaves(loadGame(files));
    return [];
  } catch (error) {
    if (!error.diagnostics) throw error;
    return error.diagnostics.map(({ code, cause, detail = [], fix }) => [code, cause, ...detail, fix].join("\n"));
  }
}

const checkUpdate = (released, update) =>
  listErrors(createSaveProject({ ...released, ...update, lock: createLock(released) }));
const createPair = (name, keyColumn, lockColumn) => [
  ...[`flag key-${name}`, `flag door-${name}`],
  ...[`item key at ${keyColumn},5 as key-${name}`, `locked at ${lockColumn},5-${lockColumn},5 as door-${name}`],
];
const RELEASE = { lines: createPair("a", 6, 20) };

test("a lock before a released one strands a save that has spent its key, unless the version is raised", () => {
  const lines = [...RELEASE.lines, ...createPair("b", 15, 11)];
  expect(checkUpdate(RELEASE, { lines })).toEqual([
    expect.stringMatching(/^stranded-save.*key-a, door-a\nKeys: 0.*rooms\/world.txt:\d+\): requires a key/s),
  ]);
  expect(checkUpdate(RELEASE, { lines, options: 'saves: { name: "t", version: 2 }' })).toEqual([]);
});

test.each([
  ["no change", []],
  ["a key and a lock after the released ones", createPair("b", 23, 26)],
  ["a key and a lock that an old save can still pass", createPair("b", 9, 14)],
])("%s is accepted", (_, lines) => {
  expect(checkUpdate(RELEASE, { lines: [...lines, ...RELEASE.lines] })).toEqual([]);
});

test("a save that respawns behind a new door is stranded", () => {
  const lines = ["stairs at 10,5 to cellar", createCorridor("area b\nroom cellar at 0,0", "stairs at 20,5 to r")];
  const doors = [
    "flag lever",
    "switch at 5,5 as lever",
    "door at 7,5-7,5 until lever",
    "door at 14,5-14,5 until lever",
  ];
  expect(checkUpdate({ lines }, { lines: [...doors, ...lines] })).toEqual([
    expect.stringMatching(/Respawn point: cellar 1.*flag lever/s),
  ]);
});

test("a flag keeps its number when lines are reordered, and a deleted flag's number is never assigned or accepted", () => {
  const released = { lines: ["flag first", "flag lever", "switch at 9,5 as lever"] };
  const lock = createLock(released);
  const { world } = loadGame(createSaveProject({ lock, lines: ["flag added", "flag first"] }));
  expect(world.flags.map(({ id, name }) => `${id} ${name}`)).toEqual(["0 first", "2 added"]);
  expect(checkUpdate(released, { lines: ["item key at 6,5"] })).toEqual([expect.stringContaining("`flag 2 NAME`")]);
  expect(checkUpdate(released, { lines: ["flag 1 key", "item key at 6,5 as key"] })).toEqual([
    expect.stringContaining("use for the flag lever"),
  ]);
  expect(checkUpdate(released, { lines: ["flag 5 first"] })).toEqual([expect.stringContaining("released saves is 0")]);
  expect(checkUpdate(released, { lines: ["flag 1 renamed", "switch at 9,5 as renamed"] })).toEqual([]);
});

test.each([
  ['saves: { name: "other", state: { purse } }', "saves.name"],
  ['saves: { name: "t", saveKey: 9, state: { purse } }', "saves.saveKey"],
  ['saves: { name: "t", state: { wallet: purse } }', "does not list it"],
  ['saves: { name: "t", state: { purse: ram({ gems: int(0, 5) }) } }', "its range is 0 to 5"],
  ["", "has none"],
])("the option %j would lose released saves", (options, expected) => {
  const released = {
    code: "const purse = ram({ gems: int(0, 9) });",
    options: 'saves: { name: "t", state: { purse } }',
  };
  expect(checkUpdate(released, { options })).toEqual([expect.stringContaining(expected)]);
});

test("an unchanged game is recorded once, and its lock file may have a BOM and CRLF, but not another structure", () => {
  const lock = createLock(RELEASE);
  expect(createLock({ ...RELEASE, lock: `\ufeff${lock.replaceAll("\n", "\r\n")}` })).toBe(lock);
  for (const text of [
    "<<<<<<< HEAD",
    "null",
    lock.replace('"moves"', '"edges"'),
    lock.replace('"format": 1', '"format": 2'),
  ])
    expect(listErrors(createSaveProject({ lock: text }))).toEqual([expect.stringMatching(/^invalid-lock/)]);
});

test("the search limit's diagnostic names the release and the limit", () => {
  expect(createSaveSearchLimitDiagnostic({ file: "a", line: 1, column: 1 }, 2, 10).cause).toMatch(
    /release 2.* 10 states/,
  );
});

test("Mirewood's saves are proved winnable after two items move behind obstacles", () => {
  const files = openRepositoryProject("games/mirewood");
  const game = loadGame(files);
  const lock = JSON.parse(recordRelease(game).text);
  // In the recorded release, two items are at the start, so the current game does not allow each of its steps.
  const { graph } = lock.releases[0].saves;
  for (const action of graph.actions
    .filter(({ keyDelta, setsBits }) => keyDelta === 0 && setsBits.length > 1)
    .slice(-2))
    Object.assign(action, { from: graph.checkpointNodes[0], needs: [] });
  expect(listErrors(createEditedProject({ "toady.lock.json": JSON.stringify(lock) }, files))).toEqual([]);
});
