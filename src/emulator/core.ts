/** The only module that imports 6502.ts. The other modules of this directory wrap it, and none exposes its types. */
import exactCpu from "6502.ts/lib/machine/cpu/StateMachineCpu.js";
import board from "6502.ts/lib/machine/stella/Board.js";
import config from "6502.ts/lib/machine/stella/Config.js";
import cartridge from "6502.ts/lib/machine/stella/cartridge/AbstractCartridge.js";
import tiaAudio from "6502.ts/lib/machine/stella/tia/PCMAudio.js";
import audioBuffer from "6502.ts/lib/tools/AudioOutputBuffer.js";
import surface from "6502.ts/lib/video/surface/ArrayBufferSurface.js";

export { NTSC as NTSC_PALETTE, PAL as PAL_PALETTE } from "6502.ts/lib/machine/stella/tia/palette.js";

type DefaultExport<Module> = Module extends { default: infer Value } ? Value : Module;

/** Node imports a CommonJS default export as `{ default }`, whereas Vitest unwraps it. */
const unwrapDefaultExport = <Module>(module: Module): DefaultExport<Module> =>
  ((module as { default?: unknown }).default ?? module) as DefaultExport<Module>;

export const CycleExactCpu = unwrapDefaultExport(exactCpu);
export const Board = unwrapDefaultExport(board);
export const Config = unwrapDefaultExport(config);
export const AbstractCartridge = unwrapDefaultExport(cartridge);
export const TiaAudio = unwrapDefaultExport(tiaAudio);
export const AudioBuffer = unwrapDefaultExport(audioBuffer);
export const Surface = unwrapDefaultExport(surface);

/** The CPU's `executionState` between instructions, and while it reads an opcode. */
export const FETCH_STATE = 1;
