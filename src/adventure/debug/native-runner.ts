/** Runs a game's unmodified TypeScript in Node, one frame at a time. */

import { CompileError } from "../../diagnostics/diagnostic.ts";
import { getKeyBits, KEYS, type Key } from "../../emulator/keys.ts";
import { getReplayLength, iterateFrameKeys, parseReplay } from "../../emulator/replay.ts";
import { type Cell, type Field, getInitialValue, nativeRegistry, resetUndeclaredState } from "../../lang/index.ts";
import { I2C, ROOM_SCREEN, runFrame } from "../display/index.ts";
import * as engine from "../program.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import type { ScriptResources } from "../schema/script-resources.ts";
import type { Enemy } from "../schema/state.ts";
import type { GameTables } from "../schema/tables.ts";
import { getEnemyTables } from "../schema/tables.ts";
import { addSpareSlots } from "../tables/spare-slots.ts";
import { type Point, readWorld } from "../world/index.ts";
import * as sceneSetup from "./scene-setup.ts";

const { state } = engine;

/** The cells of each field before the first frame. Top-level code can assign initial values. */
const initialValues = new WeakMap<Field, readonly Cell[]>();

function resetState(): void {
  resetUndeclaredState();
  for (const field of nativeRegistry.blocks.flat()) {
    const initialCells = initialValues.get(field) ?? [...field.cells];
    initialValues.set(field, initialCells);
    // Binding a game can change the length of `field.cells`.
    for (const index of field.cells.keys())
      field.cells[index] =
        (field.type.kind === "script" ? undefined : initialCells[index]) ?? getInitialValue(field.type);
  }
}

/** Runs `action`, which may resize and thereby clear state arrays, and restores their contents. */
function preserveState(action: () => void): void {
  const snapshots = nativeRegistry.blocks.flat().map(({ cells }) => ({ cells, values: [...cells] }));
  action();
  for (const { cells, values } of snapshots) Object.assign(cells, values.slice(0, cells.length));
}

/** With no device in the right controller port, no byte is acknowledged and every bit reads 1. */
export function emulateEmptyPort({ saveKey, display } = state): void {
  if (saveKey.step < I2C.start || display.screen === ROOM_SCREEN) return;
  if (saveKey.step === I2C.receive || saveKey.step === I2C.receiveLast) saveKey.data = 0xff;
  saveKey.step = saveKey.step <= I2C.send ? I2C.notAcknowledged : I2C.done;
}

/** A running game. The engine's state is module state, so only the most recently created instance is valid. */
export class NativeGame {
  /** The hero's readable and writable state: `x`, `y`, `facing`, `health`, `keys` and the other fields. */
  readonly hero: typeof state.hero = state.hero;
  /** The number of frames since the start of the game or since `switchOn`. */
  frames = 0;
  readonly definition: GameDefinition;
  private keyBits = 0;
  private readonly createTables: () => GameTables;

  /**
   * `files` maps paths to the text of the room, sprite and music files. Throws a `CompileError` if they are invalid.
   */
  constructor(game: GameDefinition, files: ReadonlyMap<string, string>, resources?: ScriptResources) {
    const { world, diagnostics } = readWorld(files, engine.getGameSymbols(game));
    if (!world) throw new CompileError(diagnostics);
    resetState();
    this.definition = game;
    this.createTables = () => engine.bindGameTables(game, world).tables;
    // `addEnemy` may use every slot.
    this.bindTables({ ...resources, queueLengths: game.texts ? [Object.keys(game.texts).length + 1] : [] }, (tables) =>
      addSpareSlots(game, tables, tables.enemies.maxEnemies),
    );
    sceneSetup.startNewGame();
  }

  /** Generates exactly the tables of a build, so that all state can be compared with its ROM's. */
  useBuild(resources: ScriptResources, spriteLayout: engine.BoundGame["spriteLayout"]): void {
    this.bindTables(resources, (tables) => (spriteLayout ? engine.applySpriteBanks(tables, ...spriteLayout) : tables));
  }

