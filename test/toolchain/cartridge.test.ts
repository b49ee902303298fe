import { describe, expect, test } from "vitest";
import { buildCartridge, loadGame } from "../../src/adventure/build.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { createEditedProject, generateRoomGrid } from "../support/projects.ts";
import { testWith } from "../support/tools.ts";

const starter = buildCartridge(createEditedProject());

function getDiagnostics(edits, build = buildCartridge) {
  try {
    build(createEditedProject(edits));
  } catch (error) {
    if (error.diagnostics) return error.diagnostics;
    throw error;
  }
  throw new Error("the build succeeded; expected a diagnostic");
}

/** Returns an edit that replaces the starter's slime. `behave` starts on line 4. */
const createSlimeEdit = (behave, topLevelCode = "") => ({
  "enemies/slime.ts": `import { array, defineEnemy, pool, ram, step, u8, wander } from "toady2600";
    ${topLevelCode}
    export const slime = defineEnemy({ sprite: "slime", health: 1, damage: 1,
      *behave(self) { ${behave} } });`,
});

testWith("dasm", "dasm rebuilds game.asm to the same bytes", () => {
  expect(assembleWithDasm(starter.formatTextFiles().asm).bytes).toEqual(starter.bin);
});

test("the order of the files, CRLF, a BOM and trailing spaces change no output but the quoted lines", () => {
  const files = createEditedProject();
  const addWindowsFormatting = (text) => text && `\uFEFF${text.replaceAll("\n", "  \r\n").trimEnd()}`;
  const rebuilt = buildCartridge({
    ...files,
    paths: files.paths.toReversed(),
    readProjectFile: (path) => addWindowsFormatting(files.readProjectFile(path)),
  });
  expect(rebuilt.bin).toEqual(starter.bin);
  expect(rebuilt.formatTextFiles()).toEqual(starter.formatTextFiles());
  expect(rebuilt.report).toEqual(starter.report);
});

test("the report counts the game, and every byte of the ROM", () => {
  const { world, rom, time, spawns } = starter.report;
  expect(world).toMatchObject({ rooms: starter.world.rooms.length, enemyKinds: 2, behaviours: 2, bosses: 0 });
  expect(
    Object.keys(spawns[0].masks)
      .map((name) => `room ${name}`)
      .filter((name) => !time.scenarios[name]),
  ).toEqual([]);
  expect(rom.size).toBe(32768);
  expect(rom.used).toBe(starter.linked.assembly.lines.reduce((sum, { size }) => sum + size, 0));
  expect(starter.formatTextFiles().lst).toMatch(/enemies\/green-toady\.ts:\d+ +while \(step/);
});

test("a remaining range check is reported at the author's line, unless `checked` is false", () => {
  const files = createEditedProject(createSlimeEdit("while (true) { self.health += 1; yield; }"));
  const check = { kind: "store", source: expect.objectContaining({ file: "enemies/slime.ts", line: 4 }) };
  expect(buildCartridge(files).report.checks).toContainEqual(expect.objectContaining(check));
  expect(buildCartridge(files, { checked: false }).report.checks).toEqual([]);
});

describe("a game is rejected", () => {
  test("when a room can overrun, with the author's function first", () => {
    const [diagnostic] = getDiagnostics(
      createSlimeEdit("while (true) { for (let i = 0; i < 12; i++) step(self, 1); yield; }"),
    );
    expect(diagnostic).toMatchObject({ code: "overrun", source: { file: "rooms/world.txt" } });
    expect(diagnostic.cause).toMatch(/^room \w+: worst-case .+ time is \d+ cycles; the budget is \d+ \(\d+ over\)$/);
    expect(diagnostic.detail[1]).toMatch(/slime_behave \(enemies\/slime\.ts:4\)/);
  });

  test("when a script's loop lacks its yield", () => {
    expect(getDiagnostics(createSlimeEdit("while (true) {\nwhile (step(self, 2)) {}\nyield; }"))).toMatchObject([
      { source: { file: "enemies/slime.ts", line: 5 }, fix: expect.stringContaining("yield") },
    ]);
  });

  test("when it needs one byte more RAM than the cartridge has", () => {
    const createArrayEdit = (length) =>
      createSlimeEdit(
        `while (true) { bag.items[Math.min(self.x, ${length - 1})]++; yield; }`,
        `const bag = ram({ items: array(${length}, u8) });`,
      );
    const [first] = getDiagnostics(createArrayEdit(120));
    const maxLength = 120 - Number(/(\d+) bytes/.exec(first.cause)[1]);
    expect(first.detail[1]).toMatch(/120 +bag_items/);
    expect(buildCartridge(createEditedProject(createArrayEdit(maxLength))).report.ram).toMatchObject({
      used: 256,
      size: 256,
    });
    expect(getDiagnostics(createArrayEdit(maxLength + 1))).toMatchObject([
      { code: "ram-full", cause: expect.stringMatching(/by 1 byte$/) },
    ]);
  });

  test("with the errors in its code and in its rooms in one build", () => {
    const diagnostics = getDiagnostics(
      { "game.ts": "export default 3;", "rooms/world.txt": (text) => text.replace("####......##", "##") },
      loadGame,
    );
    expect(diagnostics.map(({ source }) => source.file)).toEqual(["game.ts", "rooms/world.txt"]);
    expect(diagnostics[0].code).toBe("no-game");
  });

  test("when a product can exceed JavaScript's safe integer range", () => {
    const power = Array.from({ length: 9 }, () => "self.x").join(" * ");
    expect(getDiagnostics(createSlimeEdit(`while (true) { self.facing = (${power}) % 3; yield; }`))).toMatchObject([
      { code: "number-too-large" },
    ]);
  });
});

test("the largest game whose room indexes have one byte builds at 32K", () => {
  const edit = { "rooms/world.txt": generateRoomGrid(256, ["slime", "green-toady"], 2) };
  expect(buildCartridge(createEditedProject(edit)).report).toMatchObject({ scheme: "F4SC", world: { rooms: 256 } });
});
