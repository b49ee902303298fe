/** The power-on code and the frame loop: VSYNC, vertical blank, the engine's kernel, and overscan. */

import { asm } from "../m6502/parse.ts";
import type { Statement } from "../m6502/statement.ts";
import { type CartridgeScheme, INITIALISER, type TimingWindow } from "../m6502/target.ts";
import { FRAME_LINES, KERNEL_LINE, LINE_CYCLES, OVERSCAN_LINE, VSYNC_LINES, ZERO_PAGE } from "./hardware.ts";
import { KERNEL_LEAVE, OVERSCAN_LABEL } from "./kernel-macros.ts";
import { KEY_BITS } from "./ports.ts";
import { TV_STANDARDS, type Tv } from "./tv.ts";

export const RESET_LABEL = "toady_powerOn";

/** The kernel dispatch defines this label. From it to `KERNEL_LEAVE`, no RAM other than the scratch area is written. */
export const KERNEL_ENTER = "toady_kernel";

/** A scanline, counted from the start of VSYNC, and a cycle within it. */
export interface FramePosition {
  readonly line: number;
  readonly cycle: number;
}

/** The engine's part of the frame loop. Together with the loop's own code, it must fit in one page of ROM. */
export interface FrameLoopOptions {
  readonly tv: Tv;
  /** Runs from cycle 0 of the second line of VSYNC, for at most 73 cycles. */
  readonly vsyncCode: readonly Statement[];
  /**
   * Runs from cycle 6 of `KERNEL_LINE`, with VBLANK on. It defines `KERNEL_ENTER`, and each of its paths ends with a
   * jump to `KERNEL_LEAVE` or `OVERSCAN_LABEL`.
   */
  readonly kernelDispatch: readonly Statement[];
  /** The position at which `kernelDispatch` reaches the code of `emitBlankFrameCall`, if it contains that code. */
  readonly blankFrameCall?: FramePosition;
  /** What the loop reads into `input.keys`. The default is "joystick"; "genesis" adds `KEY_BITS.fire2`. */
  readonly controller?: "none" | "joystick" | "genesis";
  /** Whether to discharge the paddles' capacitors, from the start of overscan until a kernel writes VBLANK. */
  readonly dumpsPaddles?: boolean;
  /** Replace `KERNEL_LINE` and `OVERSCAN_LINE`. They must be fewer than 214 lines apart. */
  readonly kernelLine?: number;
  readonly overscanLine?: number;
}

/** Returns the number of cycles from the start of the frame to `cycle` of `line`. */
const getFrameCycle = (line: number, cycle: number): number => line * LINE_CYCLES + cycle;

/**
 * An access to the timer on the cycle in which it underflows leaves it counting 64 times too fast. It is therefore
 * always started at 255, which lasts 214 lines, and is restarted long before it reaches 0.
 */
const TIMER_START = 255;
const TICK_CYCLES = 64;

/** The frame cycles on which the timer is started. The call of `onOverscan` immediately follows the last of them. */
const VERTICAL_BLANK_TIMER_CYCLE = getFrameCycle(VSYNC_LINES, 11);
const getKernelTimerCycle = (kernelLine: number): number => getFrameCycle(kernelLine, 6);
const getOverscanTimerCycle = (overscanLine: number): number => getFrameCycle(overscanLine, 11);

/** The latest cycle of its line on which the call of `onVerticalBlank` starts. */
const VERTICAL_BLANK_CALL_CYCLES = { none: 11, joystick: 41, genesis: 56 };

/** The cost of the last iteration of a timer polling loop, and of the WSYNC strobe after it. */
const WAIT_CYCLES = 11;
const JMP_CYCLES = 3;

/** The latest cycle of a line on which a timer tick is always detected in time to strobe WSYNC in the same line. */
const LAST_TICK_CYCLE = 58;

/** Each of these two lines is comparable only with the start of its own window, because it includes `tv`'s extra lines. */
const getVerticalBlankEnd = (tv: Tv, kernelLine: number): number => kernelLine + TV_STANDARDS[tv].extraBlankLines;
const getOverscanEnd = (tv: Tv): number => FRAME_LINES + TV_STANDARDS[tv].extraOverscanLines;

const emitTimerStart = (frameCycle: number): Statement[] => asm`
        lda #${TIMER_START}
        sta TIM64T          ; @${frameCycle % LINE_CYCLES}
`;

/** Emits a loop that polls the timer, started on frame cycle `timerCycle`, until the line before `line`. */
function emitTimerWait(line: number, timerCycle: number, label: string): Statement[] {
  const tickCount = Math.floor((getFrameCycle(line - 1, LAST_TICK_CYCLE) - timerCycle - 1) / TICK_CYCLES);
  return asm`
${label}:
        lda INTIM
        cmp #${TIMER_START - tickCount}
        bcs ${label}        ; @page
`;
}

/** Emits a wait until cycle 0 of `line`, for use in the kernel dispatch. `label` names its polling loop. */
export const emitWaitUntilLine = (line: number, label: string, kernelLine = KERNEL_LINE): Statement[] => asm`
        ${emitTimerWait(line, getKernelTimerCycle(kernelLine), label)}
        sta WSYNC
`;

/** Emits the path of the kernel dispatch that calls `onBlankFrame` instead of a kernel. The linker checks `cycle`. */
export const emitBlankFrameCall = ({ cycle }: FramePosition): Statement[] => asm`
.blankFrame:                    ; @${cycle}
        jsr onBlankFrame
        jmp ${KERNEL_LEAVE}
`;

