/**
 * Generates the 8 scanlines of a HUD with a game's own layout. Each gauge is an icon and two digits, drawn by two copies
 * of one player. The health bar is the left half of the playfield, whose right half is blacked out in each line.
 * X is 0 throughout.
 */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import type { Palette } from "../../../vcs/colours.ts";
import { allocateScratchBytes, emitDelay, emitTable, emitTables } from "../../../vcs/kernel-macros.ts";
import { MAX_HEALTH, MAX_HUD_NUMBER } from "../display.ts";
import { ICON_HEIGHT } from "../geometry.ts";
import { type Gauge, getDominantColour, type HudLayout } from "../graphics.ts";
import {
  DIGITS_OFFSET,
  getBarLength,
  HUNDREDS_OFFSET,
  hasHeart,
  ITEM_OFFSET,
  isWideGauge,
  listGaugePositions,
  SHORT_BAR_CELLS,
  SHORT_BAR_COLOURS,
} from "../hud-layout.ts";
import { HEART, padFrame } from "../screen-layout.ts";
import { emitCountPointers, emitIconPointer, getFillMask, ONES_OFFSET } from "./hud-parts.ts";
import { createStep, createTimedStore, emitSchedule, type Step } from "./schedule.ts";

/** What one copy of a player shows. */
interface Copy {
  readonly x: number;
  /** Loads row Y into A. */
  readonly load: Step;
  /** Whether row 0, the bottom one, is blank. */
  readonly isBottomBlank?: boolean;
}

interface Player {
  readonly copies: readonly Copy[];
  readonly nusiz: number;
  /** Undefined if it is the colour of the selected item. */
  readonly colour?: number;
}

const NUSIZ = { single: 0, close: 1, medium: 2 };

const loadTable = (label: string): Step => createStep(4, asm`lda ${label},y ; @page ${ICON_HEIGHT}`);
const LOAD_ITEM_ICON = createStep(5, asm`lda (hud_icon),y ; @page`);
const loadDigits = (pair: number): Step =>
  createStep(
    10,
    asm`
        lda (hud_tens${pair}),y ; @page
        ora (hud_ones${pair}),y ; @page`,
  );

function createPlayer(gauge: Gauge, index: number, x: number): Player {
  const isItem = gauge.kind === "item";
  return {
    copies: [
      { x, load: isItem ? LOAD_ITEM_ICON : loadTable(`hud_gaugeIcon${index}`) },
      { x: x + DIGITS_OFFSET, load: loadDigits(index), isBottomBlank: true },
    ],
    nusiz: NUSIZ.close,
    colour: isItem ? undefined : getDominantColour(gauge.icon),
  };
}

/** Returns P0, then P1, as far as they are used. */
function listPlayers(layout: HudLayout): Player[] {
  const [first, item] = layout.gauges;
  const positions = listGaugePositions(layout);
  const players = layout.gauges.map((gauge, index) => createPlayer(gauge, index, positions[index]));
  if (hasHeart(layout)) {
    const copies = [{ x: HEART.x, load: loadTable("hud_heart"), isBottomBlank: true }];
    return [{ copies, nusiz: NUSIZ.single, colour: HEART.colour }, ...players];
  }
  if (first?.kind !== "number" || !isWideGauge(first)) return players;
  // A strobe cannot put P1 8 pixels from P0, so it is 9 away and its digits are shifted left.
  const { code, cycles } = first.digitCount > 3 ? loadDigits(1) : createStep(5, asm`lda (hud_ones1),y ; @page`);
  const load = createStep(cycles + 2, [...code, ...asm`asl`]);
  const copies = [
    { x: positions[0] + HUNDREDS_OFFSET, load, isBottomBlank: true },
    ...(item ? [{ x: positions[0] + ITEM_OFFSET, load: LOAD_ITEM_ICON }] : []),
  ];
  return [players[0], { copies, nusiz: item ? NUSIZ.medium : NUSIZ.single, colour: players[0].colour }];
}

const storeConstant = (register: string, value: number): Step => createStep(5, asm`lda #${value}\nsta ${register}`);
const storeZero = (register: string): Step => createStep(3, asm`stx ${register}`);

const CLEARED_REGISTERS = "REFP0 REFP1 VDELP0 VDELP1 COLUBK COLUPF GRP0 GRP1 ENAM0 ENABL PF1 PF2".split(" ");

