/** The exports of `"toady2600/vcs"`, documented in docs/vcs.md. */
export {
  addBcd,
  array,
  buildTime,
  fixed,
  flag,
  i8,
  i16,
  int,
  list,
  oneOf,
  type Pool,
  pool,
  RangeFault,
  ram,
  type Script,
  type State,
  type StateArray,
  script,
  subtractBcd,
  superChip,
  u8,
  u16,
} from "../lang/public.ts";
export { playSound, playTune, stopTune } from "../sound/player.ts";
export { riot, tia } from "../vcs/registers.ts";
export { SCREEN_HEIGHT, SCREEN_WIDTH } from "./geometry.ts";
export { type Collider, collides } from "./runtime/collisions.ts";
export { type Joystick, joystick0, joystick1, type Paddle, paddles, switches } from "./runtime/controls.ts";
export { asm, defineKernel, type KernelDefinition } from "./runtime/custom-kernel.ts";
export { type Cartridge, type CartridgeDefinition, defineCartridge } from "./runtime/definition.ts";
export { wait } from "./runtime/frame.ts";
export { sprites } from "./runtime/multiplexer.ts";
export {
  ball,
  getHeight,
  getWidth,
  type Missile,
  missile0,
  missile1,
  OFF_SCREEN,
  overlaps,
  type Player,
  player0,
  player1,
  type Sprite,
} from "./runtime/objects.ts";
export { definePlayfield, type PlayfieldBitmap, playfield } from "./runtime/playfield.ts";
export { random } from "./runtime/random.ts";
export { readSaveKey, writeSaveKey } from "./runtime/savekey.ts";
export { score } from "./runtime/score.ts";
export { colour, colour as color, type Kernel, screen, toTvColour } from "./runtime/screen.ts";
export { arcadeKernel, multiSpriteKernel, showText, text, textKernel } from "./runtime/stock-kernels.ts";
