/**
 * The room kernel: 88 pairs of scanlines, without WSYNC. Y counts the pairs down, and X is the row index in the wall
 * bitmap.
 *
 * Every line writes the playfield four times, on cycles 20 to 48, which leaves 48 cycles before each line. Those before
 * a pair's first line draw the hero and set the wall colour; those before its second draw the sword and the projectile.
 * The remaining cycles either draw one row of an actor, or perform one of the four stages that reposition P1 for the
 * next actor.
 */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { allocateScratchBytes, emitDelay, emitTable, getLowByte, OVERSCAN_LABEL } from "../../../vcs/kernel-macros.ts";
import { encodeEarlyMotion, RESP1_TIMINGS, RUN_BASES, TOP_LINE_PAIR } from "../encoding.ts";
import {
  CELL_HEIGHT,
  HERO_HEIGHT,
  HORIZONTAL_SWORD,
  PROJECTILE_SHAPE,
  ROOM_ROWS,
  VERTICAL_SWORD,
} from "../geometry.ts";
import { WHITE } from "../graphics.ts";

/** The entry from the HUD in a game with several sprite banks, whose indirect jump takes more cycles. `__` keeps the scope of local labels. */
export const LATE_ENTRY_LABEL = "room_enter__late";

export const ROOM_VARIABLES = allocateScratchBytes({
  room_heroShape: 2,
  room_heroColours: 2,
  room_heroRun: 2,
  room_swordRun: 2,
  room_projectileRun: 2,
  room_shape: 2,
  room_colours: 2,
  room_strobeVector: 2,
  room_wallColours: ROOM_ROWS,
  room_slot: 1,
  room_startCounter: 1,
  room_frame: 1,
  room_row: 1,
  room_pair: 1,
  room_temp: 1,
});

/** Absolute addressing has the same size and cycle count wherever the compiler allocates `display.cells`. */
const emitWallLoad = (strip: number): Statement[] =>
  asm`lda.w display_cells+${strip * ROOM_ROWS},x ; @page ${ROOM_ROWS}`;

const LEFT_PF1 = asm`
        ${emitWallLoad(0)}
        sta PF1             ; @..27
`;
const LEFT_PF2 = asm`
        ${emitWallLoad(1)}
        sta PF2             ; @..38
`;
const RIGHT_PF1 = asm`
        ${emitWallLoad(3)}
        sta PF1             ; @39..59
`;
const RIGHT_PF2 = asm`
        ${emitWallLoad(2)}
        sta PF2             ; @48
`;
const PLAYFIELD = [...LEFT_PF1, ...LEFT_PF2, ...RIGHT_PF1, ...RIGHT_PF2];

const LOAD_ROW_INDEX = asm`ldx room_rows,y ; @page ${TOP_LINE_PAIR + 1}`;

const WALL_COLOUR = asm`
        lda room_wallColours,x
        sta COLUPF          ; @..27
`;

const SWORD_AND_PROJECTILE = asm`
        lda (room_projectileRun),y    ; @page
        sta ENABL               ; @..27
        lda (room_swordRun),y   ; @page
        sta ENAM0               ; @..27
`;

/**
 * Both paths take 24 cycles. The write to GRP0 also latches the actor's delayed GRP1. Control never falls through into
 * `outOfLineCode`.
 */
const emitHeroRow = (outOfLineCode: Statement[] = []): Statement[] => asm`
        lda (room_heroRun),y        ; @page
        bmi .hero                   ; @page
        ${emitDelay(4)}
        lda #0
        sta GRP0
        lda #${WHITE}               ; for the sword
        jmp .heroColour
        ${outOfLineCode}
.hero:
        lda (room_heroShape),y      ; @page
        sta GRP0
        lda (room_heroColours),y    ; @page
.heroColour:
        sta COLUP0                  ; @..27
`;

const emitStrobe = (index: number): Statement[] => asm`sta RESP1 ; @${RESP1_TIMINGS[index].cycle}`;

