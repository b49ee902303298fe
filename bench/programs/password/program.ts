// Turn 5 bytes of saved game into a password of 10 five-bit symbols.
// The bit stream, most significant bit first, is the 5 bytes, a checksum byte, then two 0 bits.
import { array, ram, u8 } from "toady2600";

export const m = ram({ save: array(5, u8), symbols: array(10, u8) });

const SALT = 0x5a;

export function run(): void {
  const { save, symbols } = m;
  const checksum = (save[0] + save[1] + save[2] + save[3] + save[4] + SALT) & 255;
  symbols[0] = save[0] >> 3;
  symbols[1] = ((save[0] & 7) << 2) | (save[1] >> 6);
  symbols[2] = (save[1] >> 1) & 31;
  symbols[3] = ((save[1] & 1) << 4) | (save[2] >> 4);
  symbols[4] = ((save[2] & 15) << 1) | (save[3] >> 7);
  symbols[5] = (save[3] >> 2) & 31;
  symbols[6] = ((save[3] & 3) << 3) | (save[4] >> 5);
  symbols[7] = save[4] & 31;
  symbols[8] = checksum >> 3;
  symbols[9] = (checksum & 7) << 2;
}
