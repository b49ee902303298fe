// The river repeats after 256 rows. This code runs at build time, so it may use any arithmetic.
const ROW_COUNT = 256;

/** Returns the columns of the water's two edges in `row`, and the half-width of the island between them. */
function getChannel(row: number) {
  const angle = (2 * Math.PI * row) / ROW_COUNT;
  const lake = Math.max(0, -Math.cos(angle) - 0.2) / 0.8;
  const centre = 16 + (1 - lake) * (4 * Math.sin(2 * angle) + Math.sin(3 * angle));
  const halfWidth = 7.5 + 0.7 * Math.cos(5 * angle) + 7.5 * lake;
  return { centre, halfWidth, islandHalfWidth: 12 * lake - 9 };
}

function isLand(row: number, column: number): boolean {
  const { centre, halfWidth, islandHalfWidth } = getChannel(row);
  const distance = Math.abs(column + 0.5 - centre);
  return distance > halfWidth || distance < islandHalfWidth;
}

/** Returns the playfield byte of each row for the eight columns of `quarter`. The TIA draws the odd ones from bit 0. */
export const listBankBytes = (quarter: number): number[] =>
  Array.from({ length: ROW_COUNT }, (_, row) =>
    [0, 1, 2, 3, 4, 5, 6, 7].reduce(
      (bits, offset) => bits | (Number(isLand(row, 8 * quarter + offset)) << (quarter % 2 ? offset : 7 - offset)),
      0,
    ),
  );

/** The x of an object in the middle of the water, for every fourth row. Beside an island, it takes the left channel. */
export const MIDSTREAM_X = Array.from({ length: ROW_COUNT / 4 }, (_, index) => {
  const { centre, halfWidth, islandHalfWidth } = getChannel(4 * index + 4);
  return Math.round(12 + 4 * (islandHalfWidth > -5 ? centre - (halfWidth + Math.max(0, islandHalfWidth)) / 2 : centre));
});