  /** An entry that `resources` lacks is added when a script first requests it. */
  private bindTables(resources: ScriptResources, adaptTables: (tables: GameTables) => GameTables): void {
    const bindGame = (): void => preserveState(() => engine.bindGame(adaptTables(this.createTables())));
    engine.resetScriptResources(bindGame, resources);
    bindGame();
  }

  /** The enemies in the current room, excluding dropped items. */
  get enemies(): Enemy[] {
    return [...state.enemies].filter(({ kind }) => kind >= getEnemyTables().firstEnemyType);
  }

  /** The name of the current room. */
  get room(): string {
    return sceneSetup.getRoomName();
  }

  get won(): boolean {
    return state.game.won;
  }

  /** The lines of the open text screen, including a menu's options, or undefined if none is open. */
  get text(): string[] | undefined {
    return sceneSetup.readTextLines();
  }

  /** Waits until the open text screen accepts input, selects `option` if it has a menu, and closes it. */
  closeText(option = 0): void {
    if (!this.text) throw new Error("closeText: no text screen is open");
    this.hold();
    this.stepUntil(() => state.game.screenCounter === 0);
    for (let index = 0; index < option; index++) this.press("down");
    this.press("fire");
    this.stepUntil(() => state.game.screen >= engine.Screen.Title);
  }

  /** Moves the hero to `position` in `room`, and spawns that room's enemies. */
  readonly goTo: (room: string, position: Point) => void = sceneSetup.moveToRoom;
  readonly removeEnemies: () => void = sceneSetup.removeEnemies;
  /** Spawns the enemy that game.ts defines as `name`, and returns its state. */
  readonly addEnemy: (name: string, position: Point) => Enemy = sceneSetup.addEnemy;
  readonly nameOf: (enemy: Enemy) => string = sceneSetup.getEnemyName;
  readonly give: (item: string) => void = sceneSetup.giveItem;
  readonly has: (item: string) => boolean = sceneSetup.hasItem;
  readonly setFlag: (name: string) => void = sceneSetup.setFlag;
  readonly hasFlag: (name: string) => boolean = sceneSetup.hasFlag;

  /** Holds `keys` and releases all others, until the next call. */
  hold(...keys: Key[]): void {
    const unknownKey = keys.find((key) => !KEYS.some((name) => name === key));
    if (unknownKey !== undefined)
      throw new RangeError(`hold: ${unknownKey} is not a key; expected one of ${KEYS.join(", ")}`);
    this.keyBits = getKeyBits(keys);
  }

  /** Runs three frames: one with no keys, one with `keys` held, and one with no keys. */
  press(...keys: Key[]): void {
    for (const heldKeys of [[], keys, []]) {
      this.hold(...heldKeys);
      this.step();
    }
  }

  /** Runs `frames` frames. Throws a `RangeFault` where the cartridge would halt on a range check. */
  step(frames = 1): void {
    for (let frame = 0; frame < frames; frame++, this.frames++) runFrame(engine, this.keyBits, emulateEmptyPort);
  }

  /** Runs until `done` returns true, and returns the number of frames run. Throws after `limit` frames. */
  stepUntil(done: () => boolean, limit = 3600): number {
    for (let frames = 0; ; frames++) {
      if (done()) return frames;
      if (frames >= limit) throw new Error(`stepUntil: timeout after ${limit} frames; the condition is ${done}`);
      this.step();
    }
  }

  /** Resets to the power-on state. `frames` becomes 1, because the cartridge's start-up frame runs no logic. */
  switchOn(): void {
    resetState();
    this.keyBits = 0;
    this.frames = 1;
  }

  /** Resets to the power-on state and runs the replay `text`, until it ends or the game is won. */
  replay(text: string): void {
    const replay = parseReplay(text, "replay");
    this.switchOn();
    for (const keys of iterateFrameKeys(replay, getReplayLength(replay)).drop(1)) {
      if (this.won) return;
      this.hold(...keys);
      this.step();
    }
  }
}