/** Emits the line of VSYNC that sets up the TIA. A strobe on cycle c positions a player at pixel 3c - 63. */
export function emitCustomHudSetup(layout: HudLayout, palette: Palette): Statement[] {
  const players = listPlayers(layout);
  const strobes = players.map(({ copies: [{ x }] }, index) =>
    createTimedStore("a", `RESP${index}`, (x + 63) / 3, (x + 63) / 3),
  );
  return emitSchedule(
    [createStep(2, asm`ldx #0`), ...strobes],
    [
      ...CLEARED_REGISTERS.map(storeZero),
      // With no reflection, the playfield's right half starts with 16 blank pixels, in which its colour can change.
      storeConstant("CTRLPF", 0x20),
      ...players.flatMap(({ nusiz, colour }, index) => [
        storeConstant(`NUSIZ${index}`, nusiz),
        ...(colour === undefined ? [] : [storeConstant(`COLUP${index}`, palette(colour))]),
      ]),
    ],
  );
}

/** Sets the pointers of digit pair `pair` from `variable`, which holds 0 to `MAX_HUD_NUMBER`. */
const emitNumberPointers = (pair: number, variable: string): Step =>
  createStep(
    18,
    asm`
        ldx.w ${variable}
        lda hud_tensOffsets,x   ; @page ${MAX_HUD_NUMBER + 1}
        sta hud_tens${pair}
        lda hud_onesOffsets,x   ; @page ${MAX_HUD_NUMBER + 1}
        sta hud_ones${pair}`,
  );

/** Sets the playfield to the length whose index is in `register`. */
const emitBarStores = (register: "x" | "y"): Statement[] => asm`
        lda hud_barLeft,${register}       ; @page ${2 * (MAX_HEALTH + 1)}
        sta PF1
        lda hud_barRight,${register}      ; @page ${2 * (MAX_HEALTH + 1)}
        sta PF2
`;

/** The kernel dispatch leaves the carry set, which the table allows for. */
const SET_UP_BAR = createStep(
  28,
  asm`
        ldx.w display_maxHealth
        lda hud_barScales,x     ; @page ${MAX_HEALTH + 1}
        adc.w display_health
        tax
        ${emitBarStores("x")}`,
);

function listSetUpSteps(layout: HudLayout, isFar: boolean): Step[] {
  const { hasHealthBar, gauges } = layout;
  const isWide = isWideGauge(gauges[0]);
  const gaugeSteps = gauges.flatMap((gauge, index): Step[] => {
    if (gauge.kind === "number") {
      const { valueIndex } = gauge;
      if (valueIndex === undefined) return [emitNumberPointers(index, "display_health")];
      return (isWide ? [0, 1] : [0]).map((offset) =>
        emitNumberPointers(index + offset, `hudNumbers_values+${valueIndex + offset}`),
      );
    }
    const loadIcon = createStep(18, asm`ldx.w display_icon\n${emitIconPointer(isFar)}`);
    if (isWide) return [loadIcon];
    const setColour = createStep(7, asm`lda hud_iconColour,x\nsta COLUP${index + Number(hasHeart(layout))}`);
    return [loadIcon, setColour, createStep(26, emitCountPointers(`hud_tens${index}`, `hud_ones${index}`))];
  });
  const pointers = ["hud_tens0", "hud_ones0", "hud_tens1", "hud_ones1"];
  const setPages = createStep(14, asm`lda #>hud_digits\n${pointers.map((pointer) => asm`sta ${pointer}+1`)}`);
  return [...(hasHealthBar ? [SET_UP_BAR] : []), ...gaugeSteps, setPages];
}

/** The cycles between which the playfield is blank, after the health bar and before its repetition. */
const BLACKOUT = createTimedStore("x", "COLUPF", 50, 54);

const UNDERLINE = createStep(
  31,
  asm`
        lda #${SHORT_BAR_COLOURS[ICON_HEIGHT - 1]}
        sta COLUPF
        ldy.w display_maxHealth
        lda hud_maxIndexes,y    ; @page ${MAX_HEALTH + 1}
        tay
        ${emitBarStores("y")}
        ldy #0`,
);

