/** The two entries that the frame loop calls, and the state that the build inspects. */
import { createBinding } from "../../assets/binding.ts";
import { buildTime, type Cell, type Field, listFields, ram, type Script, script } from "../../lang/index.ts";
import { sound } from "../../sound/player.ts";
import { updateSound } from "../../sound/tempo.ts";
import { audio, saveKey } from "../../vcs/ports.ts";
import { paddleCells, updateButtons } from "./controls.ts";
import type { CartridgeDefinition } from "./definition.ts";
import { multiplexer, sprites } from "./multiplexer.ts";
import { animation, ball, missile0, missile1, player0, player1 } from "./objects.ts";
import { playfieldCells } from "./playfield.ts";
import { generator, random } from "./random.ts";
import { scoreCells } from "./score.ts";
import { screen } from "./screen.ts";
import { getSettings, isUsed } from "./settings.ts";
import { text } from "./stock-kernels.ts";

export { bindMusicTables } from "../../sound/player.ts";
export { bindTvStandard } from "../../sound/tempo.ts";
export { checkKernel, createInitialSettings } from "./definition.ts";
export { bindSettings } from "./settings.ts";

const mainLoop = ram({ script });

/** The blocks that assembly may access, by the prefix of their symbols. */
export const state = {
  ...{ screen, player0, player1, missile0, missile1, ball, animation, sprites, multiplexer, text, audio, saveKey },
  ...{ playfield: playfieldCells, score: scoreCells },
  ...{ paddle0: paddleCells[0], paddle1: paddleCells[1], paddle2: paddleCells[2], paddle3: paddleCells[3] },
};

/** The engine's state before any of the game's top-level code has run. */
export const defaultCells = new Map<Field, Cell[]>(listFields().map((field) => [field, [...field.cells]]));

const definitionBinding = createBinding<CartridgeDefinition>("cartridge");
export const bindDefinition = definitionBinding.bind;
const getDefinition = buildTime((): CartridgeDefinition => definitionBinding.getValue());

/** The multiplexer takes most of the vertical blank. */
const hasMultiplexer = buildTime((): boolean => getSettings().hasMultiplexer);

/** Waits for `frameCount` frames. */
export function* wait(frameCount: number): Script {
  for (let remainingFrames = frameCount; remainingFrames > 0; remainingFrames--) yield;
}

export function onVerticalBlank(): void {
  updateButtons();
  if (isUsed(screen, "frameCount") || getSettings().sprites.isAnimated || hasMultiplexer()) screen.frameCount++;
  if (isUsed(generator)) random();
  getDefinition().onVerticalBlank?.();
  if (isUsed(sound) && !hasMultiplexer()) updateSound();
  screen.kernel.prepare?.();
}

export function onOverscan(): void {
  const cartridge = getDefinition();
  cartridge.onOverscan?.();
  if (cartridge.main && mainLoop.script.next().done) mainLoop.script = cartridge.main();
  if (isUsed(sound) && hasMultiplexer()) updateSound();
}
