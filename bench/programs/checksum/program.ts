// XORs 6 bytes of save data with the output of a 16-bit LFSR, and computes the CRC-16/CCITT of the result.
import { array, ram, u8, u16 } from "toady2600";

export const m = ram({ save: array(6, u8), key: u16, crc: u16 });

function advanceKey(): number {
  m.key = (m.key >> 1) ^ (m.key & 1 ? 0xb400 : 0);
  return m.key & 255;
}

export function run(): void {
  let crc = 0xffff;
  for (let i = 0; i < 6; i++) {
    m.save[i] ^= advanceKey();
    crc ^= m.save[i] << 8;
    for (let bit = 0; bit < 8; bit++) {
      crc = (crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1) & 0xffff;
    }
  }
  m.crc = crc;
}
