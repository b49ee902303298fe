/** The layouts of the text screens: messages and the title screen. */
import {
  type Band,
  type BitmapBand,
  FONT_ROWS,
  type Font,
  spellCharacter,
  type TextScreen,
  wrapText,
} from "../display/index.ts";
import { BAND_SETUP_LINES, hasDescender, MIN_GAP_LINES, TEXT_SCREEN_HEIGHT } from "../display/screen-layout.ts";
import { MenuOption } from "../runtime/screens/title.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import {
  createAssetLimitError,
  createMissingGlyphError,
  type ErrorLocation,
  type ResourceUse,
} from "../schema/diagnostics.ts";
import { Screen } from "../schema/state.ts";
import { TABLE_LIMITS, type World } from "../world/index.ts";
import {
  countDigits,
  FIRST_NUMBER_CELL,
  listTextNumbers,
  splitAtPlaceholders,
  type TextNumber,
} from "./text-numbers.ts";

const LINES_PER_SCREEN = 8;
const MENU_GAP_LINES = 10;
const QUOTED_CHARACTERS = 24;

export const COLOURS = { plain: 0x0c, gold: 0x1c, green: 0xca, blue: 0x9a, red: 0x46, dim: 0x06 };

export const createTextBand = (text: string, colour: number, firstCell?: number, inkCell?: number): Band => ({
  kind: "text",
  text,
  colour,
  firstCell,
  inkCell,
});

export const createPlaceholders = (count: number): string => "_".repeat(count);

/** Returns `text` with one character of `font` or of the built-in font for each column. Throws if it has no glyph. */
export const normaliseText = (text: string, font: Font, location?: ErrorLocation): string =>
  Array.from(text.normalize(), (character) => {
    const spelling = spellCharacter(character, font);
    if (spelling === undefined) throw createMissingGlyphError(character, text, location);
    return spelling;
  }).join("");

/** Returns a key of game.ts or an area's name as at most `maxLength` columns. */
export const formatLabel = (name: string, maxLength: number, font: Font): string =>
  [...normaliseText(name.replaceAll("_", "-"), font)].slice(0, maxLength).join("");

/** Distributes `lines` evenly. The last screen keeps space for a gap and `optionCount` lines, if there are options. */
function splitIntoScreens(lines: readonly string[], optionCount: number, lineCapacity: number): string[][] {
  const menuCapacity = LINES_PER_SCREEN - 1 - optionCount;
  if (optionCount > 0 && lines.length > menuCapacity)
    return [...splitIntoScreens(lines.slice(0, -menuCapacity), 0, lineCapacity), lines.slice(-menuCapacity)];
  const screenCount = Math.max(1, Math.ceil(lines.length / lineCapacity));
  const linesPerScreen = Math.ceil(lines.length / screenCount);
  return Array.from({ length: screenCount }, (_, screen) =>
    lines.slice(screen * linesPerScreen, (screen + 1) * linesPerScreen),
  );
}

/** The height of a text band with a descender and a number. */
const MAX_LINE_HEIGHT = BAND_SETUP_LINES.text + 2 * (FONT_ROWS + 1) + 1;

/** The first screen has the lines that fit below `heading`. */
function splitBelowHeading(lines: readonly string[], heading: BitmapBand, lineCapacity: number): string[][] {
  const freeLines = TEXT_SCREEN_HEIGHT - BAND_SETUP_LINES.bitmap - 2 * heading.rows.length;
  const remaining = [...lines];
  const firstLines = remaining.splice(0, Math.floor(freeLines / MAX_LINE_HEIGHT));
  return [firstLines, ...(remaining.length > 0 ? splitIntoScreens(remaining, 0, lineCapacity) : [])];
}

interface TextStyle {
  readonly location?: ErrorLocation;
  readonly options?: readonly string[];
  readonly heading?: BitmapBand;
  readonly colour?: number;
}

/** Collects the game's texts, and splits a long text across several screens. */
export class TextRegistry {
  /** The digits of a screen's `numbers` are in consecutive cells from `FIRST_NUMBER_CELL`. */
  readonly screens: { readonly bands: TextScreen; readonly next: Screen; readonly numbers: readonly TextNumber[] }[] =
    [];
  private readonly textNumbers: readonly TextNumber[];
  private readonly font: Font;
  private readonly uses: ResourceUse[] = [];
  private readonly indexByKey = new Map<string, number>();

