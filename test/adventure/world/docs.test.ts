import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HUES } from "../../../src/adventure/world/index.ts";
import { listNotesInTune, VOICES } from "../../../src/assets/pitch.ts";
import { readRooms } from "./support.ts";

const manualText = readFileSync(new URL("../../../docs/formats.md", import.meta.url), "utf8").replaceAll("\r", "");
const getExample = (heading) => manualText.split(`\n## ${heading}\n`)[1].split(/```(?:text)?/)[1];

test("the manual's examples parse with no diagnostic", () => {
  const files = {
    "rooms/a.txt": getExample("Rooms"),
    "sprites/a.txt": getExample("Sprites"),
    "music/a.txt": getExample("Music"),
  };
  const { world, diagnostics, warnings } = readRooms("", files);
  expect([...diagnostics, ...warnings]).toEqual([]);
  expect([world.rooms.length, world.sprites[0].name, world.tunes.length]).toEqual([2, "bat", 1]);
});

test("the manual lists the hues, and the notes that are in tune", () => {
  expect(manualText.replaceAll("\n", " ")).toContain(HUES.join(" "));
  for (const [voice, waveforms] of VOICES) {
    if (waveforms[0].length)
      expect(manualText.replace(/ +/g, " ")).toContain(`| \`${voice}\` | ${listNotesInTune(waveforms).join(" ")} |`);
  }
});
