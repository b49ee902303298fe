import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { expect, test } from "vitest";
import { GLYPHS } from "../../src/adventure/display/font.ts";
import { readWorld } from "../../src/adventure/world/index.ts";
import { getRoomOrigin } from "../../src/cli/area-map.ts";
import { SCALE } from "../../src/cli/canvas.ts";
import { readGameFiles } from "../adventure/world/support.ts";
import { copyStarter, runCli } from "../support/browser.ts";
import { withTemporaryDirectory } from "../support/tools.ts";

const { world } = readWorld(readGameFiles("templates/starter"));

/** Loads the maps in `directory`. Returns a function that reads the colour byte at `x`, `y` in `room`. */
function createColourReader(directory: string) {
  const images = world.areas.map(({ name }) => decode(readFileSync(join(directory, `${name}.png`))));
  return (room, x, y) => {
    const { data, width } = images[room.area];
    const origin = getRoomOrigin(room.column, room.row);
    return 2 * data[(origin.y + y) * SCALE * width + (origin.x + x) * SCALE];
  };
}

test("writes one PNG for each area, with each wall at its position and in its row's colour", () =>
  withTemporaryDirectory((directory) => {
    expect(runCli(["map", copyStarter(directory)])).toMatchObject({ status: 0, stderr: "" });
    const outputDirectory = join(directory, "build", "map");
    expect(readdirSync(outputDirectory)).toEqual(world.areas.map(({ name }) => `${name}.png`).sort());
    const readColour = createColourReader(outputDirectory);
    for (const room of world.rooms) {
      const drawnRows = room.colours.map((colour, row) =>
        Array.from({ length: 32 }, (_, column) => (readColour(room, 4 * column, 8 * row) === colour ? "#" : ".")).join(
          "",
        ),
      );
      if (room.gates.length === 0) expect(drawnRows, room.name).toEqual(world.layouts[room.layout].rows);
    }
  }));

test("--spawns marks the safe points in green and the others in red", () =>
  withTemporaryDirectory((directory) => {
    const outputDirectory = join(directory, "out");
    expect(runCli(["map", copyStarter(directory), "--spawns", "-o", outputDirectory]).status).toBe(0);
    const readColour = createColourReader(outputDirectory);
    for (const room of world.rooms) {
      const points = world.areas[room.area].spawnPoints;
      const hues = points.map(({ x, y }) => readColour(room, x, y) >> 4);
      expect(hues, room.name).toEqual(points.map((_, index) => ((room.spawnMask >> index) & 1 ? 0xc : 0x4)));
    }
  }));

test("spawn points are numbered from 1, as in the studio and in diagnostics", () =>
  withTemporaryDirectory((directory) => {
    expect(runCli(["map", copyStarter(directory), "--spawns", "-o", directory]).status).toBe(0);
    const readColour = createColourReader(directory);
    const [room] = world.rooms;
    const drawnGlyphs = world.areas[room.area].spawnPoints.map(({ x, y }) => {
      const isForeground = (dx: number, dy: number) =>
        readColour(room, x + 2 + dx, y + 1 + dy) !== readColour(room, x, y);
      return [0, 1, 2, 3, 4].map(
        (dy) => 4 * Number(isForeground(0, dy)) + 2 * Number(isForeground(1, dy)) + Number(isForeground(2, dy)),
      );
    });
    expect(drawnGlyphs).toEqual(GLYPHS.slice(1, 9).map((rows) => rows.map((bits) => bits >> 1)));
  }));

test("an error in a room file is reported at its line, and nothing is written", () =>
  withTemporaryDirectory((directory) => {
    writeFileSync(join(copyStarter(directory), "rooms", "more.txt"), "rooom\n");
    expect(runCli(["map", directory])).toMatchObject({ status: 1, stderr: expect.stringContaining("more.txt:1") });
    expect(existsSync(join(directory, "build", "map"))).toBe(false);
  }));
