/** Rooms and sprites for the tests of the HUD, the pause screen and the ending. */
import { createEditedProject } from "../../support/projects.ts";
import { createTileMap } from "../world/support.ts";

const STEPS = { n: [0, -1], e: [1, 0], s: [0, 1], w: [-1, 0] };
const OPPOSITES = { n: "s", e: "w", s: "n", w: "e" };

/** Returns an area whose rooms are connected along `route`, a string of compass directions from `start`. */
export function createArea(name, start, route, linesByStep = {}) {
  const rooms = new Map();
  let [column, row] = start;
  const getRoom = () => rooms.getOrInsert(`${column},${row}`, { sides: "", lines: [] });
  getRoom().lines.push(...(linesByStep[0] ?? []));
  for (const [index, side] of [...route].entries()) {
    getRoom().sides += side;
    [column, row] = [column + STEPS[side][0], row + STEPS[side][1]];
    getRoom().sides += OPPOSITES[side];
    getRoom().lines.push(...(linesByStep[index + 1] ?? []));
  }
  const texts = [...rooms].map(([position, { sides, lines }]) =>
    [`room ${name}-${position.replace(",", "-")} at ${position}`, createTileMap(sides), ...lines].join("\n"),
  );
  return [`area ${name}`, ...texts, ""].join("\n");
}

const SPRITES = `sprite coin
..####.. yellow6
.##..##.
##.##.##
##.##.##
##.##.##
##.##.##
.##..##.
..####..

picture sunset
${["#".repeat(8), "#".repeat(16), "#".repeat(20)].map((sun) => `${sun.padStart(24 + sun.length / 2, ".").padEnd(48, ".")} orange5`).join("\n")}
${"#".repeat(48)} blue3`;

const TWO_ROOMS = createArea("vale", [0, 0], "e", { 0: ["start at 15,5"], 1: ["goal at 15,5"] });

export const createScreensProject = (rooms = TWO_ROOMS) =>
  createEditedProject({ "rooms/world.txt": rooms, "sprites/extra.txt": SPRITES });
