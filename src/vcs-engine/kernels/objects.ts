/** The macros that the arcade and multi-sprite kernels share. In both, Y counts the units from 87 down to 0. */
import { asm } from "../../m6502/parse.ts";
import type { Statement } from "../../m6502/statement.ts";
import type { Section } from "../../m6502/target.ts";
import { emitDelay, emitTable } from "../../vcs/kernel-macros.ts";
import { createKernelFullError } from "../diagnostics.ts";
import { findRowIndex, SCREEN_HEIGHT } from "../geometry.ts";
import { FOOTER_LABEL, FOOTER_LINE, type KernelContext, PICTURE_LINE } from "./context.ts";

export type MissileName = "missile0" | "missile1" | "ball";
export type ObjectName = "player0" | "player1" | MissileName;

const REGISTER_SUFFIXES = { player0: "P0", player1: "P1", missile0: "M0", missile1: "M1", ball: "BL" };

/** The scratch variables of both kernels. Player n is drawn while Y is at least `toady_limit` + n. */
export const OBJECT_SCRATCH = {
  toady_shape0: 2,
  toady_colours0: 2,
  toady_shape1: 2,
  toady_colours1: 2,
  toady_limit: 2,
  toady_rows: 2,
};

/** Every optional task of a kernel's loop takes this many cycles. */
const SLOT_CYCLES = 14;

export const isScrolled = (context: KernelContext): boolean => context.isUsed("playfield", "scrollOffset");

/** Emits one scanline for each of `objects`, and then the HMOVE. A missile or the ball needs 1 added to its position. */
export function emitPositioning(objects: readonly ObjectName[]): Statement[] {
  const missiles = objects.filter((name) => !name.startsWith("player"));
  const emitLine = (name: ObjectName): Statement[] => asm`
        sta WSYNC
        lda ${name}_x
.divide_${name}:            ; @passes 11
        sbc #15
        bcs .divide_${name} ; @page
        eor #7
        asl
        asl
        asl
        asl                 ; sets the carry for the next object
        sta HM${REGISTER_SUFFIXES[name]}
        sta RES${REGISTER_SUFFIXES[name]} ; @23..73
`;
  return asm`
        ${missiles.map((name) => asm`inc ${name}_x`)}
        sec
        ${objects.map(emitLine)}
        sta WSYNC
        sta HMOVE
        ${missiles.map((name) => asm`dec ${name}_x`)}
`;
}

/** Replaces a player's `y` by the value of Y in the unit above it, or back. */
export const emitStartConversion = (index: number): Statement[] => asm`
        lda #${SCREEN_HEIGHT}
        sec
        sbc player${index}_y
        sta player${index}_y
`;

/** Emits the code that points `pointer` at frame X's rows in `table`, for a sprite that starts below `start`. */
export const emitPointerSetup = (pointer: string, table: "shape" | "colours", start: string): Statement[] => asm`
        lda toady_${table}EndLow,x
        sec
        sbc ${start}
        sta ${pointer}
        lda toady_${table}High,x
        sta ${pointer}+1
`;

/** Loads A with the value of Y in the last row of frame X, or with 0 if that is below the screen. */
export const emitBottomLoad = (start: string, label: string): Statement[] => asm`
        lda ${start}
        sec
        sbc toady_spriteHeights,x
        bcs ${label}
        lda #0
${label}:
`;

/**
 * Until Y reaches the player's start, its limit is halved and has bit 7 set, so that one ASL activates it. That loses
 * bit 0, so every frame has a blank row below it. With `keepsLimit`, the limit is stored unchanged.
 */
export function emitPlayerSetup(context: KernelContext, index: number, keepsLimit = false): Statement[] {
  const start = `player${index}_y`;
  const encodeLimit = asm`
        ldy ${start}
        cpy #${SCREEN_HEIGHT}
        bcc .inactive${index}
        cpy #${SCREEN_HEIGHT + 129}  ; the start of a player whose y is -128 to 0
        bcc .active${index}
.inactive${index}:
        sec
        ror
.active${index}:
`;
  return asm`
        ${emitStartConversion(index)}
        ldx ${context.sprites.isAnimated ? `animation_frame${index}` : `player${index}_sprite`}
        ${emitPointerSetup(`toady_shape${index}`, "shape", start)}
        ${emitPointerSetup(`toady_colours${index}`, "colours", start)}
        ${emitBottomLoad(start, `.bottom${index}`)}
        ${keepsLimit ? [] : encodeLimit}
        sta toady_limit+${index}
`;
}

/** Loads A with the colour of a missile outside its player's rows: that of the last row of frame X. */
export const MISSILE_COLOUR_LOAD = asm`lda toady_missileColours,x`;

const emitHeightComplement = (context: KernelContext, name: MissileName): Statement[] =>
  context.findConstant(name, "height") === undefined ? asm`lda ${name}_height\neor #$ff\nsta ${name}_height` : [];

/** The object is enabled while its decremented `y` exceeds the complement of its height. */
function emitMissileSlot(context: KernelContext, name: MissileName): Statement[] {
  const height = context.findConstant(name, "height");
  const operand = height === undefined ? `${name}_height` : `#${255 - height}`;
  return asm`
        ${emitDelay(height === undefined ? 0 : 2)}
        lda ${operand}
        dcp ${name}_y
        sbc ${operand}
        sta ENA${REGISTER_SUFFIXES[name]}
`;
}

