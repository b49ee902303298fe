/** The adventure engine's part of the frame loop: selects the kernel for `display.screen`. */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { emitBlankFrameCall, emitWaitUntilLine, type FramePosition, KERNEL_ENTER } from "../../../vcs/frame-loop.ts";
import { allocateScratchBytes, emitTable, getLowByte, KERNEL_LEAVE } from "../../../vcs/kernel-macros.ts";
import { SAVEKEY_STEP_LABEL } from "../../../vcs/kernels/savekey.ts";
import { FIRST_TEXT_SCREEN, ROOM_SCREEN, SCREENS_PER_GROUP } from "../display.ts";
import { TEXT_SETUP_LINE } from "../screen-layout.ts";
import { HUD_LABEL } from "./hud.ts";
import type { TextBank } from "./text-banks.ts";

export const BLANK_FRAME_CALL: FramePosition = { line: TEXT_SETUP_LINE, cycle: 9 };

const getJumpLabel = (bankIndex: number): string => `dispatch_textBank${bankIndex}`;

/**
 * X holds `display.screen`. Sets `dispatch_vector` to the jump into the bank that contains that text screen, and
 * `dispatch_screenInBank` to X minus that bank's `firstScreen`.
 */
function emitTextBankSelection(textBanks: readonly TextBank[]): Statement[] {
  const comparisons = textBanks.slice(1).map(
    ({ firstScreen }, index) => asm`
        cpx #${FIRST_TEXT_SCREEN + firstScreen}
        bcc .selected
        txa
        sbc #${firstScreen}
        ldy #<${getJumpLabel(index + 1)}
`,
  );
  return asm`
        txa
        ldy #<${getJumpLabel(0)}
        ${comparisons}
.selected:
        sta dispatch_screenInBank
        sty dispatch_vector
        lda #>${getJumpLabel(0)}
        sta dispatch_vector+1
`;
}

/** The frame loop's page has space for the comparisons and jumps of this many text banks. */
const MAX_COMPARED_BANKS = 4;

const needsLookup = (textBanks: readonly TextBank[], hasGroups: boolean): boolean =>
  hasGroups || textBanks.length > MAX_COMPARED_BANKS;

const emitJumps = (labels: readonly string[]): Statement[][] =>
  labels.map((label, index) => asm`${getJumpLabel(index)}: jmp ${label}`);

/**
 * Returns the section that replaces `emitTextBankSelection` by a table lookup, if the game needs one. It must be
 * page-aligned, and in the frame loop's bank. With `hasGroups`, each bank starts at a multiple of `SCREENS_PER_GROUP`.
 */
export function emitTextBankLookup(textBanks: readonly TextBank[], hasGroups: boolean): Statement[][] {
  if (!needsLookup(textBanks, hasGroups)) return [];
  const screensPerEntry = hasGroups ? SCREENS_PER_GROUP : 1;
  const bankIndexes = textBanks.flatMap(({ screenCount }, index) =>
    new Array<number>(Math.ceil(screenCount / screensPerEntry)).fill(index),
  );
  const loadBankIndex = hasGroups
    ? asm`
        ldx.w screenGroup_index
        ldy dispatch_bankIndexes,x
        txa
        ${Array.from({ length: Math.log2(SCREENS_PER_GROUP) }, () => asm`asl`)}
        clc
        adc.w display_screen`
    : asm`ldy dispatch_bankIndexes-${FIRST_TEXT_SCREEN},x`;
  return [
    asm`
        ${emitJumps(textBanks.map(({ entryLabel }) => entryLabel))}
dispatch_lookUpBank:
        txa
        beq .blankScreen
        ${loadBankIndex}
        sec
        sbc dispatch_firstScreens,y
        ldx dispatch_jumps,y
        stx dispatch_vector
        ldx #>${getJumpLabel(0)}
        stx dispatch_vector+1
.blankScreen:
        sta dispatch_screenInBank
        rts
        ${emitTable(
          "dispatch_jumps",
          textBanks.map((_, index) => getLowByte(getJumpLabel(index))),
        )}
        ${emitTable(
          "dispatch_firstScreens",
          textBanks.map(({ firstScreen }) => firstScreen & 0xff),
        )}
        ${emitTable("dispatch_bankIndexes", bankIndexes)}
`,
  ];
}

/** With `saveKey`, each blank frame and each frame of a text screen also performs one SaveKey operation. */
export function emitKernelDispatch(textBanks: readonly TextBank[], hasGroups: boolean, saveKey: boolean): Statement[] {
  const usesLookup = needsLookup(textBanks, hasGroups);
  const entryLabels = textBanks.length > 0 ? textBanks.map(({ entryLabel }) => entryLabel) : [KERNEL_LEAVE];
  return asm`
        ${allocateScratchBytes({ dispatch_vector: 2, dispatch_screenInBank: 1 })}
        ldx.w display_screen
        cpx #${ROOM_SCREEN}
        beq ${KERNEL_ENTER}     ; @page
        ${usesLookup ? asm`jsr dispatch_lookUpBank` : emitTextBankSelection(textBanks)}
        ${saveKey ? asm`jsr ${SAVEKEY_STEP_LABEL}` : []}
        ${emitWaitUntilLine(TEXT_SETUP_LINE, ".waitForTextSetup")}
        ldx.w dispatch_screenInBank
        bne ${KERNEL_ENTER}     ; @page
        stx VBLANK
        ${emitBlankFrameCall(BLANK_FRAME_CALL)}
${KERNEL_ENTER}:
        bne .textScreen         ; @page
        jmp ${HUD_LABEL}
.textScreen:
        jmp (dispatch_vector)   ; @to ${entryLabels.map((_, index) => getJumpLabel(index)).join(",")}
        ${usesLookup ? [] : emitJumps(entryLabels)}
`;
}
