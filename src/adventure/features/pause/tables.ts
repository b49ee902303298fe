/** The layout, the maps and the labels of the pause screen. */
import {
  type AreaMap,
  type Band,
  CHARACTERS,
  countColumns,
  type GraphicsData,
  getGlyphIndex,
  type MapBand,
  TEXT_CELLS,
  type TextScreen,
} from "../../display/index.ts";
import { getReservedHeight, TEXT_SCREEN_HEIGHT } from "../../display/screen-layout.ts";
import { getPauseOptions } from "../../schema/screen-options.ts";
import type { TableContext } from "../../tables/feature.ts";
import { COLOURS, createPlaceholders, createTextBand, formatLabel } from "../../tables/text-screens.ts";
import type { World } from "../../world/index.ts";
import { createPasswordBand } from "../saves/bands.ts";
import { CHECK_SYMBOL_COUNT } from "../saves/password.ts";
import { getSaveTables } from "../saves/table-types.ts";
import { type CounterLines, createCounterLines, listPausedCounters } from "./counters.ts";
import { LABEL_LENGTH, PAUSE_CELLS, STATUS_LABELS } from "./screen.ts";
import type { PauseTables } from "./table-types.ts";

/** The map band indexes its rows with one byte. */
const MAX_MAP_ROWS = 256;

/** The maximum map heights that leave space for two lines of stats, and for the level line. */
const MAP_ROWS = { withFullStats: 8, withLevel: 14 };

/** Returns the number of area maps that one pause screen holds: a power of two. */
const countMapsPerScreen = ({ areas }: World): number =>
  2 ** Math.floor(Math.log2(MAX_MAP_ROWS / Math.max(...areas.map(({ rows }) => rows))));

const COUNTERS_PER_PAGE = 6;
const ALL_CELLS = Array.from({ length: TEXT_CELLS }, (_, cell) => cell);

/** The optional lines of the first page. */
interface PageContents {
  readonly hasFullStats: boolean;
  readonly hasLevel: boolean;
  readonly counterBands: readonly Band[];
  /** Names the page that up opens. */
  readonly hint?: string;
}

/** `label` is the selected item's name, or undefined if the game has no equipment. */
function createFirstPage(
  { game: { saves }, findTables }: TableContext,
  { hasFullStats, hasLevel, counterBands, hint }: PageContents,
  label?: string,
  mapBand?: MapBand,
): TextScreen {
  const saveTables = findTables(getSaveTables);
  const stats = hasFullStats
    ? [
        createTextBand("ATK _  DEF _", COLOURS.blue, PAUSE_CELLS.stats),
        createTextBand("KEYS _", COLOURS.blue, PAUSE_CELLS.stats + 2),
      ]
    : [createTextBand("A:_ D:_ K:_", COLOURS.blue, PAUSE_CELLS.stats)];
  const bands: (Band | false | undefined)[] = [
    hint !== undefined && createTextBand(hint, COLOURS.dim),
    mapBand,
    hasLevel && createTextBand("LV __  XP __", COLOURS.blue, PAUSE_CELLS.level),
    ...stats,
    ...counterBands,
    label !== undefined && createTextBand(`-${label}-`, COLOURS.plain, PAUSE_CELLS.item),
    saveTables && createPasswordBand(saveTables.layout.length + CHECK_SYMBOL_COUNT, saveTables.pageCount),
    saves &&
      saves.saveKey !== false &&
      createTextBand(createPlaceholders(LABEL_LENGTH), COLOURS.dim, PAUSE_CELLS.status),
  ];
  return bands.filter((band) => !!band);
}

/** Returns the cells that the first page does not otherwise use. Saves compute their checksums in the last two. */
function listFreeCells({ game: { saves, levels } }: TableContext, hasItemCells: boolean): number[] {
  const { status, item, level, stats } = PAUSE_CELLS;
  const usedRanges = [
    saves ? [0, saves.saveKey === false ? status : item] : [],
    hasItemCells ? [item, level] : [],
    [levels ? level : stats, saves ? TEXT_CELLS : stats + 3],
  ];
  return ALL_CELLS.filter((cell) => !usedRanges.some(([start, end]) => cell >= start && cell < end));
}

const createAreaMaps = ({ areas, rooms }: World): AreaMap[] =>
  areas.map(({ columns, rows }, area) => {
    const grid = Array.from({ length: rows }, () => new Array<string>(columns).fill("."));
    for (const room of rooms) if (room.area === area) grid[room.row][room.column] = "#";
    return grid.map((row) => row.join(""));
  });

const centreLabel = (label: string): string => {
  const padding = LABEL_LENGTH - countColumns(label);
  return " ".repeat(padding >> 1) + label + " ".repeat(padding - (padding >> 1));
};