const emitFixedMotion = (index: number): Statement[] => asm`
        lda #${encodeEarlyMotion(RESP1_TIMINGS[index].leftShift)}
        sta HMP1
`;

const LOAD_NEXT_SLOT = asm`
        ldx room_slot
        lda.w actors_nextOrWait,x ; @page 1
`;
const ADVANCE_SLOT = [...LOAD_NEXT_SLOT, ...asm`sta room_slot`];

/**
 * Emits a line that strobes RESP1 after the playfield writes. The strobe's position in `instructions` determines its
 * cycle.
 */
const emitLateStrobeLine = (index: number, ...instructions: Statement[][]): Statement[] => asm`
room_strobe${index}:
        ${PLAYFIELD}
        ${instructions}
        sta HMOVE           ; @73
        jmp room_afterStrobe
`;

/**
 * One scanline for each coarse position of P1. The first three free cycles for the strobe by writing the right PF1
 * late.
 */
const STROBE_LINES = asm`
room_strobe0:
        ${LEFT_PF1}
        ${emitWallLoad(1)}
        sta.w RESP1         ; @${RESP1_TIMINGS[0].cycle}
        sta PF2             ; @..38
        ${emitDelay(3)}
        ${RIGHT_PF2}
        jmp room_afterEarlyStrobe
room_strobe1:
        ${[LEFT_PF1, LEFT_PF2, emitDelay(3), emitStrobe(1), emitWallLoad(2)]}
        sta.w PF2           ; @48
        jmp room_afterEarlyStrobe
room_strobe2:
        ${[LEFT_PF1, LEFT_PF2, emitDelay(4), emitWallLoad(2), emitStrobe(2)]}
        sta PF2             ; @48
        jmp room_afterEarlyStrobe
        ${emitLateStrobeLine(3, emitStrobe(3), emitFixedMotion(3), ADVANCE_SLOT, emitDelay(4))}
        ${emitLateStrobeLine(4, emitFixedMotion(4), emitStrobe(4), ADVANCE_SLOT, emitDelay(4))}
        ${emitLateStrobeLine(5, ADVANCE_SLOT, emitStrobe(5), emitFixedMotion(5), emitDelay(4))}
        ${emitLateStrobeLine(6, ADVANCE_SLOT, emitFixedMotion(6), emitStrobe(6), emitDelay(4))}
        ${emitLateStrobeLine(7, ADVANCE_SLOT, emitFixedMotion(7), emitDelay(4), emitStrobe(7))}
`;

const STROBE_LABELS = RESP1_TIMINGS.map((_, index) => `room_strobe${index}`);

