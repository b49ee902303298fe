import { fileURLToPath } from "node:url";
import { type Key, type NativeGame, startGame } from "toady2600/testing";
import { getWallMask, getWallOffset, ROOM_COLUMNS, ROOM_ROWS } from "../../../src/adventure/display/index.ts";
import { SYMBOLS } from "../../../src/adventure/features/saves/password.ts";
import { state } from "../../../src/adventure/program.ts";
import { Screen } from "../../../src/adventure/schema/state.ts";
import type { InputChange } from "../../../src/emulator/replay.ts";
import fixtureGame from "../../fixtures/all-features-game/game.ts";

export const FIXTURE_DIRECTORY = fileURLToPath(new URL("../../fixtures/all-features-game", import.meta.url));

/** Starts the fixture game with the hero at `x`, `y` in `room`. */
export function startInRoom(
  room: string,
  x: number,
  y: number,
  { empty = true, items = [] as string[] } = {},
): NativeGame {
  const play = startGame(fixtureGame, FIXTURE_DIRECTORY);
  for (const item of items) play.give(item);
  play.goTo(room, { x, y });
  if (empty) play.removeEnemies();
  return play;
}

/** Reads the wall bitmap directly, independently of the engine's wall tests. */
export function overlapsWall({ x, y }: { x: number; y: number }, width = 8, height = 8): boolean {
  for (let column = x >> 2; column <= (x + width - 1) >> 2; column++) {
    for (let row = y >> 3; row <= (y + height - 1) >> 3; row++) {
      if (column >= ROOM_COLUMNS || row >= ROOM_ROWS) return true;
      if (state.display.cells[getWallOffset(column) + row] & getWallMask(column)) return true;
    }
  }
  return false;
}

export const isPlaying = (): boolean => state.game.screen === Screen.Play;

const TIMEOUT_FRAMES = 10_000;

/** Drives the game with controller input only, and records that input in `replay`. */
export class InputDriver {
  readonly replay: InputChange[] = [];
  readonly play: NativeGame;

  constructor(play: NativeGame) {
    this.play = play;
  }

  holdKeys(keys: Key[], frames = 1): void {
    const { room, hero } = this.play;
    if (this.play.frames > TIMEOUT_FRAMES) throw new Error(`timeout: still in ${room} at ${hero.x},${hero.y}`);
    if (this.replay.at(-1)?.keys.join() !== keys.join()) this.replay.push({ frame: this.play.frames, keys });
    this.play.hold(...keys);
    this.play.step(frames);
  }

  pressKey(key: Key, waitFrames = 2): void {
    this.holdKeys([], 1);
    this.holdKeys([key], 2);
    this.holdKeys([], waitFrames);
  }

  /** Holds the result of `chooseKeys` until `isDone` returns true during play, and dismisses any text screen. */
  runUntil(isDone: () => boolean, chooseKeys: () => Key[]): void {
    while (!(isPlaying() && isDone())) {
      if (state.game.screen === Screen.Text) this.pressKey("fire");
      else this.holdKeys(chooseKeys());
    }
  }

  /** Waits 12 frames at `x`, `y`, because room objects are polled round-robin. A room transition ends the walk. */
  walkTo(x: number, y: number): void {
    const { hero, room } = this.play;
    this.runUntil(
      () => (hero.x === x && hero.y === y) || this.play.room !== room,
      () => [
        hero.y !== y && hero.x >= 8 && hero.x <= 112 ? (hero.y < y ? "down" : "up") : hero.x < x ? "right" : "left",
      ],
    );
    this.holdKeys([], 12);
    this.runUntil(isPlaying, () => []);
  }

  exitRoom(direction: "left" | "right"): void {
    const { hero, room } = this.play;
    this.runUntil(
      () => this.play.room !== room,
      () => [hero.y === 40 ? direction : hero.y < 40 ? "down" : "up"],
    );
  }

  useItem(): void {
    this.holdKeys([], 20);
    this.holdKeys(["fire"], 24);
    this.holdKeys([], 70);
  }

  /** Approaches and attacks the first enemy until no enemy remains. */
  defeatEnemies(): void {
    const { hero } = this.play;
    this.runUntil(
      () => this.play.enemies.length === 0,
      () => {
        const [enemy = hero] = this.play.enemies;
        const [dx, dy] = [enemy.x - hero.x, enemy.y - hero.y];
        const direction = Math.abs(dy) > Math.abs(dx) ? (dy > 0 ? "down" : "up") : dx > 0 ? "right" : "left";
        return Math.abs(dx) + Math.abs(dy) < 22 && this.play.frames % 2 === 0 ? [direction, "fire"] : [direction];
      },
    );
  }
}

/** Requires that the title screen is shown. */
export function enterPassword(driver: InputDriver, password: string): void {
  driver.holdKeys([], 20);
  for (const key of ["down", "down", "fire"] as const) driver.pressKey(key);
  for (const symbol of password) {
    const value = SYMBOLS.indexOf(symbol);
    for (let pressCount = Math.min(value, 32 - value); pressCount > 0; pressCount--)
      driver.pressKey(value < 16 ? "up" : "down", 1);
    driver.pressKey("right");
  }
  driver.pressKey("fire", 10);
}
