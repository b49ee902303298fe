import { expect, test } from "vitest";
import { convertPointToTile, rectanglesOverlap } from "../../src/adventure/world/geometry.ts";
import { type Room, readWorld, type World } from "../../src/adventure/world/index.ts";
import type { SourceLocation } from "../../src/diagnostics/source-location.ts";
import { deleteRoomAndExits, paintWalls } from "../../src/web/studio/edit/doorways.ts";
import { createDraftWorld } from "../../src/web/studio/edit/draft-world.ts";
import { convertImageToRows } from "../../src/web/studio/edit/import-image.ts";
import { createRoomIndex, type IndexedRoom, type RoomIndex } from "../../src/web/studio/edit/room-index.ts";
import {
  addRoom,
  deleteRoom,
  moveRoom,
  paintCells,
  renameRoom,
  unshareTileMap,
} from "../../src/web/studio/edit/rooms.ts";
import * as sprites from "../../src/web/studio/edit/sprites.ts";
import {
  addEnemy,
  addPlacement,
  findOccupantSource,
  removeEnemy,
  removeStatement,
  removeStatementByLocation,
} from "../../src/web/studio/edit/statements.ts";
import { EditError, TextEditor } from "../../src/web/studio/edit/text-edits.ts";
import { GAME_SYMBOLS } from "../adventure/world/support.ts";

const WALL = "#".repeat(32);
const FLOOR = `##${".".repeat(28)}##`;
const ROOMS = [
  "\ufeffarea yard // the only one",
  "",
  "room home at 0, 0",
  WALL,
  `  ${FLOOR}  // indented`,
  `##..s.....g${".".repeat(19)}##`,
  ...new Array(7).fill(FLOOR),
  WALL,
  "start at s",
  "// the prize",
  "goal at g",
].join("\r\n");

/** Applies `edits` in order to a file with a BOM, CRLF line endings, comments and no final newline. */
function applyEdits(
  ...edits: ((editor: TextEditor, roomIndex: RoomIndex, rooms: Record<string, IndexedRoom>) => unknown)[]
) {
  let files = new Map([["rooms/yard.txt", ROOMS]]);
  for (const makeEdit of edits) {
    const [editor, roomIndex] = [new TextEditor(files), createRoomIndex(files)];
    makeEdit(editor, roomIndex, Object.fromEntries(roomIndex.rooms.map((room) => [room.name, room])));
    files = new Map([...files, ...editor.changedFiles]);
  }
  const { world, draft, diagnostics } = readWorld(files, GAME_SYMBOLS);
  return { text: files.get("rooms/yard.txt") ?? "", world, draft, errors: diagnostics.map(({ cause }) => cause) };
}

const addEastRoom = (editor: TextEditor, roomIndex: RoomIndex) => addRoom(editor, roomIndex, "yard", 1, 0);

test("painting changes only the painted cells, and preserves markers", () => {
  const cells = [
    { column: 3, row: 1 },
    { column: 4, row: 2 },
  ];
  const { text } = applyEdits((editor, _, { home }) => paintCells(editor, home, cells, "#"));
  expect(text).toBe(ROOMS.replace("  ##..", "  ##.#"));
});

test("a new room is connected to its neighbour, and uses the file's line endings", () => {
  const { text, world, errors } = applyEdits(addEastRoom, (editor, roomIndex) =>
    addRoom(editor, roomIndex, "yard", 1, 1),
  );
  expect(errors).toEqual([]);
  expect(world?.rooms.map(({ exits }) => exits)).toEqual([{ east: 1 }, { west: 0, south: 2 }, { north: 1 }]);
  expect(text).not.toMatch(/[^\r]\n/);
});

test("moving a room onto another swaps them", () => {
  const { text } = applyEdits(addEastRoom, (editor, roomIndex, { home }) => moveRoom(editor, roomIndex, home, 1, 0));
  expect(text.match(/room .*/g)).toEqual(["room home at 1,0", "room yard-1-0 at 0,0"]);
});

test("deleting a room preserves the comments and the other rooms", () => {
  const { text } = applyEdits(addEastRoom, (editor, roomIndex, { home }) => deleteRoom(editor, roomIndex, home));
  expect(text).toMatch(/^\ufeffarea yard \/\/ the only one\r\n\/\/ the prize\r\n\r\nroom yard-1-0/);
});

