/** A game's sprites and music as plain data. */
import type { SourceLocation } from "../diagnostics/source-location.ts";

/** One sprite frame, top row first. Bit 7 is the leftmost pixel, and each row has an NTSC colour byte. */
export interface Frame {
  readonly rows: readonly number[];
  readonly colours: readonly number[];
}

export interface Pose {
  /** `down` (the default), `up`, `right` (mirrored to face left) or any other name. */
  readonly name: string;
  readonly frames: readonly Frame[];
}

export interface Sprite {
  readonly name: string;
  readonly source: SourceLocation;
  /** Whether each pixel is drawn at double width. */
  readonly wide: boolean;
  /** The height of every frame, in rows of two scanlines. */
  readonly height: number;
  /** The number of video frames per animation frame: a power of two. */
  readonly rate: number;
  readonly poses: readonly Pose[];
}

/** The bitmap of a `picture` block, 48 pixels wide. Each row has 6 bytes, left to right, and an NTSC colour byte. */
export interface Picture {
  readonly name: string;
  readonly source: SourceLocation;
  readonly rows: readonly (readonly number[])[];
  readonly colours: readonly number[];
}

/** Each row has its pixels in bits 3 to 0, from left to right. */
export interface Glyph {
  /** The 2 rows above the body. */
  readonly accent: readonly number[];
  /** 5 rows, from top to bottom. */
  readonly body: readonly number[];
  /** The row below the body. */
  readonly descender: number;
}

/** One character of a `font` block. */
export interface FontGlyph extends Glyph {
  readonly character: string;
  readonly source: SourceLocation;
}

/** AUDC, AUDF and AUDV, held for 1 to 255 frames. A rest has volume 0. */
export interface Note {
  readonly control: number;
  readonly divider: number;
  readonly volume: number;
  readonly frames: number;
}

/** A tune has one or two channels of equal duration; an effect has one, and never loops. */
export interface Sound {
  readonly name: string;
  readonly source: SourceLocation;
  readonly loops: boolean;
  readonly channels: readonly (readonly Note[])[];
}

export interface Assets {
  readonly sprites: readonly Sprite[];
  readonly pictures: readonly Picture[];
  readonly glyphs: readonly FontGlyph[];
  readonly tunes: readonly Sound[];
  readonly effects: readonly Sound[];
}
