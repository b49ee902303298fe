import { expect, test } from "vitest";
import { getGateColumns } from "../../../src/adventure/tables/gate-columns.ts";
import { createFlagLines, createTileMap, readValidWorld } from "../world/support.ts";

/** Returns the columns of `gate` in both rooms that it joins. `walls` and `lines` apply to the east room. */
function getColumnsOnBothSides(gate: string, walls: number[][] = [], lines = "") {
  const world = readValidWorld(`${createFlagLines("open", "key")}
    room west at 0,0\n${createTileMap("e")}\nstart at 4,5\nswitch at 8,8 as open\nitem key at 12,8 as key\n${gate}
    room east at 1,0\n${createTileMap("w", ...walls)}\ngoal at 26,2\n${lines}`);
  return ["west", "east"].map((name) => {
    const room = world.rooms.find((candidate) => candidate.name === name);
    return getGateColumns(room.gates[0], room, world);
  });
}

const DOOR = "door at east until open";

test("a door in a side wall has three bars in both rooms", () => {
  expect(getColumnsOnBothSides(DOOR)).toEqual([
    [27, 29, 31],
    [0, 2, 4],
  ]);
});

test.each([
  ["has adjacent walls", [[2, 3, 3]], "", [0, 2, 4]],
  ["would leave no path in front of it", [[6, 4, 1, 3]], "", [0, 2]],
  ["would disconnect the floor above it", [[5, 3]], "", [0, 2]],
  ["would overlap a wall", [[3, 5]], "", [1]],
  ["would overlap a room object", [], "item heart at 3,5", [1]],
])("the columns of a bar group that %s", (_, walls, lines, expected) => {
  expect(getColumnsOnBothSides(DOOR, walls, lines)[1]).toEqual(expected);
});