/** Each of `labels` has `LABEL_LENGTH` characters. */
function createLabelTables(labels: readonly string[]): { labelGlyphs: number[]; labelStarts: number[] } {
  let text = "";
  const labelStarts = labels.map((padded) => {
    // Adjacent labels share their padding.
    let overlapLength = LABEL_LENGTH;
    while (!text.endsWith(padded.slice(0, overlapLength))) overlapLength--;
    text += padded.slice(overlapLength);
    return text.length - LABEL_LENGTH;
  });
  return { labelGlyphs: [...text].map(getGlyphIndex), labelStarts };
}

/** Returns the fullest first page that fits on the screen. The counters move to pages of their own if they must. */
function choosePageContents(
  context: TableContext,
  counterLines: CounterLines | undefined,
  isFitting: (contents: PageContents) => boolean,
): PageContents {
  const { game, world } = context;
  const { map = "overview" } = getPauseOptions(game);
  const mapRowCount = map === "overview" ? Math.max(...world.areas.map(({ rows }) => rows)) : 0;
  const hasLevel = !!game.levels && mapRowCount <= MAP_ROWS.withLevel;
  const mapHint = map === "explored" ? "UP: MAP" : undefined;
  const listVariants = (counterBands: readonly Band[], hint?: string): PageContents[] =>
    [mapRowCount <= MAP_ROWS.withFullStats, false].map((hasFullStats) => ({
      hasFullStats,
      hasLevel,
      counterBands,
      hint,
    }));
  const candidates = [
    ...(counterLines ? listVariants(counterLines.bands, mapHint) : []),
    ...listVariants([], mapHint ?? "UP: MORE"),
  ];
  return candidates.find(isFitting) ?? { hasFullStats: false, hasLevel, counterBands: [] };
}

export function createPauseTables(context: TableContext): PauseTables {
  const { game, world, items, menus, features } = context;
  const { map = "overview" } = getPauseOptions(game);
  const font = world.glyphs;
  const hasOverviewMap = map === "overview";
  const mapsPerScreen = hasOverviewMap ? countMapsPerScreen(world) : world.areas.length;
  const createMapBand = (firstMap: number): MapBand | undefined =>
    hasOverviewMap ? { kind: "map", colour: COLOURS.green, firstMap, mapCount: mapsPerScreen } : undefined;
  if (hasOverviewMap) menus.maps.push(...createAreaMaps(world));

  const itemLabels = items.equipment.map(({ name }) =>
    centreLabel(formatLabel(name || (game.hero?.secondaryAction ? "no item" : ""), LABEL_LENGTH, font)),
  );
  const counters = listPausedCounters(game);
  const hasEquipment = itemLabels.length > 1;
  const createLines = (hasItemCells: boolean): CounterLines | undefined =>
    createCounterLines(counters, listFreeCells(context, hasItemCells), font);
  const hasItemScreens =
    hasEquipment &&
    ([...itemLabels.join("")].some((character) => !CHARACTERS.includes(character)) ||
      (!createLines(true) && !!createLines(false)));
  const counterLines = createLines(hasEquipment && !hasItemScreens);
  const labels = hasItemScreens ? itemLabels : [hasEquipment ? createPlaceholders(LABEL_LENGTH) : undefined];
  const graphics: Pick<GraphicsData, "maps" | "font"> = { maps: menus.maps, font };
  const contents = choosePageContents(context, counterLines, (candidate) =>
    labels.every(
      (label) =>
        getReservedHeight(createFirstPage(context, candidate, label, createMapBand(0)), graphics) <= TEXT_SCREEN_HEIGHT,
    ),
  );

  const pauseScreens: number[] = [];
  for (let firstMap = 0; firstMap < world.areas.length; firstMap += mapsPerScreen) {
    // A group of screens is in one bank, which has space for two map bands. An empty screen separates them.
    if (firstMap > 0) menus.screens.push([]);
    const mapBand = createMapBand(firstMap);
    pauseScreens.push(menus.screens.length);
    menus.screens.push(...labels.map((label) => createFirstPage(context, contents, label, mapBand)));
  }
  const pagedCounters = counters.slice(contents.counterBands.length);
  const counterPages = Array.from({ length: Math.ceil(pagedCounters.length / COUNTERS_PER_PAGE) }, (_, page) => {
    const pageCounters = pagedCounters.slice(COUNTERS_PER_PAGE * page, COUNTERS_PER_PAGE * (page + 1));
    const { bands, drawCounters } = createCounterLines(pageCounters, ALL_CELLS, font) as Required<CounterLines>;
    return { screen: menus.screens.push([...bands, createTextBand("DOWN: BACK", COLOURS.dim)]) - 1, drawCounters };
  });
  const statusLabels = features.some(({ name }) => name === "save-key") ? Object.values(STATUS_LABELS) : [];
  return {
    ...{ pauseScreens, mapsPerScreen, hasOverviewMap, hasItemScreens, counterPages },
    drawCounters: pagedCounters.length === 0 ? counterLines?.drawCounters : undefined,
    extraPageCount: counterPages.length + Number(map === "explored"),
    ...createLabelTables(
      [...(hasItemScreens ? itemLabels.map(() => "") : itemLabels), ...statusLabels].map(centreLabel),
    ),
  };
}
