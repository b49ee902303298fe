/**
 * The kernel for the 17 scanlines above the room: draws the HUD, then initialises the room kernel's registers and
 * variables.
 */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import type { Palette } from "../../../vcs/colours.ts";
import {
  allocateScratchBytes,
  emitHorizontalPosition,
  emitTable,
  emitTables,
  getHighByte,
  getLowByte,
} from "../../../vcs/kernel-macros.ts";
import { MAX_HEALTH } from "../display.ts";
import { encodeEarlyMotion, HERO_FLASHING, ROOM_LEFT_MARGIN, SWORD_HIDDEN, TOP_LINE_PAIR } from "../encoding.ts";
import { ICON_HEIGHT, ROOM_ROWS } from "../geometry.ts";
import { type GraphicsData, getDominantColour, type SpriteBank } from "../graphics.ts";
import { HEALTH_BAR_LINES, HEART, ICON_X, padFrame } from "../screen-layout.ts";
import { CUSTOM_HUD_VARIABLES, emitCustomHudDrawing, emitCustomHudTables } from "./custom-hud.ts";
import {
  emitCountPointers,
  emitDigitTable,
  emitIconPointer,
  getFillMask,
  ICON_TABLE_ALIGNMENT,
  ONES_OFFSET,
} from "./hud-parts.ts";
import { packIntoPages } from "./pages.ts";
import { listHeroPointers } from "./sprite-packer.ts";

export const HUD_LABEL = "hud_enter";

/** The cycle on which the kernel dispatch, if it is in the same bank, reaches `HUD_LABEL`. */
export const HUD_ENTRY_CYCLE = 20;
const FAR_JUMP_CYCLES = 7;

const HUD_VARIABLES = allocateScratchBytes({
  hud_bar1: 2,
  hud_bar2: 2,
  hud_bar3: 2,
  hud_icon: 2,
  hud_tens: 2,
  hud_ones: 2,
});

/**
 * Emits one line of VSYNC, from cycle 0, that sets up the TIA for the HUD. Without HMOVE, a strobe on cycle c positions
 * a player at pixel 3c - 63.
 */
export const emitHudSetup = (palette: Palette): Statement[] => asm`
        lda #0
        sta NUSIZ0
        sta REFP0
        sta REFP1
        sta VDELP0
        sta VDELP1
        sta COLUBK
        sta RESP0           ; @${(HEART.x + 63) / 3}
        sta GRP0
        sta GRP1
        sta ENAM0
        sta ENABL
        sta PF1
        sta PF2
        lda #${palette(HEART.colour)}
        sta COLUP0
        lda #1              ; two copies: the icon and the count
        sta NUSIZ1
        lda #$21            ; a reflected playfield, and a ball of 4 pixels
        sta CTRLPF
        nop
        sta RESP1           ; @${(ICON_X + 63) / 3}
`;

const emitBarLookup = (field: string, barIndex: number): Statement[] => asm`
        ldx.w display_${field}
        lda hud_barMsbFirst+16,x ; @page ${MAX_HEALTH + 1}
        sta hud_bar1+${barIndex}
        lda hud_barLsbFirst,x
        sta hud_bar2+${barIndex}
        lda hud_barMsbFirst,x ; @page ${MAX_HEALTH + 1}
        sta hud_bar3+${barIndex}
`;

/** With `isFar`, the icon table is aligned, so that its read cannot cross a page and the set-up still fits in two lines. */
const emitHudDrawing = (isFar: boolean): Statement[] => asm`
        ${emitBarLookup("health", 0)}
        ${emitBarLookup("maxHealth", 1)}
        ldx.w display_icon
        lda #0
        sta VBLANK          ; @..22
        ${emitIconPointer(isFar)}
        lda hud_iconColour,x
        sta COLUP1
        lda #>hud_digits
        sta hud_tens+1
        sta hud_ones+1
        ${emitCountPointers("hud_tens", "hud_ones")}
        ldy #${ICON_HEIGHT - 1}
.line:
        sta WSYNC               ; @..152
        lda hud_barColours,y  ; @page 8
        sta COLUPF
        lda hud_heart,y         ; @page 8
        sta GRP0
        ldx hud_barIndexes,y    ; @page 8
        lda hud_bar1,x
        sta PF1                 ; @..27
        lda hud_bar2,x
        sta PF2                 ; @..38
        lda (hud_icon),y        ; @page
        sta GRP1
        lda hud_bar3,x
        sta.w PF2               ; @48
        lda #0
        sta PF1                 ; @39..59
        lda (hud_tens),y        ; @page
        ora (hud_ones),y        ; @page
        sta GRP1                ; @65..67 between the two copies
        dey
        bpl .line               ; @page
`;

