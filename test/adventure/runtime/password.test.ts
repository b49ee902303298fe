import { expect, test } from "vitest";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { CHARACTERS } from "../../../src/adventure/display/index.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { setSaveTag, writeSaveBit } from "../../../src/adventure/features/saves/bits.ts";
import { packFields } from "../../../src/adventure/features/saves/fields.ts";
import {
  appendCheckSymbols,
  drawPassword,
  SYMBOLS,
  verifyPassword,
  writePasswordSymbol,
} from "../../../src/adventure/features/saves/password.ts";
import { getSaveTables } from "../../../src/adventure/features/saves/table-types.ts";
import { Screen, state } from "../../../src/adventure/program.ts";
import { getSavedFlagIndex, isFlagSet } from "../../../src/adventure/runtime/flags.ts";
import { resetProgress, restoreProgress } from "../../../src/adventure/runtime/progress.ts";
import { getItemTables, getWorld } from "../../../src/adventure/schema/tables.ts";
import { openProjectDirectory } from "../../../src/cli/project-files.ts";
import { RandomBytes } from "../../../src/emulator/random.ts";
import fixtureGame from "../../fixtures/all-features-game/game.ts";
import { enterPassword, FIXTURE_DIRECTORY, InputDriver, isPlaying, startInRoom } from "./support.ts";

const PASSWORD_LENGTH = 15;
const readDisplayedPassword = () =>
  [1, 2]
    .flatMap((page) => {
      state.display.cells[0] = page;
      drawPassword();
      return [...state.display.cells].slice(1, 9).map((glyph) => CHARACTERS[glyph]);
    })
    .slice(0, PASSWORD_LENGTH);
const readSaveValues = () => [
  getWorld().flags.map(({ id }) => isFlagSet(getSavedFlagIndex(id))),
  state.hero.level,
  state.hero.experience,
];

function verifySymbols(symbols: string[]) {
  for (let index = 0; index < getSaveTables().entryLength; index++)
    writePasswordSymbol(index, SYMBOLS.indexOf(symbols[index] ?? "0"));
  return verifyPassword();
}
const isAccepted = (symbols: string[]) => verifySymbols(symbols) !== 0;

test("no two symbols have similar glyphs", () => {
  expect(new Set(SYMBOLS).size).toBe(32);
  for (const similarSymbols of ["0ODQ", "1I", "2Z", "5S", "6G", "8B", "UV", "HMW", ".,:'"]) {
    expect([...similarSymbols].filter((symbol) => SYMBOLS.includes(symbol)).length).toBeLessThanOrEqual(1);
  }
});

test("a password restores its save, and every substitution and transposition is rejected", () => {
  startInRoom("hall", 56, 40);
  const random = new RandomBytes(3);
  for (let trial = 0; trial < 40; trial++) {
    resetProgress();
    for (const { id } of getWorld().flags) writeSaveBit(id, random.nextByte() > 127);
    state.hero.experience = trial;
    state.hero.level = 1 + (trial % 3);
    const save = readSaveValues();
    packFields();
    appendCheckSymbols();
    const password = readDisplayedPassword();
    const mutations = password.flatMap((symbol, index) => [
      ...[...SYMBOLS].map((otherSymbol) => password.with(index, otherSymbol)),
      ...password.map((otherSymbol, otherIndex) => password.with(index, otherSymbol).with(otherIndex, symbol)),
    ]);
    expect(mutations.filter((mutation) => mutation.join("") !== password.join("") && isAccepted(mutation))).toEqual([]);
    resetProgress();
    setSaveTag(verifySymbols(password));
    restoreProgress();
    expect(readSaveValues()).toEqual(save);
  }
});

test.each([PASSWORD_LENGTH, 12])("at most 1 random password of %i symbols in 1,024 is accepted", (length) => {
  startInRoom("hall", 56, 40);
  const random = new RandomBytes(5);
  const passwords = Array.from({ length: 16_384 }, () => Array.from({ length }, () => SYMBOLS[random.nextByte() >> 3]));
  expect(passwords.filter(isAccepted).length).toBeLessThanOrEqual(16);
});

function createLateGamePassword() {
  const play = startInRoom("hall", 56, 40);
  for (const flag of ["key", "door", "bow", "boots", "heart", "attack", "defence", "king"]) play.setFlag(flag);
  play.hero.level = 3;
  new InputDriver(play).pressKey("select");
  return readDisplayedPassword().join("");
}

function restoreFromPassword(password: string, game = fixtureGame, edit = (text: string) => text) {
  const files = new Map(
    [...readAssetFiles(openProjectDirectory(FIXTURE_DIRECTORY))].map(([path, text]) => [path, edit(text)]),
  );
  const play = new NativeGame(game, files);
  play.switchOn();
  enterPassword(new InputDriver(play), password);
  const { health, attack, defence, keys, level } = play.hero;
  const items = getItemTables()
    .equipment.slice(1)
    .flatMap(({ name }) => (play.has(name) ? name : []));
  return isPlaying()
    ? { room: play.room, health, attack, defence, keys, level, items }
    : Object.keys(Screen)[state.game.screen];
}

const LATE_GAME_STATE = { room: "hall", health: 20, attack: 1, defence: 1, keys: 0, level: 3, items: ["bow", "boots"] };

test("the password on the pause screen, entered by joystick, restores all progress", () => {
  expect(restoreFromPassword(createLateGamePassword())).toEqual(LATE_GAME_STATE);
});

test("a password restores the same state after rooms are reordered and moved, and items are listed in another order", () => {
  const password = createLateGamePassword();
  const reorderRooms = (text: string) => {
    const [head, yard, ...others] = text.split(/^(?=area )/m);
    const moved = yard?.replace(/ at (\d),0$/gm, (_, column) => ` at ${Number(column) + 2},3`);
    return [head, ...others.reverse(), "\n", moved?.replace("area yard", "area a-yard")].join("");
  };
  const items = Object.fromEntries(Object.entries(fixtureGame.items).reverse());
  expect(restoreFromPassword(password, { ...fixtureGame, items }, reorderRooms)).toEqual(LATE_GAME_STATE);
});

test("a password of any other version is rejected", () => {
  const password = createLateGamePassword();
  for (const version of [2, 17, 31]) {
    expect(restoreFromPassword(password, { ...fixtureGame, saves: { ...fixtureGame.saves, version } })).toBe(
      "Password",
    );
  }
});

test("the password that toady2600 0.1 showed for that state restores it", () => {
  expect(restoreFromPassword("EHA0Y0^8-2JJ")).toEqual(LATE_GAME_STATE);
});

test("the password encoding is stable", () => {
  expect(createLateGamePassword()).toBe("EHA0Y0^8-2>0FH/");
});
