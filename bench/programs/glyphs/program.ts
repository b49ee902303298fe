// Draws four characters of a font of 4 by 5 pixels into two sprite bitmaps, two characters to each.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({ text: array(4, int(0, 7)), bitmap: array(10, u8) });

const HEIGHT = 5;
const FONT = [
  7, 5, 5, 5, 7, 2, 6, 2, 2, 7, 7, 1, 7, 4, 7, 7, 1, 3, 1, 7, 5, 5, 7, 1, 1, 7, 4, 7, 1, 7, 7, 4, 7, 5, 7, 7, 1, 1, 1,
  1,
];

export function run(): void {
  for (let pair = 0; pair < 2; pair++) {
    const left = m.text[pair * 2] * HEIGHT;
    const right = m.text[pair * 2 + 1] * HEIGHT;
    for (let row = 0; row < HEIGHT; row++) m.bitmap[pair * HEIGHT + row] = (FONT[left + row] << 4) | FONT[right + row];
  }
}
