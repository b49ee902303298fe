/** Plays one built game: random input, a death, a save and a new game, each followed by a win of the bot. */
import { playGame } from "../../../src/adventure/bot/bot.ts";
import { chooseMenuInput, tapKey } from "../../../src/adventure/bot/controls.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { findWallOverlap, generateRandomInput } from "../../../src/adventure/bot/soak.ts";
import type { Cartridge } from "../../../src/adventure/build.ts";
import { KEY_BITS } from "../../../src/adventure/display/index.ts";
import { Screen } from "../../../src/adventure/schema/state.ts";
import { getKeyBits } from "../../../src/emulator/keys.ts";
import { readCell } from "../../../src/emulator/machine.ts";
import { RandomBytes } from "../../../src/emulator/random.ts";
import { iterateFrameKeys } from "../../../src/emulator/replay.ts";
import { powerOn } from "../../adventure/runtime/save-console.ts";
import { LockstepMachine } from "./lockstep.ts";

const RANDOM_FRAMES = 250;
const MAX_REPLAYED_FRAMES = 1500;
const TIMEOUT_FRAMES = 1200;

/** The bot did not win a game whose build lists assumptions, and so does not claim that it can be won. */
export class UnprovedLoss extends Error {}

export class PlaySession {
  readonly machine: LockstepMachine;
  /** Describes the current step, for the report of a failure. */
  stage = "from power-on";
  private readonly game: Cartridge;
  /** An enemy that its script moves by assignment may be in a wall, if the game can still be won. */
  private readonly hasPositionWrites: boolean;
  private readonly random: RandomBytes;
  private readonly randomKeys: Iterator<number, never>;

  constructor(game: Cartridge, seed: number) {
    this.game = game;
    this.machine = new LockstepMachine(game, createBotGameInfo(game));
    this.hasPositionWrites = /self\.[xy] =/.test(game.loader.texts.get("game.ts") ?? "");
    this.random = new RandomBytes(seed);
    this.randomKeys = generateRandomInput(this.random);
  }

  /** Throws at the first claim of the build that turns out false. */
  playAllStages(): void {
    const { machine } = this;
    const initialState = this.startNewGame();
    this.playTowardsWin(0.5);
    this.stage = "after random play";
    this.playRandomly();
    this.playTowardsWin(0.7);
    this.stage = "after a death";
    this.playRandomly();
    this.resumeGameplay();
    if (!machine.reader.isWon) this.runUntil(() => machine.reader.screen === Screen.Dying, KEY_BITS.reset);
    this.playTowardsWin(0.7);
    if (this.game.game.saves && !machine.reader.isWon) {
      this.stage = "after a save and restore";
      this.restorePassword();
    }
    this.playTowardsWin(1);
    if (!machine.reader.isWon) return;
    this.stage = "in a second game";
    this.runUntil(() => machine.reader.screen === Screen.Title);
    const state = this.startNewGame();
    if (state !== initialState) throw new Error(`a new game does not reset state: ${state}; expected ${initialState}`);
  }

  private runFrame(keyBits: number): void {
    const { reader } = this.machine;
    this.machine.runFrameWithKeys(keyBits);
    const overlap = reader.isPlaying && !this.hasPositionWrites && findWallOverlap(reader);
    if (overlap) throw new Error(overlap);
  }

  /** Leaves each menu, and taps `key` during gameplay. */
  private runUntil(isDone: () => boolean, key = 0): void {
    const { reader } = this.machine;
    for (let frame = 0; !isDone(); frame++) {
      if (frame > TIMEOUT_FRAMES) throw new Error(`timeout after ${TIMEOUT_FRAMES} frames: ${isDone}`);
      this.runFrame(reader.isPlaying ? tapKey(reader, key) : chooseMenuInput(reader));
    }
  }

  private resumeGameplay(): void {
    const { reader } = this.machine;
    this.runUntil(() => reader.isWon || (reader.isPlaying && reader.health > 0));
  }

  /** Starts at the title. Returns the author's state before the first room's scripts have run. */
  private startNewGame(): string {
    const { machine, game } = this;
    for (let frames = this.random.nextByte() & 15; frames > 0; frames--) this.runFrame(0);
    this.runUntil(() => machine.reader.screen === Screen.Enter);
    const variables = game.linked.code.variables.filter(({ name }) => name.startsWith("tally_"));
    return variables.map((variable) => `${variable.name} = ${readCell(machine, variable)}`).join(", ");
  }

  private playRandomly(): void {
    const { reader } = this.machine;
    for (let frame = 0, menuFrames = 0; frame < RANDOM_FRAMES && !reader.isWon; frame++) {
      menuFrames = reader.isPlaying ? 0 : menuFrames + 1;
      this.runFrame(menuFrames > 10 ? chooseMenuInput(reader) : this.randomKeys.next().value);
    }
  }

  /** Requires that the bot wins from the current state, and then replays `fraction` of its input with all checks. */
  private playTowardsWin(fraction: number): void {
    const { machine, game } = this;
    const { replay, frames, diagnostics } = playGame(machine.reader.gameInfo, { startRam: machine.cpu.ram });
    const isLost = diagnostics.length > 0;
    const frameCount = isLost ? frames : Math.min(fraction * (frames - 120), MAX_REPLAYED_FRAMES) + 1;
    for (const keys of iterateFrameKeys(replay, Math.floor(frameCount)).drop(1)) this.runFrame(getKeyBits(keys));
    if (!isLost) return;
    const [{ code, cause }] = diagnostics;
    // The bot's lookahead also runs input that it does not choose, so it can meet a reported check first.
    const isExcused = code === "range-fault" || game.report.assumptions.length > 0;
    throw isExcused ? new UnprovedLoss(cause) : new Error(cause);
  }

  private restorePassword(): void {
    const { machine } = this;
    this.resumeGameplay();
    this.runUntil(() => machine.reader.screen === Screen.Paused, KEY_BITS.select);
    const player = powerOn(this.game, undefined, 0, machine);
    const [password, flags] = [player.readPassword(), `${player.listFlags()}`];
    machine.switchOn();
    player.runFrames(60);
    if (!player.enterPassword(password)) throw new Error(`the password ${password} is rejected`);
    const missingFlags = flags.split(",").filter((flag) => flag && !player.listFlags().includes(flag));
    if (missingFlags.length > 0) throw new Error(`the password ${password} loses the flags ${missingFlags}`);
  }
}