const ROW_INDEXES = Array.from({ length: ROOM_ROWS }, (_, row) => row);

const COPY_WALL_COLOURS = ROW_INDEXES.flatMap(
  (row) => asm`
        lda hud_wallColours${row},x
        sta room_wallColours+${row}
`,
);

const JMP_BYTES = 3;

const getJumpLabel = (bankIndex: number): string => `hud_spriteBank${bankIndex}`;

/** Each part fits in the 5 free cycles after one horizontal positioning. The kernel writes `room_colours` before use. */
const BANK_LOOKUP = [asm`ldx.w spriteBank_index`, asm`ldy hud_bankJumps,x ; @page 1`, asm`sty room_colours`];

const JUMP_TO_ROOM = asm`
        lda #1
        sta VDELP1
        ldy #${TOP_LINE_PAIR + 1}
        jmp room_enter      ; @41 plus 7 cycles in the trampoline
`;

const emitJumpToBank = (entryLabels: readonly string[]): Statement[] => asm`
        lda #1
        sta VDELP1
        lda #>${getJumpLabel(0)}
        sta room_colours+1
        ldy #${TOP_LINE_PAIR}
        jmp (room_colours)      ; @to ${entryLabels.map((_, index) => getJumpLabel(index)).join(",")}
`;

/** The alignment keeps the jumps within one page. With the trampoline, each ends on cycle 61. */
const emitBankJumps = (entryLabels: readonly string[]): Statement[] => asm`
        align ${2 ** Math.ceil(Math.log2(JMP_BYTES * entryLabels.length))}
        ${entryLabels.map((label, index) => asm`${getJumpLabel(index)}: jmp ${label} ; @54`)}
        ${emitTable(
          "hud_bankJumps",
          entryLabels.map((_, index) => getLowByte(getJumpLabel(index))),
        )}
`;

/**
 * On entry, the HUD's last line has left P0 blank, P1 with the count's blank row, and the playfield black.
 * `entryLabels` is empty unless the game has several sprite banks.
 */
function emitRoomSetup(entryLabels: readonly string[], headSlot: number): Statement[] {
  const isBanked = entryLabels.length > 0;
  const bankLookup = BANK_LOOKUP.map((part) => (isBanked ? part : []));
  return asm`
hud_setUpRoom:
        ${emitHorizontalPosition("P0", ROOM_LEFT_MARGIN, "display_heroX")}
        ${bankLookup[0]}
        ${emitHorizontalPosition("BL", ROOM_LEFT_MARGIN, "display_projectileX")}
        ${bankLookup[1]}
        ${emitHorizontalPosition("M0", ROOM_LEFT_MARGIN, "display_swordX")}
        ${bankLookup[2]}
        sta WSYNC           ; @..76
        sta HMOVE
        ldx.w display_colourScheme
        ${COPY_WALL_COLOURS}
        ldy hud_floor,x

        lda.w display_heroFrame
        and #${HERO_FLASHING - 1}
        tax
        lda.w display_heroY
        sta room_heroRun
        clc
        adc hud_heroShape,x
        sta room_heroShape
        lda hud_heroPage,x
        sta room_heroShape+1
        lda #room_unmirrored
        bit.w display_heroFrame
        bpl .setReflection
        lda #room_mirrored
.setReflection:
        sta REFP0
        bvc .colours
        ldx #0
.colours:
        lda room_heroRun
        adc hud_heroColours,x
        sta room_heroColours
        lda hud_heroPage,x
        sta room_heroColours+1

        lda.w display_swordSize
        sta NUSIZ0
        cmp #${SWORD_HIDDEN}
        lda #>room_swordRuns
        sta room_heroRun+1
        adc #0              ; only the next page, the projectile's, has 88 clear entries
        sta room_swordRun+1
        lda #>room_rows
        sta room_projectileRun+1
        lda #>room_strobe0
        sta room_strobeVector+1
        lda.w display_projectileRun
        sta room_projectileRun
        lda.w display_swordRun
        sta room_swordRun
        lda #${encodeEarlyMotion(0)}
        sta HMP0
        sta HMM0
        sta HMBL
        lda #0
        sta WSYNC           ; @153..228

        sty COLUBK
        sta PF2
        sta.w GRP0          ; also clears the delayed copy of GRP1
        ${isBanked ? asm`sta room_row` : []}
        ldx.w actors_nextOrWait+${headSlot}
        stx room_slot
        lda.w actors_startCounter,x     ; @page 1
        sta room_startCounter
        lda.w actors_frame,x  ; @page 1
        sta room_frame
        ${isBanked ? emitJumpToBank(entryLabels) : JUMP_TO_ROOM}
`;
}