test("a room with a shared tile map cannot be deleted, and unsharing copies the tile map", () => {
  const addSharingRoom = (editor: TextEditor) => editor.appendLines("rooms/yard.txt", ["room twin at 5,5 like home"]);
  expect(() =>
    applyEdits(addSharingRoom, (editor, roomIndex, { home }) => deleteRoom(editor, roomIndex, home)),
  ).toThrow(EditError);
  const { text } = applyEdits(addSharingRoom, (editor, roomIndex, { twin }) => unshareTileMap(editor, roomIndex, twin));
  expect(text).toContain(["room twin at 5,5", WALL, ...new Array(9).fill(FLOOR), WALL].join("\r\n"));
});

test("adding a key or a locked door declares its flag, and adding stairs adds the return stairs", () => {
  const { world, errors } = applyEdits(
    addEastRoom,
    (editor, roomIndex) => addRoom(editor, roomIndex, "cellar", 0, 0),
    (editor, roomIndex, { home }) =>
      addPlacement(editor, roomIndex, home, { column: 8, row: 8 }, { kind: "item", item: "key", isPersistent: true }),
    (editor, roomIndex, { home }) => addPlacement(editor, roomIndex, home, { column: 30, row: 5 }, { kind: "locked" }),
    (editor, roomIndex, rooms) =>
      addPlacement(editor, roomIndex, rooms.home, { column: 20, row: 8 }, { kind: "stairs", to: rooms["cellar-0-0"] }),
  );
  expect(errors).toEqual([]);
  expect(world?.flags.map(({ name }) => name)).toEqual(["home-key", "home-locked"]);
  expect(world?.rooms.map(({ objects, gates }) => [...objects, ...gates].map(({ kind }) => kind))).toEqual([
    ["stairs"],
    ["goal", "item", "stairs", "locked"],
    ["locked"],
  ]);
});

const listColumnCells = (column: number, ...offsets: number[]) => offsets.map((row) => ({ column, row }));
const addSouthRoom = (editor: TextEditor, roomIndex: RoomIndex) => addRoom(editor, roomIndex, "yard", 0, 1);
const addCellar = (editor: TextEditor, roomIndex: RoomIndex) => addRoom(editor, roomIndex, "cellar", 0, 0);
const addStairs = (editor: TextEditor, roomIndex: RoomIndex, rooms: Record<string, IndexedRoom>) =>
  addPlacement(editor, roomIndex, rooms.home, { column: 20, row: 8 }, { kind: "stairs", to: rooms["cellar-0-0"] });

test("widening or narrowing a doorway also updates the adjacent room", () => {
  const { world, errors } = applyEdits(
    addEastRoom,
    addSouthRoom,
    (editor, roomIndex, { home }) =>
      paintWalls(editor, roomIndex, home, [...listColumnCells(30, 7, 8), ...listColumnCells(31, 7)], "."),
    (editor, roomIndex, { home }) =>
      paintWalls(editor, roomIndex, home, [...listColumnCells(30, 4), ...listColumnCells(13, 10)], "#"),
  );
  expect(errors).toEqual([]);
  const [east, south] = ["yard-1-0", "yard-0-1"].map(
    (name) => world?.layouts[world.rooms.find((room) => room.name === name)?.layout ?? -1].rows,
  );
  expect(east?.slice(3, 9).map((row) => row.slice(0, 2))).toEqual(["##", ".#", "..", "..", "..", "##"]);
  expect(south?.[0]).toBe(`${"#".repeat(14)}.....${"#".repeat(13)}`);
});

test("an adjacent room that an `exit` statement bypasses is not updated", () => {
  const { text } = applyEdits(
    addEastRoom,
    (editor, _, { home }) => editor.insertLinesAfter(home.statements[0].source, ["exit east to elsewhere"]),
    (editor, roomIndex, { home }) => paintWalls(editor, roomIndex, home, listColumnCells(30, 4), "#"),
  );
  expect(text.slice(text.indexOf("room yard-1-0")).match(/^\.\./gm)).toHaveLength(3);
});

test("deleting a room removes the doorways, doors and stairs that led to it", () => {
  const { text, errors } = applyEdits(
    addEastRoom,
    addCellar,
    addStairs,
    (editor, roomIndex, { home }) =>
      addPlacement(editor, roomIndex, home, { column: 30, row: 5 }, { kind: "door", until: "cleared" }),
    (editor, roomIndex, rooms) => deleteRoomAndExits(editor, roomIndex, rooms["yard-1-0"]),
    (editor, roomIndex, rooms) => deleteRoomAndExits(editor, roomIndex, rooms["cellar-0-0"]),
  );
  expect([text.trimEnd(), errors.filter((cause) => !cause.includes("cellar"))]).toEqual([ROOMS, []]);
});

