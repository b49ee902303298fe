/**
 * A game's graphics as plain data. At run time, a sprite frame, colour scheme, text screen or map is identified by its
 * index in these arrays. Colours are NTSC bytes; the target converts them for PAL60.
 */
import type { FontGlyph } from "../../assets/model.ts";
import { WHITE } from "../../vcs/colours.ts";

/** `rows` and `colours` have one entry per row, from top to bottom. Bit 7 is the leftmost pixel. */
export interface SpriteFrame {
  readonly rows: readonly number[];
  readonly colours: readonly number[];
  /** Actors only: 16 pixels wide. */
  readonly wide?: boolean;
}

/** A room's floor colour, and its wall colour for each of the 11 rows. The projectile is drawn in the wall colour. */
export interface ColourScheme {
  readonly floor: number;
  readonly walls: readonly number[];
}

/** Glyphs that replace or extend the built-in ones. */
export type Font = readonly FontGlyph[];

export interface TextBand {
  readonly kind: "text";
  /**
   * Up to 12 characters, centred. Successive `_` characters show the glyphs in `display.cells`, starting at index
   * `firstCell`.
   */
  readonly text: string;
  readonly colour: number;
  readonly firstCell?: number;
  /** The index of a cell that holds an `INK` value, which hides or dims the line at run time. */
  readonly inkCell?: number;
}

/** A bitmap 48 pixels wide. Each row is 6 bytes, from left to right, and two scanlines tall. */
export interface BitmapBand {
  readonly kind: "bitmap";
  readonly rows: readonly (readonly number[])[];
  readonly colours: readonly number[];
}

/** Displays the map that `showMap` selected. */
export interface MapBand {
  readonly kind: "map";
  /** The range of `GraphicsData.maps` that the argument of `showMap` indexes. By default, all of them. */
  readonly firstMap?: number;
  readonly mapCount?: number;
  readonly colour: number;
}

/**
 * An area's rooms and exits, as far as `display.cells` reveals them. The arguments of `showMap` are the first visible
 * row of rooms, and the playfield cell and the row of rooms at which the hero is marked.
 */
export interface ExploredMapBand {
  readonly kind: "exploredMap";
  /** 8 line pairs for each row of rooms. Each has 32 playfield cells, in which `#` is set. */
  readonly lines: readonly string[];
  readonly colour: number;
}

export type Band =
  TextBand | BitmapBand | MapBand | ExploredMapBand | { readonly kind: "gap"; readonly lineCount: number };

/** Bands from top to bottom, centred on a black background. */
export type TextScreen = readonly Band[];

/** Up to 16 rows of up to 16 characters, in which `#` is a room. */
export type AreaMap = readonly string[];

/** The offsets from the start of the room kernel of a frame's rows and colours. */
export interface FrameOffsets {
  readonly shape: number;
  readonly colours: number;
}

/** The contents of one copy of the room kernel's bank, for any palette. sprite-packer.ts defines the values in `pages`. */
export interface SpriteBank {
  readonly pages: readonly (readonly number[])[];
  readonly tableOffsets: readonly number[];
  readonly hero: readonly FrameOffsets[];
  /** Indexed by the values of `actors.frame`. An unused index has no element. */
  readonly frames: readonly (FrameOffsets & { readonly frame: SpriteFrame })[];
}

/** An icon and a number in the HUD. */
export type Gauge =
  | { readonly kind: "item" }
  | {
      readonly kind: "number";
      readonly icon: SpriteFrame;
      /** 2 to 4. */
      readonly digitCount: number;
      /** The index in `hudNumbers.values` of its last two digits, before that of any others. If undefined, it shows the health. */
      readonly valueIndex?: number;
    };

export interface HudLayout {
  readonly hasHealthBar: boolean;
  /** Up to two, from left to right. One with more than 2 digits is the first, and only the item's icon can follow it. */
  readonly gauges: readonly Gauge[];
}

export interface GraphicsData {
  /** At most 63 frames, each of at most 8 rows. */
  readonly hero: readonly SpriteFrame[];
  /**
   * Identical shapes and identical colour rows are stored once, so a recoloured frame adds only its
   * colours.
   */
  readonly actors: readonly SpriteFrame[];
  /** The argument of `setActorSlotCount`. */
  readonly actorSlotCount: number;
  /** `spriteBank.index` selects one. If omitted, one bank holds `actors`. */
  readonly spriteBanks?: readonly SpriteBank[];
  /** HUD icons of at most 8 rows, each drawn in its dominant colour. */
  readonly icons: readonly SpriteFrame[];
  readonly colourSchemes: readonly ColourScheme[];
  /** If this is empty, the cartridge omits the text kernel and the font. */
  readonly textScreens: readonly TextScreen[];
  readonly maps: readonly AreaMap[];
  readonly font?: Font;
  /** If omitted, the HUD is the standard one. */
  readonly hud?: HudLayout;
}

export { WHITE };

/** Returns the colour of the largest number of set pixels in a sprite frame. */
export function getDominantColour({ rows, colours }: SpriteFrame): number {
  const countPixels = (colour: number): number =>
    rows.reduce(
      (sum, bits, row) => sum + (colours[row] === colour ? bits.toString(2).replaceAll("0", "").length : 0),
      0,
    );
  return colours.reduce((best, colour) => (countPixels(colour) > countPixels(best) ? colour : best));
}

/** Returns `frame` with every row white, for a hit flash. */
export const createFlashFrame = (frame: SpriteFrame): SpriteFrame => ({
  ...frame,
  colours: frame.rows.map(() => WHITE),
});

/** Black floor and walls, so that only sprites are visible. */
export const DARK_COLOUR_SCHEME: ColourScheme = { floor: 0, walls: new Array<number>(11).fill(0) };

/** Thrown for graphics that the kernels cannot display. The message names the value and the limit. */
export class GraphicsError extends Error {
  override readonly name = "GraphicsError";
}
