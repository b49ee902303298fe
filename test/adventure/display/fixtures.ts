import * as displayApi from "../../../src/adventure/display/index.ts";
import { RandomBytes } from "../../../src/emulator/random.ts";

export function createSeededRandom(seed: number) {
  const bytes = new RandomBytes(seed);
  return (limit: number) => (bytes.nextByte() * 256 + bytes.nextByte()) % limit;
}

const getRandomInt = createSeededRandom(1);
const createArray = <T>(length: number, createElement: (index: number) => T) =>
  Array.from({ length }, (_, index) => createElement(index));
const generateColours = (length: number) => createArray(length, () => 2 + 2 * getRandomInt(127));

/**
 * Random rows that alternately set the leftmost and the rightmost pixel, so that an offset of one pixel or one row is
 * detected.
 */
const generateFrame = (height: number, wide = false): displayApi.SpriteFrame => ({
  rows: createArray(height, (row) => getRandomInt(256) | (row % 2 ? 0x01 : 0x80)),
  colours: generateColours(height),
  wide,
});

const createTextBand = (createTextBand: string, overrides: Partial<displayApi.TextBand> = {}): displayApi.Band => ({
  kind: "text",
  text: createTextBand,
  colour: 0x1c,
  ...overrides,
});
const smallFrames = createArray(40, () => generateFrame(8));

export const GRAPHICS: displayApi.GraphicsData = {
  hero: [...createArray(11, () => generateFrame(8)), generateFrame(6)],
  actors: [
    ...smallFrames,
    ...smallFrames.slice(0, 8).map(displayApi.createFlashFrame),
    generateFrame(1),
    generateFrame(5),
    generateFrame(16, true),
    generateFrame(13, true),
    generateFrame(32),
  ],
  icons: [...createArray(5, () => generateFrame(8)), generateFrame(5)],
  colourSchemes: [
    ...createArray(6, () => ({ floor: generateColours(1)[0], walls: generateColours(11) })),
    displayApi.DARK_COLOUR_SCHEME,
  ],
  textScreens: [
    [
      {
        kind: "bitmap",
        rows: createArray(64, () => createArray(6, () => getRandomInt(256))),
        colours: generateColours(64),
      },
      createTextBand("A TITLE"),
      createTextBand("PRESS FIRE", { inkCell: 0 }),
    ],
    [
      ...createArray(4, (line) => createTextBand(displayApi.CHARACTERS.slice(12 * line, 12 * line + 12))),
      ...createArray(4, () => createTextBand("full page")),
    ],
    [
      ...createArray(7, (line) => createTextBand("____________", { firstCell: 4 * line + 1, inkCell: 0 })),
      { kind: "gap", lineCount: 16 },
    ],
    [
      createTextBand("LIFE __/__", { firstCell: 1 }),
      { kind: "gap", lineCount: 7 },
      { kind: "map", colour: 0x86 },
      createTextBand("_", { firstCell: 9 }),
    ],
  ],
  actorSlotCount: displayApi.DEFAULT_ACTOR_SLOTS,
  maps: [
    createArray(16, (row) => createArray(16, (column) => (row % 5 === 0 || column % 3 === 0 ? "#" : ".")).join("")),
    [".#.", "###", "#.."],
  ],
};

export const createSingleGroups = (slotCount: number) => createArray(slotCount, (slot) => [slot]);

export const multiplexActors = displayApi.createSpriteMultiplexer(
  GRAPHICS.actors,
  createSingleGroups(GRAPHICS.actorSlotCount),
);

export function showEmptyRoom(): void {
  displayApi.setActorSlotCount(GRAPHICS.actorSlotCount);
  displayApi.showRoom(0);
  for (let cell = 0; cell < displayApi.WALL_BYTES; cell++) displayApi.display.cells[cell] = 0;
  for (let slot = 0; slot < displayApi.getActorSlotCount(); slot++) displayApi.hideActor(slot);
  displayApi.hideHero();
  displayApi.hideSword();
  displayApi.hideProjectile();
  displayApi.hideItem();
  multiplexActors();
}

