import type { Sprite } from "../../src/adventure/world/index.ts";
import { Canvas, GLYPH_WIDTH } from "../../src/cli/canvas.ts";

const COLUMNS = 6;
const CELL_WIDTH = 64;
const MARGIN = 6;
const NAME_COLOUR = 0x0a;

/** Returns a PNG of `sprites`, each with its poses side by side above its name. */
export function renderSpriteSheet(sprites: readonly Sprite[]): Uint8Array {
  const maxHeight = Math.max(...sprites.map(({ height }) => height));
  const rowHeight = maxHeight + 3 * MARGIN;
  const canvas = new Canvas(COLUMNS * CELL_WIDTH, Math.ceil(sprites.length / COLUMNS) * rowHeight + MARGIN);
  for (const [spriteIndex, { name, poses, wide, height }] of sprites.entries()) {
    const centreX = (spriteIndex % COLUMNS) * CELL_WIDTH + CELL_WIDTH / 2;
    const baselineY = Math.floor(spriteIndex / COLUMNS) * rowHeight + MARGIN + maxHeight;
    const pitch = wide ? 18 : 12;
    for (const [poseIndex, { frames }] of poses.entries()) {
      canvas.drawSprite(centreX + poseIndex * pitch - (poses.length * pitch) / 2 + 1, baselineY - height, {
        ...frames[0],
        wide,
      });
    }
    canvas.drawText(centreX - (name.length * GLYPH_WIDTH) / 2, baselineY + 4, name, NAME_COLOUR);
  }
  return canvas.encodePng();
}
