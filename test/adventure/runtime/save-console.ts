/** Small games with saves, and a player that operates their ROMs. */

import { linkGame } from "../../../src/adventure/build.ts";
import { getEngineModule, getSlots } from "../../../src/adventure/debug/debug-map.ts";
import { CHARACTERS } from "../../../src/adventure/display/index.ts";
import { SaveStatus } from "../../../src/adventure/features/pause/screen.ts";
import { PAGE_LENGTH, SYMBOLS } from "../../../src/adventure/features/saves/password.ts";
import { getSaveTables } from "../../../src/adventure/features/saves/table-types.ts";
import { getSavedFlagIndex } from "../../../src/adventure/runtime/flags.ts";
import { Screen } from "../../../src/adventure/schema/state.ts";
import { findFeatureTables } from "../../../src/adventure/tables/feature.ts";
import { createHeadlessCpu } from "../../../src/emulator/headless.ts";
import { readCell, writeCell } from "../../../src/emulator/machine.ts";
import { createEditedProject } from "../../support/projects.ts";

const WALLS = Array(5).fill("#".repeat(32));

/** Returns a room with a corridor in row 5. */
export const createCorridor = (header, ...lines) =>
  [header, ...WALLS, `#${".".repeat(30)}#`, ...WALLS, ...lines].join("\n");

/** `lines` follow the first room, which has the start in column 2 and the goal in column 29. */
export const createSaveProject = ({ options = 'saves: { name: "t" }', code = "", lines = [], lock = undefined }) =>
  createEditedProject({
    "game.ts": `import { array, defineGame, defineItem, flag, hero, int, key, pool, ram, script, u8 } from "toady2600";
      ${code}
      export default defineGame({ title: "T", enemies: {}, items: { key },
        ${options} });`,
    "rooms/world.txt": createCorridor("area a\nroom r at 0,0", "start at 2,5", "goal at 29,5", ...lines),
    ...(lock && { "toady.lock.json": lock }),
  });

export const linkSaveGame = (description) => linkGame(createSaveProject(description));

/** Powers on, and waits until the title has finished its search of `saveKey`. */
export function powerOn(game, saveKey = undefined, titleFrames = 120, machine = createHeadlessCpu(game, saveKey)) {
  saveKey?.cutPower(Number.POSITIVE_INFINITY);
  const blocks = { ...getEngineModule(game).state, ...game.game.saves?.state, kept: game.game.keepOnNewGame?.[0] };
  const getSlot = (path) => getSlots(game, blocks[path.split(".")[0]])[path.split(".")[1]];
  const read = (path, index = 0) => readCell(machine, getSlot(path), index);
  const write = (path, value, index = 0) => writeCell(machine, getSlot(path), index, value);
  const runFrames = (frameCount, ...keys) => {
    machine.holdKeys(keys);
    for (let frame = 0; frame < frameCount; frame++) machine.runFrame();
  };
  const pressKeys = (...keys) => {
    for (const key of keys) {
      runFrames(1, key);
      runFrames(2);
    }
  };
  const getScreen = () => Object.keys(Screen)[read("game.screen")];
  const waitUntil = (isDone) => {
    for (let frame = 0; !isDone(); frame++, runFrames(1)) if (frame > 2000) throw new Error(`timeout: ${isDone}`);
  };
  const waitForPlay = () => waitUntil(() => getScreen() === "Play");
  const getStatus = () => Object.keys(SaveStatus)[Math.min(read("game.screenCounter"), SaveStatus.Confirm)];
  const { pageCount, layout } = findSaveTables(game) ?? {};
  const readText = (firstCell, length) =>
    Array.from({ length }, (_, index) => CHARACTERS[read("display.cells", firstCell + index)]).join("");
  runFrames(titleFrames);
  return {
    ...{ machine, read, write, runFrames, pressKeys, getScreen, getStatus, waitUntil },
    startGame(...keys) {
      pressKeys(...keys);
      waitForPlay();
      runFrames(1);
      return this;
    },
    listFlags: () =>
      game.world.flags.flatMap(({ id, name }) => {
        const index = getSavedFlagIndex(id);
        return read("flags.cells", index >> 3) & (1 << (index & 7)) ? name : [];
      }),
    setFlags(...names) {
      for (const { id } of game.world.flags.filter(({ name }) => names.includes(name))) {
        const index = getSavedFlagIndex(id);
        write("flags.cells", read("flags.cells", index >> 3) | (1 << (index & 7)), index >> 3);
      }
    },
    /** Requires the pause screen. Returns the status that the save ends with. */
    saveGame() {
      pressKeys("fire");
      waitUntil(() => getStatus() !== "Saving");
      return getStatus();
    },
    /** Requires the pause screen. */
    readPassword() {
      runFrames(2);
      if (pageCount === 1) return readText(0, layout.length + 2);
      const pages = Array.from({ length: pageCount }, () => [readText(1, PAGE_LENGTH), pressKeys("down")][0]);
      return pages.join("").trim();
    },
    /** Requires the title screen. Returns whether the password is accepted. */
    enterPassword(password, submitKey = "fire") {
      pressKeys("down", "down", "fire");
      for (const symbol of password) pressKeys(...Array(SYMBOLS.indexOf(symbol)).fill("up"), "right");
      pressKeys(submitKey);
      if (getScreen() === "Password") return false;
      waitForPlay();
      return true;
    },
  };
}

export const findSaveTables = ({ tables }) => findFeatureTables(tables.usedFeatures, getSaveTables);
