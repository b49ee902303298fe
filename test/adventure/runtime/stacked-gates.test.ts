import { describe, expect, test } from "vitest";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { openProjectDirectory } from "../../../src/cli/project-files.ts";
import fixtureGame from "../../fixtures/all-features-game/game.ts";
import { createFlagLines, createRoomText } from "../world/support.ts";
import { FIXTURE_DIRECTORY } from "./support.ts";

const APPROACHES = { east: ["right", { x: 100, y: 40 }], north: ["up", { x: 60, y: 24 }] };

function createArena(...gates: string[]) {
  const rooms = [
    createFlagLines("open", "key", "bombs"),
    "area field",
    createRoomText("arena", "0,1", "ne", "start at 4,8", "enemies post", "door at all until cleared", ...gates),
    "item key at 8,8 as key\nitem bombs at 12,8 as bombs",
    gates.some((gate) => gate.includes("until open")) ? "switch at 16,8 as open" : "",
    createRoomText("above", "0,0", "s", "goal at 4,4"),
    createRoomText("beside", "1,1", "w"),
  ];
  return new NativeGame(
    fixtureGame,
    new Map([...readAssetFiles(openProjectDirectory(FIXTURE_DIRECTORY)), ["rooms/rooms.txt", rooms.join("\n")]]),
  );
}

describe.each(["east", "north"])("in a doorway to the %s", (side) => {
  test.each([`locked at ${side} as open`, `cracked at ${side} as open`, `door at ${side} until open`])(
    "`%s` stacked with a door lets the hero pass only when both are open",
    (gate) => {
      const canPass = ([isCleared, isOpened]) => {
        const [key, position] = APPROACHES[side];
        const play = createArena(gate);
        if (isOpened) play.setFlag("open");
        play.goTo("arena", position);
        if (isCleared) play.removeEnemies();
        play.step(20);
        play.hold(key);
        play.step(40);
        return play.room !== "arena";
      };
      const states = [false, true].flatMap((isCleared) => [false, true].map((isOpened) => [isCleared, isOpened]));
      expect(states.map(canPass)).toEqual([false, false, false, true]);
    },
  );
});

test.each(["cracked at 14,0-15,0 as open", "terrain at 4,2-9,2 needs bombs\nterrain at 8,2-13,2 needs bombs"])(
  "gates that overlap partially are rejected: %j",
  (gates) => {
    expect(() => createArena(gates)).toThrow(/room "arena": this gate overlaps another/);
  },
);