test("the object under the cursor can be removed, and removing stairs removes the return stairs", () => {
  const home = applyEdits(addCellar, addStairs).world?.rooms.find(({ name }) => name === "home") as Room;
  const [stairs, floor] = [21, 22].map((column) => findOccupantSource(home, { column, row: 8, columns: 1, rows: 1 }));
  expect(floor).toBeUndefined();
  const { draft } = applyEdits(addCellar, addStairs, (draft, roomIndex) =>
    removeStatementByLocation(draft, roomIndex, stairs as SourceLocation),
  );
  expect(draft?.rooms.flatMap(({ objects }) => objects.map(({ kind }) => kind))).toEqual(["goal"]);
});

test("two return stairs in one room are at least one tile apart", () => {
  const { world } = applyEdits(addEastRoom, addCellar, addStairs, (editor, roomIndex, rooms) =>
    addPlacement(
      editor,
      roomIndex,
      rooms["yard-1-0"],
      { column: 20, row: 8 },
      { kind: "stairs", to: rooms["cellar-0-0"] },
    ),
  );
  const [first, second] = world?.rooms.find(({ name }) => name === "cellar-0-0")?.objects ?? [];
  expect(rectanglesOverlap(convertPointToTile(first), convertPointToTile(second), 1)).toBe(false);
});

test("renaming a room updates the statements that reference it", () => {
  const { world, errors } = applyEdits(addCellar, addStairs, (editor, roomIndex, { home }) =>
    renameRoom(editor, roomIndex, home, "hall"),
  );
  expect([errors, world?.rooms.map(({ name }) => name).sort()]).toEqual([[], ["cellar-0-0", "hall"]]);
  expect(() =>
    applyEdits(addEastRoom, (editor, roomIndex, { home }) => renameRoom(editor, roomIndex, home, "yard-1-0")),
  ).toThrow(EditError);
});

test("a draft world has the same rooms as the next build", () => {
  const before = applyEdits();
  const after = applyEdits(addEastRoom, (editor, roomIndex, { home }) =>
    addPlacement(editor, roomIndex, home, { column: 30, row: 5 }, { kind: "locked" }),
  );
  const createDraft = (text: string) =>
    createDraftWorld(createRoomIndex(new Map([["rooms/yard.txt", text]])), before.world as World, undefined);
  expect(createDraft(after.text).rooms).toEqual(after.draft?.rooms.map((room) => ({ ...room, spawnMask: 0 })));
  expect(createDraft(after.text).areas[0].spawnPoints).toEqual(before.world?.areas[0].spawnPoints);
  expect(createDraft(`${after.text}\nnonsense`)).toBe(before.world);
});

test("moving the start or removing a line clears its marker", () => {
  const { text, errors } = applyEdits(
    (editor, roomIndex, { home }) => addPlacement(editor, roomIndex, home, { column: 6, row: 6 }, { kind: "start" }),
    (editor, roomIndex, { home }) => removeStatement(editor, roomIndex, home, home.statements[0]),
    (editor, roomIndex, { home }) => addPlacement(editor, roomIndex, home, { column: 9, row: 6 }, { kind: "goal" }),
  );
  expect([errors, /[sg]\.\./.test(text)]).toEqual([[], false]);
  expect(() =>
    applyEdits((editor, roomIndex, { home }) =>
      addPlacement(editor, roomIndex, home, { column: 1, row: 3 }, { kind: "sign" }),
    ),
  ).toThrow("floor");
});

test("a roster accepts up to eight enemies, and an enemy can be removed", () => {
  const createEnemyEdit =
    (enemyType: string) =>
    (editor: TextEditor, _: RoomIndex, { home }: Record<string, IndexedRoom>) =>
      addEnemy(editor, home, enemyType);
  const fourEnemyEdits = ["a", "b", "c", "d"].map(createEnemyEdit);
  expect(
    applyEdits(...fourEnemyEdits, (editor, roomIndex, { home }) => removeEnemy(editor, roomIndex, home, 1)).text,
  ).toBe(`${ROOMS}\r\nenemies a c d`);
  expect(() => applyEdits(...fourEnemyEdits, ...fourEnemyEdits)).not.toThrow();
  expect(() => applyEdits(...fourEnemyEdits, ...fourEnemyEdits, createEnemyEdit("e"))).toThrow("at most 8");
});

const SPRITE = "sprite bat\n#....... .......# red4 // wing\n.#...... ......#.\n..#..... .....#..\n";

