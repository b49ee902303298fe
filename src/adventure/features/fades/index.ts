/** Fades of the screen to black and back. The room's colours dim in steps, and then the screen is empty. */
import { buildTime, flag, int, ram, type Script } from "../../../lang/public.ts";
import { type ColourScheme, display, showRoom } from "../../display/index.ts";
import { wait } from "../../runtime/enemy-api.ts";
import { showScreen } from "../../runtime/screens/text.ts";
import { createLimitError } from "../../schema/diagnostics.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { game, Screen } from "../../schema/state.ts";
import { getScreenTables } from "../../schema/tables.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { TABLE_LIMITS } from "../../world/index.ts";
import { isContinuingAfterWarp } from "../game-scripts/state.ts";

const BLACK_LEVEL = 3;
const FRAMES_PER_LEVEL = 8;

/** Has an entry once some script fades. */
const fadeUses = createResourceList<true>("fadeUses");
const requestFade = buildTime((): void => void fadeUses.request(true));

/** `level` moves towards `BLACK_LEVEL` while `isDark` is set, and otherwise towards 0. */
export const fade = ram({ isDark: flag, level: int(0, BLACK_LEVEL) });

const getFadeTables = defineTables("fades", ({ rooms: { schemes }, textRegistry }) => {
  const maxSchemeCount = Math.floor(TABLE_LIMITS.colourSchemes / BLACK_LEVEL);
  if (schemes.length > maxSchemeCount)
    throw createLimitError("distinct colour schemes in a game that fades", schemes.length, maxSchemeCount);
  const offsets = Array.from(
    { length: BLACK_LEVEL + 1 },
    (_, level) => schemes.length * Math.min(level, BLACK_LEVEL - 1),
  );
  return { offsets, emptyText: textRegistry.addText("", Screen.Redraw) };
});

/** Scales the luminance. A colour with none left is black, because even the lowest luminance of a hue is visible. */
function dimColour(colour: number, level: number): number {
  const brightness = Math.floor(((((colour & 0x0e) >> 1) + 1) * (BLACK_LEVEL - level)) / BLACK_LEVEL);
  return brightness === 0 ? 0 : (colour & 0xf0) | ((brightness - 1) << 1);
}

const dimScheme = ({ floor, walls }: ColourScheme, level: number): ColourScheme => ({
  floor: dimColour(floor, level),
  walls: walls.map((colour) => dimColour(colour, level)),
});

export function setFadeTarget(isDark: boolean): void {
  requestFade();
  fade.isDark = isDark;
}

/** Fades to black, in 24 frames. The room stays black until `fadeIn`, but messages are visible. */
export function* fadeOut(): Script {
  setFadeTarget(true);
  yield* wait(BLACK_LEVEL * FRAMES_PER_LEVEL);
}

export function* fadeIn(): Script {
  setFadeTarget(false);
  yield* wait(BLACK_LEVEL * FRAMES_PER_LEVEL);
}

function updateFade(): void {
  const { offsets, emptyText } = getFadeTables();
  const { level } = fade;
  if (game.clock % FRAMES_PER_LEVEL === 0) {
    const nextLevel = fade.isDark ? Math.min(level + 1, BLACK_LEVEL) : Math.max(level - 1, 0);
    fade.level = nextLevel;
    showRoom(display.colourScheme - offsets[level] + offsets[nextLevel]);
  }
  if (fade.level === BLACK_LEVEL) showScreen(getScreenTables().firstTextScreen + emptyText);
}

export const fades = defineFeature({
  name: "fades",
  isUsed: () => fadeUses.resources.length > 0,
  state: { fade },
  tables: getFadeTables,
  extendArtwork: (artwork) => ({
    ...artwork,
    colourSchemes: [
      ...artwork.colourSchemes,
      ...[1, 2].flatMap((level) => artwork.colourSchemes.map((scheme) => dimScheme(scheme, level))),
    ],
  }),
  hooks: {
    onActorsDraw: updateFade,
    onRoomEnter(): void {
      if (!isContinuingAfterWarp()) fade.isDark = false;
    },
    filterColourScheme: (scheme): number => scheme + getFadeTables().offsets[fade.level],
  },
});
