/** Regenerates the committed replays with the bot. Any change to gameplay desynchronises them. */

import { linkGame } from "../src/adventure/build.ts";
import { writeSolution } from "../src/cli/commands/solve.ts";
import { formatError } from "../src/cli/format-error.ts";
import { openProjectDirectory } from "../src/cli/project-files.ts";

const REPLAYS = { "templates/starter": ["win"], "templates/village": ["win"], "games/mirewood": ["win", "tour"] };

for (const [root, names] of Object.entries(REPLAYS)) {
  try {
    const game = linkGame(openProjectDirectory(root));
    for (const name of names) writeSolution(root, game, `${root}/replays/${name}.txt`, name === "tour");
  } catch (error) {
    console.error(formatError(error, root));
    process.exitCode = 1;
  }
}
