/** An indexed-colour bitmap in the NTSC palette, for maps and sprite sheets. */
import { encode } from "fast-png";
import { CHARACTERS, GLYPHS, getGlyphIndex, type SpriteFrame } from "../adventure/display/index.ts";
import { convertToRgba } from "../emulator/atari.ts";

/**
 * A TIA pixel that is two scanlines high is nearly square on a television. It is drawn as `SCALE` by `SCALE` pixels.
 */
export const SCALE = 2;
export const GLYPH_WIDTH = 4;

/** Returns the RGB triple of each TIA colour, indexed by the colour byte divided by 2. */
export function createNtscPalette(): number[][] {
  const colourBytes = Uint8Array.from({ length: 128 }, (_, index) => 2 * index);
  const rgba = convertToRgba(colourBytes, "ntsc");
  return Array.from(colourBytes, (_, index) => [...rgba.subarray(4 * index, 4 * index + 3)]);
}

/** Uses room coordinates: `x` is in pixels and `y` in pairs of scanlines. All pixels are initially black. */
export class Canvas {
  private readonly width: number;
  private readonly height: number;
  private readonly data: Uint8Array;

  constructor(width: number, height: number) {
    this.width = width * SCALE;
    this.height = height * SCALE;
    this.data = new Uint8Array(this.width * this.height);
  }

  fillRectangle(x: number, y: number, width: number, height: number, colour: number): void {
    for (let row = y * SCALE; row < (y + height) * SCALE; row++) {
      const start = row * this.width + x * SCALE;
      this.data.fill(colour >> 1, start, start + width * SCALE);
    }
  }

  drawSprite(x: number, y: number, { rows, colours, wide }: SpriteFrame): void {
    const pixelWidth = wide ? 2 : 1;
    for (const [row, bits] of rows.entries()) {
      for (let bit = 0; bit < 8; bit++)
        if (bits & (0x80 >> bit)) this.fillRectangle(x + bit * pixelWidth, y + row, pixelWidth, 1, colours[row]);
    }
  }

  /** Draws `text` in the cartridge's font. A character with no glyph is drawn as a hyphen. */
  drawText(x: number, y: number, text: string, colour: number): void {
    for (const [index, character] of [...text.toUpperCase()].entries()) {
      const rows = GLYPHS[getGlyphIndex(CHARACTERS.includes(character) ? character : "-")].map((bits) => bits << 4);
      this.drawSprite(x + index * GLYPH_WIDTH, y, { rows, colours: rows.map(() => colour) });
    }
  }

  encodePng(): Uint8Array {
    return encode({
      width: this.width,
      height: this.height,
      data: this.data,
      channels: 1,
      palette: createNtscPalette(),
    });
  }
}
