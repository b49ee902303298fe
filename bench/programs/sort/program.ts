// Insertion sort of 5 sprite indices by ascending y. Stable: equal sprites keep their order.
// On entry `order` is a permutation of 0..4.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({ spriteY: array(5, u8), order: array(5, int(0, 4)) });

export function run(): void {
  for (let i = 1; i < 5; i++) {
    const sprite = m.order[i];
    let j = i;
    while (j > 0 && m.spriteY[m.order[j - 1]] > m.spriteY[sprite]) {
      m.order[j] = m.order[j - 1];
      j--;
    }
    m.order[j] = sprite;
  }
}