  constructor(game: GameDefinition, font: Font) {
    this.font = font;
    this.textNumbers = listTextNumbers(game);
  }

  /**
   * Returns the index of the first screen of `text`. `next` is the game screen that follows its last screen, which also
   * lists `options`. The index of an option is that of the cell that holds its brightness.
   */
  addText(text: string, next: Screen, location?: ErrorLocation, options: readonly string[] = []): number {
    const key = JSON.stringify([next, text, options]);
    return this.indexByKey.getOrInsertComputed(key, () => this.appendText(text, next, { location, options }));
  }

  /** Like `addText`, but always adds new screens, directly after the previous ones. */
  appendText(
    text: string,
    next: Screen,
    { location, options = [], heading, colour = COLOURS.plain }: TextStyle,
  ): number {
    const firstIndex = this.screens.length;
    const { parts, numbers } = splitAtPlaceholders(text, this.textNumbers, location);
    const lines = parts
      .map(
        (part, index) =>
          normaliseText(part, this.font, location) +
          createPlaceholders(numbers[index] ? countDigits(numbers[index]) : 0),
      )
      .join("")
      .split("\n")
      .flatMap(wrapText);
    const optionLines = options.map((option) => normaliseText(option, this.font, location));
    // A descender or a number makes a line slightly taller.
    const hasDescenders = [...lines, ...optionLines].some((line) => hasDescender(line, this.font));
    const lineCapacity = LINES_PER_SCREEN - Number(hasDescenders || numbers.length > 0);
    const pages = heading
      ? splitBelowHeading(lines, heading, lineCapacity)
      : splitIntoScreens(lines, options.length, lineCapacity);
    const screenCount = pages.length;
    for (const [screen, pageLines] of pages.entries()) {
      let cell = FIRST_NUMBER_CELL;
      const bands = pageLines.map((lineText) => {
        const digitCount = lineText.split("_").length - 1;
        cell += digitCount;
        return createTextBand(lineText, colour, digitCount > 0 ? cell - digitCount : undefined);
      });
      if (heading && screen === 0) bands.unshift(heading);
      const screenNumbers: TextNumber[] = [];
      for (const textNumber of numbers) {
        if (cell <= FIRST_NUMBER_CELL) break;
        cell -= countDigits(textNumber);
        screenNumbers.push(textNumber);
      }
      numbers.splice(0, screenNumbers.length);
      const isLast = screen === screenCount - 1;
      if (isLast && options.length > 0) {
        bands.push(
          { kind: "gap", lineCount: hasDescenders ? MIN_GAP_LINES : MENU_GAP_LINES },
          ...optionLines.map((option, index) => createTextBand(option, COLOURS.gold, undefined, index)),
        );
      }
      this.screens.push({ bands, next: isLast ? next : Screen.Text, numbers: screenNumbers });
    }
    // The first screen of the death text and of the ending is not counted, because every game has them.
    const count = next === Screen.Redraw || next === Screen.Text ? screenCount : screenCount - 1;
    this.uses.push({ name: JSON.stringify(text.slice(0, QUOTED_CHARACTERS)), count, source: location, text });
    return firstIndex;
  }

  checkScreenLimit(): void {
    if (this.uses.reduce((sum, { count }) => sum + count, 0) > TABLE_LIMITS.textScreens)
      throw createAssetLimitError("text screens", TABLE_LIMITS.textScreens, this.uses);
  }
}

export function createTitleScreen({ title, saves }: GameDefinition, { pictures, glyphs }: World): TextScreen {
  const titleBitmap = pictures.find(({ name }) => name === "title");
  const heading: Band[] = titleBitmap
    ? [{ kind: "bitmap", rows: titleBitmap.rows, colours: titleBitmap.colours }]
    : wrapText(normaliseText(title, glyphs)).map((lineText) => createTextBand(lineText, COLOURS.gold));
  const createMenuBand = (text: string, cell: MenuOption): Band => createTextBand(text, COLOURS.plain, undefined, cell);
  const menu = saves
    ? [
        createMenuBand("CONTINUE", MenuOption.Continue),
        createMenuBand("NEW GAME", MenuOption.NewGame),
        createMenuBand("PASSWORD", MenuOption.Password),
      ]
    : [createMenuBand("PRESS FIRE", MenuOption.NewGame)];
  return [...heading, { kind: "gap", lineCount: 12 }, ...menu.slice(saves?.saveKey === false ? 1 : 0)];
}