/** The last line also leaves the players blank, and the playfield as the room's set-up expects it. */
function emitLine(layout: HudLayout, isLast: boolean): Statement[] {
  const players = listPlayers(layout);
  const updates = players.flatMap(({ copies }, player) =>
    [...copies, ...(isLast && !copies.at(-1)?.isBottomBlank ? [undefined] : [])].map((copy, index) => {
      // A store takes effect after the previous copy, and before this one.
      const minCycle = index === 0 ? 0 : Math.ceil((copies[index - 1].x + 75) / 3);
      const maxCycle = copy ? Math.floor((copy.x + 66) / 3) : 73;
      const load = isLast && copy?.isBottomBlank ? undefined : copy?.load;
      return {
        minCycle,
        maxCycle,
        load,
        store: createTimedStore(load ? "a" : "x", `GRP${player}`, minCycle, maxCycle),
      };
    }),
  );
  const steps = updates
    .sort((a, b) => a.minCycle - b.minCycle || a.maxCycle - b.maxCycle)
    .flatMap(({ load, store }) => (load ? [load, store] : [store]));
  if (!layout.hasHealthBar) return emitSchedule(steps, isLast ? [storeConstant("CTRLPF", 0x21)] : []);

  const insertBefore = (minCycle: number, ...newSteps: Step[]): void => {
    const index = steps.findIndex((step) => (step.minCycle ?? 0) >= minCycle);
    steps.splice(index < 0 ? steps.length : index, 0, ...newSteps);
  };
  insertBefore(50, BLACKOUT);
  if (isLast) {
    insertBefore(50, createTimedStore("x", "PF1", 39, 51));
    insertBefore(65, storeConstant("CTRLPF", 0x21));
  }
  const setColour = createStep(7, [...loadTable("hud_barColours").code, ...asm`sta COLUPF`]);
  // The heart is left of the bar, so its store is first.
  steps.splice(hasHeart(layout) ? (isLast ? 1 : 2) : 0, 0, isLast ? UNDERLINE : setColour);
  return emitSchedule(steps);
}

/** The set-up must last into the second of its two scanlines, where VBLANK ends. */
const MIN_SET_UP_CYCLES = 58;

/** The code must not cross a page boundary. It falls through to the room's set-up. */
export function emitCustomHudDrawing(layout: HudLayout, isFar: boolean): Statement[] {
  const steps = listSetUpSteps(layout, isFar);
  const delay = MIN_SET_UP_CYCLES - steps.reduce((sum, { cycles }) => sum + cycles, 0);
  return asm`
        ${steps.map(({ code }) => code)}
        ${delay > 0 ? emitDelay(delay + 1) : []}
        ldx #0
        ldy #${ICON_HEIGHT - 1}
        stx VBLANK
.line:
        sta WSYNC               ; @..152
        ${emitLine(layout, false)}
        dey
        bne .line
        sta WSYNC               ; @..76
        ${emitLine(layout, true)}
`;
}

export const CUSTOM_HUD_VARIABLES = allocateScratchBytes({
  hud_icon: 2,
  hud_tens0: 2,
  hud_ones0: 2,
  hud_tens1: 2,
  hud_ones1: 2,
});

const listIntegers = (max: number): number[] => Array.from({ length: max + 1 }, (_, value) => value);

/** Returns tables that must each be within one page. The bar's tables have the full scale, then the reduced one. */
export function emitCustomHudTables(layout: HudLayout, palette: Palette): Statement[][] {
  const healthValues = listIntegers(MAX_HEALTH);
  const barLengths = [0, MAX_HEALTH].flatMap((maxHealth) =>
    healthValues.map((value) => getBarLength(value, maxHealth)),
  );
  const getScaleOffset = (maxHealth: number): number => (maxHealth > SHORT_BAR_CELLS ? healthValues.length : 0);
  const barTables = {
    hud_barLeft: barLengths.map((length) => 0xff - getFillMask(8 - length)),
    hud_barRight: barLengths.map((length) => getFillMask(length - 8)),
    hud_barScales: healthValues.map((maxHealth) => (getScaleOffset(maxHealth) - 1) & 0xff),
    hud_maxIndexes: healthValues.map((maxHealth) => getScaleOffset(maxHealth) + maxHealth),
    hud_barColours: SHORT_BAR_COLOURS.map(palette).reverse(),
  };
  const icons = layout.gauges.flatMap((gauge, index) =>
    gauge.kind === "number" ? [emitTable(`hud_gaugeIcon${index}`, padFrame(gauge.icon).rows.toReversed())] : [],
  );
  const numberTables = {
    hud_tensOffsets: listIntegers(MAX_HUD_NUMBER).map((value) => ICON_HEIGHT * Math.floor(value / 10)),
    hud_onesOffsets: listIntegers(MAX_HUD_NUMBER).map((value) => ICON_HEIGHT * (value % 10) + ONES_OFFSET),
  };
  return [
    ...icons,
    ...emitTables({
      ...(hasHeart(layout) && { hud_heart: HEART.rows.toReversed() }),
      ...(layout.hasHealthBar && barTables),
      ...(icons.length > 0 && numberTables),
    }),
  ];
}
