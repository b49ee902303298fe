import { bombs, boots, defineGame, defineTerrain } from "toady2600";
import { expect, test } from "vitest";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { getWallMask, getWallOffset } from "../../../src/adventure/display/index.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { onOverscan, onVerticalBlank, state } from "../../../src/adventure/program.ts";
import { createProject } from "../effects/support.ts";

const game = defineGame({
  title: "T",
  enemies: {},
  items: { boots, bombs },
  terrain: { lava: defineTerrain({ damage: 1 }), ice: defineTerrain({ ice: true }) },
});

const startRoom = (home) => new NativeGame(game, readAssetFiles(createProject({ home })));

/** Runs one frame, and returns columns 8 to 15 of rows 4 and 5 as the kernel draws them and as collisions see them. */
function sampleFrame() {
  const formatRow = (row) =>
    Array.from({ length: 8 }, (_, index) => 8 + index)
      .map((column) => (state.display.cells[getWallOffset(column) + row] & getWallMask(column) ? "#" : "."))
      .join("");
  onVerticalBlank();
  const drawn = [4, 5].map(formatRow).join(" ");
  onOverscan();
  return { drawn, solid: [4, 5].map(formatRow).join(" ") };
}

test.each([
  ["terrain at 8,4-15,5 needs boots", "##..##.. ..##..##", "######## ########"],
  ["cracked at 8,4-15,5 as open", "#.##.##. ##.##.##", "######## ########"],
  ["terrain lava at 8,4-15,5", "#.#.#.#. .#.#.#.#", "........ ........"],
  ["terrain ice at 8,4-15,5", "#...#... .#...#..", "........ ........"],
])("`%s` is drawn with a pattern that collisions do not see", (statement, drawn, solid) => {
  startRoom(statement);
  expect(sampleFrame()).toEqual({ drawn, solid });
});

test("a cracked wall's pattern disappears with it, and that of another remains", () => {
  const play = startRoom("cracked at 8,4-11,4 as first\ncracked at 8,5-11,5 as second");
  play.setFlag("first");
  play.step(10);
  expect(sampleFrame()).toEqual({ drawn: "........ #.##....", solid: "........ ####...." });
});

test("terrain that fills a room shows each of its rows in turn", () => {
  startRoom("terrain ice at 2,2-29,9");
  const frames = Array.from({ length: 32 }, sampleFrame);
  expect(new Set(frames.map(({ solid }) => solid))).toEqual(new Set(["........ ........"]));
  for (const row of [0, 1]) expect(frames.some(({ drawn }) => drawn.split(" ")[row].includes("#"))).toBe(true);
});