export function showRandomRoom(getRandomInt: (limit: number) => number): void {
  showEmptyRoom();
  displayApi.showRoom(getRandomInt(GRAPHICS.colourSchemes.length));
  for (let cell = 0; cell < displayApi.WALL_BYTES; cell++) displayApi.display.cells[cell] = getRandomInt(256);
  if (getRandomInt(8))
    displayApi.showHero(
      getRandomInt(121),
      getRandomInt(81),
      getRandomInt(GRAPHICS.hero.length),
      getRandomInt(2) === 0,
      getRandomInt(4) === 0,
    );
  if (getRandomInt(8))
    (getRandomInt(2) ? displayApi.showHorizontalSword : displayApi.showVerticalSword)(
      getRandomInt(136) - 4,
      getRandomInt(96) - 4,
    );
  if (getRandomInt(8)) displayApi.showProjectile(getRandomInt(136) - 4, getRandomInt(96) - 4);
  displayApi.showHealth(getRandomInt(25), getRandomInt(25));
  if (getRandomInt(8)) displayApi.showItem(getRandomInt(GRAPHICS.icons.length));
  if (getRandomInt(4)) displayApi.showCount(getRandomInt(100));
  for (let slot = 0; slot < displayApi.getActorSlotCount(); slot++) {
    const frameIndex = getRandomInt(4)
      ? getRandomInt(GRAPHICS.actors.length)
      : GRAPHICS.actors.length - 1 - getRandomInt(5);
    if (getRandomInt(8))
      displayApi.showActor(
        slot,
        getRandomInt(GRAPHICS.actors[frameIndex].wide ? 113 : 121),
        getRandomInt(88),
        frameIndex,
        getRandomInt(2) === 0,
      );
  }
  multiplexActors();
}

export function showRandomTextScreen(screenIndex: number, getRandomInt: (limit: number) => number): void {
  displayApi.showTextScreen(screenIndex);
  for (let cell = 0; cell < displayApi.TEXT_CELLS; cell++)
    displayApi.display.cells[cell] = getRandomInt(displayApi.CHARACTERS.length);
  displayApi.display.cells[0] = [
    displayApi.INK.bright,
    displayApi.INK.bright,
    displayApi.INK.dim,
    displayApi.INK.hidden,
  ][getRandomInt(4)];
  const mapIndex = getRandomInt(GRAPHICS.maps.length);
  displayApi.showMap(
    mapIndex,
    getRandomInt(GRAPHICS.maps[mapIndex][0].length),
    getRandomInt(GRAPHICS.maps[mapIndex].length),
  );
}

const createNumberGauge = (digitCount: number, valueIndex?: number): displayApi.Gauge => ({
  kind: "number",
  icon: GRAPHICS.icons[valueIndex ?? 2],
  digitCount,
  valueIndex,
});

/** The gauges of each kind of layout that the `hud` option allows. */
export const HUD_LAYOUTS: Record<string, displayApi.Gauge[]> = {
  nothing: [],
  "an item": [{ kind: "item" }],
  "the health as a number": [createNumberGauge(2)],
  "a number and an item": [createNumberGauge(2, 0), { kind: "item" }],
  "an item and a number": [{ kind: "item" }, createNumberGauge(2, 0)],
  "two numbers": [createNumberGauge(2, 0), createNumberGauge(2, 1)],
  "3 digits": [createNumberGauge(3, 0)],
  "4 digits and an item": [createNumberGauge(4, 0), { kind: "item" }],
};

export function showRandomHud(gauges: displayApi.Gauge[], getRandomInt: (limit: number) => number): void {
  showRandomRoom(getRandomInt);
  const maxHealth = getRandomInt(25);
  displayApi.showHealth(getRandomInt(maxHealth + 1), maxHealth);
  displayApi.hudNumbers.values[0] = getRandomInt(100);
  displayApi.hudNumbers.values[1] = getRandomInt(gauges[0]?.digitCount === 3 ? 10 : 100);
}

export const EXPLORED_MAP_BAND: displayApi.Band = {
  kind: "exploredMap",
  lines: createArray(16 * 8, () => createArray(32, () => ".#"[getRandomInt(2)]).join("")),
  colour: 0xc6,
};

export function showRandomExploredMap(screenIndex: number, getRandomInt: (limit: number) => number): void {
  displayApi.showTextScreen(screenIndex);
  for (let cell = 0; cell < displayApi.TEXT_CELLS; cell++) displayApi.display.cells[cell] = getRandomInt(256);
  const firstRow = getRandomInt(9);
  displayApi.showMap(firstRow, [0, 31, getRandomInt(32)][getRandomInt(3)], firstRow + getRandomInt(8));
}