function applySpriteEdit(
  makeEdit: (editor: TextEditor, pose: sprites.SourcePose, sprite: sprites.SourceSprite) => void,
) {
  const editor = new TextEditor(new Map([["sprites/bat.txt", SPRITE]]));
  const [sprite] = sprites.parseSourceSprites(editor.files);
  makeEdit(editor, sprite.poses[0], sprite);
  return editor.changedFiles.get("sprites/bat.txt");
}

test("changing a row's colour preserves the colour of the rows that inherited it", () => {
  expect(applySpriteEdit((editor, pose) => sprites.setRowColour(editor, pose, 1, 0xc8))).toBe(
    "sprite bat\n#....... .......# red4 // wing\n.#...... ......#.  green4\n..#..... .....#..  red4\n",
  );
});

test("frames can be removed and copied, and rows can be added", () => {
  expect(applySpriteEdit((editor, pose) => sprites.removeFrame(editor, pose, 0))).toBe(
    "sprite bat\n.......# red4 // wing\n......#.\n.....#..\n",
  );
  expect(applySpriteEdit((editor, pose) => sprites.removeFrame(editor, pose, 1))).toBe(
    "sprite bat\n#....... red4 // wing\n.#......\n..#.....\n",
  );
  expect(applySpriteEdit((editor, pose) => sprites.copyFrame(editor, pose, 1))).toContain(
    "\n.#...... ......#.  ......#.\n",
  );
  expect(applySpriteEdit((editor, _, sprite) => sprites.resizeSprite(editor, sprite, 1))).toBe(
    `${SPRITE}........  ........  red4\n`,
  );
});

const createImage = (width: number, height: number, getPixel: (x: number, y: number) => number[]) => ({
  width,
  height,
  data: Array.from({ length: width * height }, (_, index) => getPixel(index % width, Math.floor(index / width))).flat(),
});

test("an image becomes frames with a colour for each row, or is rejected with the reason", () => {
  const diagonal = createImage(16, 2, (x, y) =>
    x % 8 === y ? [255 - y * 150, 255 - y * 150, 255 - y * 150, 255] : [9, 99, 9, 0],
  );
  expect(convertImageToRows(diagonal, false)).toEqual([
    { frames: ["#.......", "#......."], colour: 0x0e },
    { frames: [".#......", ".#......"], colour: 0x04 },
  ]);
  expect(() =>
    convertImageToRows(
      createImage(9, 8, () => [0, 0, 0, 0]),
      false,
    ),
  ).toThrow("9 × 8");
  expect(() =>
    convertImageToRows(
      createImage(8, 1, (x) => [255, x > 2 ? 255 : 0, 0, 255]),
      false,
    ),
  ).toThrow("pixels 1 and 4");
  expect(() =>
    convertImageToRows(
      createImage(8, 1, () => [0, 0, 0, 255]),
      false,
    ),
  ).toThrow("background");
});

const addAt = (column, row, createPlacement) => (editor, roomIndex, rooms) =>
  addPlacement(editor, roomIndex, rooms.home, { column, row }, createPlacement(rooms));
const removeLastStatement = (editor, roomIndex, { home }) =>
  removeStatement(editor, roomIndex, home, home.statements.at(-1));
const addKey = addAt(20, 2, () => ({ kind: "item", item: "key", isPersistent: true }));

test("removing a key removes its flag, unless another statement references it", () => {
  expect(applyEdits(addKey, removeLastStatement).text.trimEnd()).toBe(ROOMS);
  const referenceFlag = (editor, _, { home }) =>
    editor.insertLinesAfter(home.statements[0].source, ["door at 8,8 until home-key"]);
  expect(applyEdits(addKey, referenceFlag, removeLastStatement).text).toMatch(/^flag .*home-key/m);
});

test("deleting a room removes its flags", () => {
  const deleteHome = (editor, roomIndex, { home }) => deleteRoomAndExits(editor, roomIndex, home);
  expect(applyEdits(addEastRoom, addKey, deleteHome).text).not.toContain("flag");
});

test("removing the second of two staircases removes its own far end", () => {
  const [addFirst, addSecond] = [2, 8].map((row) =>
    addAt(20, row, (rooms) => ({ kind: "stairs", to: rooms["yard-1-0"] })),
  );
  expect(applyEdits(addEastRoom, addFirst, addSecond, removeLastStatement).text.trimEnd()).toBe(
    applyEdits(addEastRoom, addFirst).text,
  );
});

test.each(["at", "like", "to", "arrive", "after"])("a room cannot be renamed to the keyword %s", (name) =>
  expect(() => applyEdits((editor, roomIndex, { home }) => renameRoom(editor, roomIndex, home, name))).toThrow(
    "keyword",
  ),
);