/** Stella detects paddles from the first two instructions. */
const emitPaddleSlot = (index: number, labelSuffix: string): Statement[] => asm`
        bit INPT${index}
        bmi .charged${index}${labelSuffix} ; @page
        sty paddle${index}_position
        bpl .read${index}${labelSuffix} ; @page @to .read${index}${labelSuffix}
.charged${index}${labelSuffix}:
        ${emitDelay(5)}
.read${index}${labelSuffix}:
        ${emitDelay(3)}
`;

/** Loads X with the index of the playfield row's first byte, in 5 cycles if `isScrolled`, and otherwise in 4. */
export const emitRowLookup = (context: KernelContext): Statement[] =>
  isScrolled(context) ? asm`lax (toady_rows),y ; @page` : asm`ldx toady_rowIndexes,y ; @page ${SCREEN_HEIGHT}`;

const emitRowColourSlot = (context: KernelContext): Statement[] => asm`
        ${emitDelay(isScrolled(context) ? 2 : 3)}
        ${emitRowLookup(context)}
        lda toady_rowColours,x ; @page ${2 * context.rowHeights.length - 1}
        sta COLUPF
`;

export const listPaddles = (context: KernelContext): number[] =>
  ([0, 1, 2, 3] as const).filter((index) => context.isUsed(`paddle${index}`));

/**
 * Returns `slotCount` pieces of code of `SLOT_CYCLES` each. Those that must run in the horizontal blank come last.
 * Throws if the game needs more.
 */
export function emitSlots(
  context: KernelContext,
  kernelName: string,
  missiles: readonly MissileName[],
  slotCount: number,
  labelSuffix = "",
): Statement[][] {
  const tasks = [
    ...listPaddles(context).map((index) => [`paddles[${index}].position`, emitPaddleSlot(index, labelSuffix)] as const),
    ...missiles.map((name) => [name, emitMissileSlot(context, name)] as const),
    ...(context.rowColours ? [["rowColours", emitRowColourSlot(context)] as const] : []),
  ];
  if (tasks.length > slotCount)
    throw createKernelFullError(
      kernelName,
      tasks.map(([name]) => name),
      slotCount,
    );
  return [
    ...Array.from({ length: slotCount - tasks.length }, () => emitDelay(SLOT_CYCLES)),
    ...tasks.map(([, code]) => code),
  ];
}

/** Emits the setup of the missiles, the paddles and the scroll position. */
export const emitSlotSetup = (context: KernelContext, missiles: readonly MissileName[]): Statement[] => asm`
        ${missiles.map((name) => emitHeightComplement(context, name))}
        ${listPaddles(context).map((index) => asm`lda #${SCREEN_HEIGHT - 1}\nsta paddle${index}_position`)}
        ${
          isScrolled(context)
            ? asm`
        lda #<(toady_rowIndexes + ${context.rowHeights[0] - 1})
        sec
        sbc playfield_scrollOffset
        sta toady_rows
        lda #>toady_rowIndexes
        sta toady_rows+1`
            : []
        }
`;

/** Emits the start of the picture, which ends on cycle 15 of `PICTURE_LINE`. */
export const emitPictureStart = (emitWait: (line: number, label: string) => Statement[]): Statement[] => asm`
        ldy #1
        sty VDELP0
        sty VDELBL
        ${emitWait(PICTURE_LINE, ".waitForPicture")}
        lda #0
        sta VBLANK
        sta HMCLR
        sta CXCLR
        ldy #${SCREEN_HEIGHT - 1}
        nop                 ; @15
`;

/** Emits the end of the picture, which restores the fields that the kernel has changed. */
export const emitPictureEnd = (
  context: KernelContext,
  players: readonly number[],
  missiles: readonly MissileName[],
): Statement[] => asm`
        lda #0
        sta WSYNC           ; starts line ${FOOTER_LINE}
        sta COLUBK
        ${missiles.filter((name) => name !== "ball").map((name) => asm`sta ENA${REGISTER_SUFFIXES[name]}`)}
        sta GRP0
        sta ENABL
        sta GRP1
        ${context.isUsed("playfield") ? asm`sta PF1\nsta PF2` : []}
        sta GRP0            ; clears the delayed copy of GRP1
        sta VDELP0
        sta VDELBL
        ${players.map(emitStartConversion)}
        ${missiles.map((name) => asm`lda ${name}_y\nclc\nadc #${SCREEN_HEIGHT}\nsta ${name}_y\n${emitHeightComplement(context, name)}`)}
        jmp ${FOOTER_LABEL}
`;

/** Returns the playfield's tables, if a kernel reads them. */
export function createRowSections(context: KernelContext): Section[] {
  const { rowHeights, rowColours, palette } = context;
  if (!context.isUsed("playfield") && !rowColours) return [];
  const length = SCREEN_HEIGHT + (isScrolled(context) ? rowHeights[0] - 1 : 0);
  const tables = {
    toady_rowIndexes: Array.from({ length }, (_, index) => 2 * findRowIndex(rowHeights, length - 1 - index)),
    ...(rowColours && { toady_rowColours: rowColours.flatMap((colour) => [palette(colour), 0]) }),
  };
  return Object.entries(tables).map(([label, bytes]) => ({
    name: "playfield rows",
    bank: 0,
    lead: 0,
    statements: emitTable(label, bytes),
  }));
}
