/** A cartridge with the frame loop and no engine: every frame is blank, and performs one SaveKey operation. */
import { Atari, type AtariOptions } from "../../src/emulator/atari.ts";
import { linkProgram, NO_CODE } from "../../src/linker/link.ts";
import { asm } from "../../src/m6502/parse.ts";
import type { Statement } from "../../src/m6502/statement.ts";
import { F4SC } from "../../src/vcs/cartridge-schemes.ts";
import { emitBlankFrameCall, emitWaitUntilLine } from "../../src/vcs/frame-loop.ts";
import { emitDelay } from "../../src/vcs/kernel-macros.ts";
import { SAVEKEY_STEP_LABEL } from "../../src/vcs/kernels/savekey.ts";
import { createVcsTarget, getFrameLoopBank } from "../../src/vcs/target.ts";

export type Routines = Partial<
  Record<"toady_initialise" | "onVerticalBlank" | "onOverscan" | "onBlankFrame", Statement[]>
>;

const BLANK_FRAME_CALL = { line: 50, cycle: 5 };

export const RAM_SYMBOLS = {
  input_keys: 0x80,
  saveKey_step: 0x81,
  saveKey_data: 0x82,
};

/** Returns one section in `bank` for each entry that the frame loop calls. An RTS is appended to each routine. */
export const createEntrySections = (routines: Routines, bank: number) =>
  Object.entries({ toady_initialise: [], onVerticalBlank: [], onOverscan: [], onBlankFrame: [], ...routines }).map(
    ([name, body]) => ({ name, bank, statements: asm`${name}:\n${body}\nrts` }),
  );

/** Emits a routine body that takes exactly `cycles`, including the JSR and the RTS. */
export function emitBusyLoop(cycles: number) {
  const iterationCount = Math.min(Math.floor((cycles - 20) / 100), 255);
  return asm`
        jmp .start
        align 64
.start: ldx #${iterationCount}
.loop:
        ${emitDelay(95)}
        dex
        bne .loop
        ${emitDelay(cycles - 16 - 100 * iterationCount)}
`;
}

export function buildBlankCartridge(routines: Routines = {}, controller = "joystick") {
  const target = createVcsTarget({
    scheme: F4SC,
    tv: "ntsc",
    controller,
    saveKey: true,
    source: { file: "game.ts", line: 1, column: 1 },
    sections: createEntrySections(routines, getFrameLoopBank(F4SC)),
    vsyncCode: [],
    kernelDispatch: asm`
        jsr ${SAVEKEY_STEP_LABEL}
        ${emitWaitUntilLine(BLANK_FRAME_CALL.line, ".waitForBlankFrame")}
        lda #0
        sta VBLANK
        ${emitBlankFrameCall(BLANK_FRAME_CALL)}`,
    blankFrameCall: BLANK_FRAME_CALL,
  });
  const symbols = new Map([...target.symbols, ...Object.entries(RAM_SYMBOLS)]);
  const { assembly } = linkProgram(NO_CODE, { ...target, symbols });
  return {
    rom: assembly.bytes,
    windows: target.windows,
    getAddress: (name: string) => assembly.symbols.get(name) ?? Number.NaN,
    /** Returns a console at the start of its first VSYNC. */
    powerOn(options: AtariOptions = {}) {
      const atari = new Atari(assembly.bytes, { undrivenBits: true, ...options });
      atari.runFrames(2);
      return atari;
    },
  };
}