/** This order keeps each loop, and the entry points of the strobe lines, within one page. */
const KERNEL_CODE = asm`
        ${STROBE_LINES}

        ; One pair for each row of the actor. Bit 0 of the colour marks the last row.
room_draw:
        sty room_pair
        ldy room_row
        lda (room_shape),y          ; @page
        sta GRP1
        lda (room_colours),y        ; @page
        sta room_temp
        lsr
        ldy room_pair
        ${SWORD_AND_PROJECTILE}
        dey
        ${PLAYFIELD}
        inc room_row
        ${[emitDelay(2), emitHeroRow()]}
        lda room_temp
        sta COLUP1                  ; @..27
        ${[LOAD_ROW_INDEX, WALL_COLOUR, PLAYFIELD]}
        bcc room_draw               ; @page
        ${emitDelay(4)}

        ; The first pair of a gap, repeated until the next actor is four pairs away, or the room ends.
room_wait:
        lda #0
        sta GRP1
        ldx room_slot
        lda.w actors_startCounter,x         ; @page 1
        sta room_startCounter
        lda.w actors_frame,x      ; @page 1
        sta room_frame
        ${[LOAD_ROW_INDEX, SWORD_AND_PROJECTILE, PLAYFIELD]}
.firstLine:                         ; @48
room_enter:                         ; @from 48
        dey
        beq .done                   ; @page
        lda #0
        sta room_row
        ${emitDelay(4)}
${LATE_ENTRY_LABEL}:                ; @from 61
        ${[LOAD_ROW_INDEX, emitHeroRow(asm`.done: jmp ${OVERSCAN_LABEL}`), WALL_COLOUR, PLAYFIELD]}
        cpy room_startCounter
        bne room_wait               ; @page

        ; The second pair: select the line that strobes RESP1.
room_selectStrobe:
        ldx room_slot
        lda.w actors_encodedX,x        ; @page 1
        sta room_temp
        and #7
        tax
        lda room_strobeTable,x          ; @page 8
        sta room_strobeVector
        ${[LOAD_ROW_INDEX, SWORD_AND_PROJECTILE]}
        dey
        ${PLAYFIELD}
        lda room_temp
        eor #room_unmirrored
        sta REFP1
        ${[LOAD_ROW_INDEX, emitHeroRow(), WALL_COLOUR]}
        jmp (room_strobeVector)           ; @to ${STROBE_LABELS.join(",")}

room_afterEarlyStrobe:
        ${[RIGHT_PF1, emitFixedMotion(0), LOAD_NEXT_SLOT]}
        sta HMOVE           ; @73
        sta room_slot

        ; The third and fourth pairs of a gap: the fine motion, and the pointers to the sprite frame.
room_afterStrobe:
        ${[LOAD_ROW_INDEX, SWORD_AND_PROJECTILE, PLAYFIELD]}
        dey
        ldx.w room_frame
        lda room_coloursLow,x       ; @page 1
        sta room_colours
        ${[LOAD_ROW_INDEX, emitHeroRow(), WALL_COLOUR, PLAYFIELD]}
room_fineMove:
        lda room_temp
        sta HMP1
        ldx room_frame
        lda room_shapeLow,x         ; @page 1
        sta room_shape
        sta NUSIZ1                  ; the address modulo 8 is 5 for a wide shape, otherwise 0
        ${emitDelay(4)}
        sta HMOVE                   ; @74
        ${[LOAD_ROW_INDEX, SWORD_AND_PROJECTILE]}
        dey
        ${PLAYFIELD}
        ldx room_frame
        lda room_framePage,x      ; @page 1
        sta room_shape+1
        sta room_colours+1
        ${[LOAD_ROW_INDEX, emitHeroRow(), WALL_COLOUR, PLAYFIELD]}
        jmp room_draw
        ${emitTable(
          "room_strobeTable",
          STROBE_LABELS.map((label) => getLowByte(label)),
        )}
`;

/** Returns whether `offset` in a run table is inside the run of `height` entries for an object with this `base`. */
const isInRun = (offset: number, base: number, height: number): boolean =>
  offset <= base + TOP_LINE_PAIR && offset > base + TOP_LINE_PAIR - height;

const SWORD_RUNS = Array.from({ length: 256 }, (_, offset) => {
  const isSwordRow =
    isInRun(offset, RUN_BASES.verticalSword, VERTICAL_SWORD.height) ||
    isInRun(offset, RUN_BASES.horizontalSword, HORIZONTAL_SWORD.height);
  return (isSwordRow ? 0x02 : 0) | (isInRun(offset, RUN_BASES.hero, HERO_HEIGHT) ? 0x80 : 0);
});

/**
 * The row index of each line pair, followed by the projectile's run. The last row indexes are 1 and 0, so they also
 * serve as clear entries before that run.
 */
const ROWS_AND_PROJECTILE_RUN = Array.from({ length: 256 }, (_, offset) => {
  if (offset <= TOP_LINE_PAIR) return Math.floor((TOP_LINE_PAIR - offset) / CELL_HEIGHT);
  return isInRun(offset, RUN_BASES.projectile, PROJECTILE_SHAPE.height) ? 0x02 : 0;
});

/** Must be page-aligned. The sprite data and its three lookup tables follow it. */
export const ROOM_KERNEL = asm`
        ${emitTable("room_swordRuns", SWORD_RUNS)}
        ${emitTable("room_rows", ROWS_AND_PROJECTILE_RUN)}
        ${KERNEL_CODE}
`;
