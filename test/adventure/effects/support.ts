import { loadGame } from "../../../src/adventure/build.ts";
import * as publicApi from "../../../src/index.ts";
import { createEditedProject } from "../../support/projects.ts";
import { createFlagLines, createRoomText, createTileMap } from "../world/support.ts";

const SPRITES = ["bombs", "blast", "bow", "boots", "lantern"].map((name) => `sprite ${name}\n######## red4\n`);

/**
 * Returns a game of the rooms `home` and, to its east, `yard`. `options` is the text of `defineGame`'s options. The
 * lines of `yard` include the goal, and a wall with a gap at 20,5 divides that room.
 */
export function createProject({ options = "", declarations = "", home = "", yard = "goal at 8,2" }) {
  const game = `import { ${Object.keys(publicApi)} } from "toady2600"; ${declarations}
export default defineGame({ title: "T", enemies: {},
${options}
});`;
  const rooms = [
    createFlagLines("open", "first", "second"),
    "area a",
    createRoomText("home", "0,0", "e", "start at 2,1", home),
    `room yard at 1,0\n${createTileMap("w", [20, 1, 2, 4], [20, 6, 2, 4])}\n${yard}`,
  ];
  const edits = { "game.ts": game, "rooms/world.txt": rooms.join("\n"), "sprites/items.txt": SPRITES.join("") };
  return createEditedProject(edits);
}

/** Returns `proved`, the assumptions of the proof, or the errors. */
export function getVerdict(description) {
  try {
    const { assumptions } = loadGame(createProject(description));
    return (
      assumptions.map(({ claim, source }) => `assumed ${source.file}:${source.line}: ${claim}`).join("\n") || "proved"
    );
  } catch (error) {
    if (!error.diagnostics) throw error;
    return error.diagnostics
      .map(({ code, source, cause, detail = [] }) => `${code} ${source.file}:${source.line}: ${cause} ${detail}`)
      .join("\n");
  }
}

export const defineTestEnemy = (body, options = "") =>
  `enemies: { foe: { sprite: "slime", health: 3, damage: 0, ${options} *behave(self) { ${body} } } },`;

export const defineTestScript = (body) => `scripts: { *riddle() { ${body} } },`;
