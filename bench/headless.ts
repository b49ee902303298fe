/** Measures headless play in this process, so that start-up and the build are excluded. */
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { linkGame } from "../src/adventure/build.ts";
import { runReplay } from "../src/adventure/debug/run-replay.ts";
import { openProjectDirectory } from "../src/cli/project-files.ts";
import { parseReplay } from "../src/emulator/replay.ts";
import { formatTable } from "./table.ts";

const RUN_COUNT = 5;

export function reportHeadlessPlay(gameDirectory: string): void {
  const game = linkGame(openProjectDirectory(gameDirectory));
  const file = join(gameDirectory, "replays", "win.txt");
  const replay = parseReplay(readFileSync(file, "utf8"), file);
  const frames = replay.at(-1)?.frame ?? 0;
  const durations = Array.from({ length: RUN_COUNT }, () => {
    const startTime = performance.now();
    const [fault] = runReplay(game, replay, { frames }).faults;
    if (fault) throw new Error(`${file} stopped at a fault: ${fault.cause}`);
    return (performance.now() - startTime) / 1000;
  });
  const seconds = durations.toSorted((a, b) => a - b)[RUN_COUNT >> 1];
  console.log(`Headless play, excluding start-up and the build; median of ${RUN_COUNT} runs`);
  console.log(
    formatTable([
      ["", "frames", "seconds", "frames/s"],
      [`${basename(gameDirectory)}/replays/win.txt`, `${frames}`, seconds.toFixed(2), (frames / seconds).toFixed(0)],
    ]),
  );
}