/** Returns the frame loop's timing windows, each with the cycle budget that keeps the frame's line count. */
export function listTimingWindows({
  tv,
  blankFrameCall,
  controller = "joystick",
  kernelLine = KERNEL_LINE,
  overscanLine = OVERSCAN_LINE,
}: Omit<FrameLoopOptions, "vsyncCode" | "kernelDispatch">): TimingWindow[] {
  const windows: TimingWindow[] = [
    {
      name: "vertical blank",
      entry: "onVerticalBlank",
      cycles:
        getFrameCycle(getVerticalBlankEnd(tv, kernelLine), -WAIT_CYCLES) -
        getFrameCycle(VSYNC_LINES, VERTICAL_BLANK_CALL_CYCLES[controller]),
    },
    {
      name: "overscan",
      entry: "onOverscan",
      cycles: getFrameCycle(getOverscanEnd(tv), -WAIT_CYCLES) - getOverscanTimerCycle(overscanLine),
    },
  ];
  if (blankFrameCall) {
    const deadline = getFrameCycle(overscanLine, -WAIT_CYCLES - JMP_CYCLES);
    const cycles = deadline - getFrameCycle(blankFrameCall.line, blankFrameCall.cycle);
    windows.push({ name: "blank frame", entry: "onBlankFrame", cycles });
  }
  return windows;
}

/** Emits the code at `RESET_LABEL`. One loop clears both zero page and the scheme's RAM, so they must have one size. */
export function emitPowerOn({ name, ram }: CartridgeScheme): Statement[] {
  if (ram && ram.size !== ZERO_PAGE.size) {
    throw new RangeError(`scheme ${name}: ram.size is ${ram.size}; expected ${ZERO_PAGE.size}`);
  }
  return asm`
toady_clearTia:
        lda #0
        ldx #HMCLR
.register:
        sta 0,x
        dex
        cpx #RSYNC
        bne .register
        rts
${RESET_LABEL}:
        cld
        ldx #$ff
        txs
        stx VBLANK
        stx TIM64T          ; written twice, in case the first write coincides with a timer underflow
        stx TIM64T
        lda #0
        sta VSYNC
        ldx #${ZERO_PAGE.size - 1}
.clear:
        sta ${ZERO_PAGE.start},x
        ${ram ? asm`sta ${ram.write},x` : []}
        dex
        bpl .clear
        jsr toady_clearTia
        jsr ${INITIALISER}
        lda #${TIMER_START}
        sta TIM64T
        jmp toady_frame
`;
}

/** INPT0 is high only if a Genesis pad is connected. Stella detects the pad from the first two instructions. */
const READ_SECOND_BUTTON = asm`
        bit INPT1
        bpl .secondButtonLow
        ora #${KEY_BITS.fire2}
        bne .secondButtonRead   ; @to .secondButtonRead
.secondButtonLow:
        ldx INPT0
        cpx #$80
        bcs .secondButtonRead
        ora #${KEY_BITS.fire2}
.secondButtonRead:
`;

/**
 * The ports read 0 for a pressed key, and only bit 7 of INPT4 is driven. Some emulators update the inputs at the start
 * of VSYNC and others at its end, so the ports are read after VSYNC, which makes a replay identical in all of them.
 */
const emitKeyRead = (hasSecondButton: boolean): Statement[] => asm`
        lda SWCHB
        and #${KEY_BITS.select | KEY_BITS.reset}
        bit INPT4
        bpl .fire
        ora #${KEY_BITS.fire}
.fire:
        ${hasSecondButton ? READ_SECOND_BUTTON : []}
        sta input_keys
        lda SWCHA
        and #$f0
        ora input_keys
        eor #${hasSecondButton ? 0xff : 0xff - KEY_BITS.fire2}
        sta input_keys
`;

/** Emits the frame loop, which must be page-aligned. */
export const emitFrameLoop = ({
  tv,
  vsyncCode,
  kernelDispatch,
  controller = "joystick",
  dumpsPaddles,
  kernelLine = KERNEL_LINE,
  overscanLine = OVERSCAN_LINE,
}: FrameLoopOptions): Statement[] => asm`
        ${emitTimerWait(overscanLine, getKernelTimerCycle(kernelLine), KERNEL_LEAVE)}
${OVERSCAN_LABEL}:
        sta WSYNC
        lda #${dumpsPaddles ? 0x82 : 2}
        sta VBLANK
        ${emitTimerStart(getOverscanTimerCycle(overscanLine))}
        jsr onOverscan
        ${emitTimerWait(getOverscanEnd(tv), getOverscanTimerCycle(overscanLine), ".waitForVsync")}
toady_frame:
        sta WSYNC
        lda #2
        sta VSYNC               ; @5
        sta WSYNC               ; @..76
        ${vsyncCode}
        sta WSYNC               ; @..76
        sta WSYNC
        lda #0
        sta VSYNC               ; @5
        ${emitTimerStart(VERTICAL_BLANK_TIMER_CYCLE)}
        ${controller === "none" ? [] : emitKeyRead(controller === "genesis")}
.verticalBlank:                 ; @..${VERTICAL_BLANK_CALL_CYCLES[controller]}
        jsr onVerticalBlank
        ${emitTimerWait(getVerticalBlankEnd(tv, kernelLine), VERTICAL_BLANK_TIMER_CYCLE, ".waitForKernel")}
        sta WSYNC
        ${emitTimerStart(getKernelTimerCycle(kernelLine))}
        ${kernelDispatch}
`;
