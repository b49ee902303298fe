/** Random play of Mirewood, from every room and save on its tour. */
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { createBotGameInfo } from "../src/adventure/bot/game-info.ts";
import { runSoakTest } from "../src/adventure/bot/soak.ts";
import { linkGame } from "../src/adventure/build.ts";
import { openProjectDirectory } from "../src/cli/project-files.ts";
import { parseReplay } from "../src/emulator/replay.ts";

const TOUR = "games/mirewood/replays/tour.txt";

const { values } = parseArgs({
  options: { frames: { type: "string", default: "1000000" }, seed: { type: "string", default: "1" } },
});
const brief = createBotGameInfo(linkGame(openProjectDirectory("games/mirewood")));
const tour = parseReplay(readFileSync(TOUR, "utf8"), TOUR);
const { frames, startStateCount, roomCount, findings } = runSoakTest(
  brief,
  tour,
  Number(values.frames),
  Number(values.seed),
);
console.log(`${frames} frames from ${startStateCount} starts, in ${roomCount} of ${brief.world.rooms.length} rooms.`);
console.log(findings.join("\n") || "No range fault, hang or wall overlap.");
const hasVisitedAllRooms = roomCount === brief.world.rooms.length;
if (!hasVisitedAllRooms) console.log("Some rooms were missed. If the tour replay is outdated, run `npm run replays`.");
process.exitCode = findings.length === 0 && hasVisitedAllRooms ? 0 : 1;
