import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1007);
  const generateBytes = (length: number): number[] => createArray(length, () => random(256));
  const saves = [0, 0x55, 0xaa, 0xff].map((byte) => createArray(5, () => byte));
  for (let bit = 0; bit < 40; bit++) {
    const single = createArray(5, (index) => (index === bit >> 3 ? 1 << (bit & 7) : 0));
    saves.push(
      single,
      single.map((byte) => byte ^ 255),
    );
  }
  while (saves.length < 1000) saves.push(generateBytes(5));
  return saves.map((save) => ({ save, symbols: generateBytes(10) }));
}