/** The tables are ordered from the bottom line up. */
function emitFixedTables(palette: Palette): Statement[] {
  return emitTables({
    hud_heart: HEART.rows.toReversed(),
    hud_barColours: HEALTH_BAR_LINES.map(({ colour }) => palette(colour)).reverse(),
    hud_barIndexes: HEALTH_BAR_LINES.map(({ showsMaximum }) => Number(showsMaximum)).reverse(),
    hud_barMsbFirst: Array.from({ length: MAX_HEALTH + 17 }, (_, index) => 0xff - getFillMask(MAX_HEALTH - index)),
    hud_barLsbFirst: Array.from({ length: MAX_HEALTH + 1 }, (_, index) => getFillMask(index - 8)),
  }).flat();
}

function emitGameTables({ icons, colourSchemes }: GraphicsData, palette: Palette, spriteBank: SpriteBank): Statement[] {
  const hero = listHeroPointers(spriteBank);
  // Index 0 (no icon) is the blank digit.
  const iconAddresses = [
    ["hud_digits", ONES_OFFSET - ICON_HEIGHT] as const,
    ...icons.map((_, icon) => ["hud_icons", icon * ICON_HEIGHT] as const),
  ];
  const columns = {
    hud_iconLow: iconAddresses.map(([label, offset]) => getLowByte(label, offset)),
    hud_iconHigh: iconAddresses.map(([label, offset]) => getHighByte(label, offset)),
    hud_iconColour: [0, ...icons.map((icon) => palette(getDominantColour(icon)))],
    hud_heroShape: hero.map(({ shape }) => shape),
    hud_heroColours: hero.map(({ colours }) => colours),
    hud_heroPage: hero.map(({ page }) => page),
    hud_floor: colourSchemes.map(({ floor }) => palette(floor)),
  };
  const iconRows = icons.flatMap((icon) => padFrame(icon).rows.toReversed());
  const wallColours = ROW_INDEXES.map((row) =>
    emitTable(
      `hud_wallColours${row}`,
      colourSchemes.map(({ walls }) => palette(walls[row])),
    ),
  );
  return asm`
        ${emitTables(columns)}
        align ${ICON_HEIGHT}
        ${emitTable("hud_icons", iconRows)}
        ${wallColours}
`;
}

/** Emits the HUD kernel and its tables. They must be page-aligned, and in a different bank from the room kernel. `isFar` is true if they are not in the frame loop's bank. */
export const emitHud = (
  graphics: GraphicsData,
  palette: Palette,
  sprites: SpriteBank,
  entryLabels: readonly string[],
  isFar: boolean,
): Statement[] => [
  ...(graphics.hud ? CUSTOM_HUD_VARIABLES : HUD_VARIABLES),
  ...emitDigitTable(graphics.font),
  ...(graphics.hud
    ? [...packIntoPages(emitCustomHudTables(graphics.hud, palette)), ...asm`align 256`]
    : emitFixedTables(palette)),
  ...asm`${HUD_LABEL}: ; @from ${HUD_ENTRY_CYCLE + (isFar ? FAR_JUMP_CYCLES : 0)}`,
  ...(graphics.hud ? emitCustomHudDrawing(graphics.hud, isFar) : emitHudDrawing(isFar)),
  ...emitRoomSetup(entryLabels, graphics.actorSlotCount),
  ...(isFar ? asm`align ${ICON_TABLE_ALIGNMENT}` : []),
  ...emitGameTables(graphics, palette, sprites),
  ...(entryLabels.length > 0 ? emitBankJumps(entryLabels) : []),
];
