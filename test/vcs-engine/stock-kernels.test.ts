import { expect, test } from "vitest";
import { RandomBytes } from "../../src/emulator/random.ts";
import { buildSource, getDiagnostic, powerOn, SPRITES } from "./support.ts";

const FRAME_CYCLES = 262 * 76;
const MISSILES = ["missile0", "missile1", "ball"];

/** Every feature of the arcade kernel, and 52 bytes of the author's own. The tests set the state from outside. */
const ARCADE = buildSource(`
const own = v.ram({ bytes: v.array(52, v.u8) });
v.player0.sprite = "ship"; v.player1.sprite = "bug"; v.playfield.colour = 0x74; v.screen.background = 0x02;
export default v.defineCartridge({ title: "All", scheme: "4K", kernel: v.arcadeKernel, onOverscan() {
  if (!v.switches.reset) return;
  own.bytes[v.riot.SWCHA % 52]++;
  v.player0.sprite = "bug"; v.player1.sprite = "ship";
  v.missile0.height = 1; v.missile1.height = 1; v.ball.height = 1;
  v.playfield.scrollUp(); v.score.add(1);
} });`);

/** Returns the colour of an object's pixel, if it draws one. `firstLine` is the scanline of unit 0. */
function getSpritePixel({ x, y, rows, colours }, pixel, line, firstLine = 2) {
  const [row, column] = [((line - firstLine) >> 1) - y, (pixel - x + 160) % 160];
  return line >= firstLine && column < 8 && rows[row] & (0x80 >> column) ? colours[row] : undefined;
}

const coversPixel = ({ x, y, height }, pixel, line, firstLine) =>
  line >= firstLine &&
  (pixel - x + 160) % 160 < 2 &&
  (line - firstLine) >> 1 >= y &&
  (line - firstLine) >> 1 < y + height;

function listWrongPixels(pixels, getExpected) {
  const wrongPixels = [];
  for (let index = 160; index < 177 * 160 && wrongPixels.length < 3; index++) {
    const [x, line] = [index % 160, Math.floor(index / 160)];
    const expected = getExpected(x, line);
    if (expected !== undefined && expected !== pixels[index])
      wrongPixels.push({ x, line, expected, actual: pixels[index] });
  }
  return wrongPixels;
}

function randomiseArcadeState(write, random) {
  const pickY = () => (random.nextByte() % 8 === 0 ? random.nextByte() - 128 : (random.nextByte() % 100) - 8);
  const state = {
    scroll: random.nextByte() % 8,
    cells: Array.from({ length: 44 }, () => random.nextByte() & random.nextByte()),
  };
  for (const name of ["player0", "player1", ...MISSILES]) {
    // The last 3 pixels of a line change colour one scanline early.
    state[name] = { x: random.nextByte() % 150, y: pickY(), height: random.nextByte() % 20 };
    for (const key of MISSILES.includes(name) ? ["x", "y", "height"] : ["x", "y"])
      write(`${name}_${key}`, state[name][key]);
  }
  write("playfield_scrollOffset", state.scroll);
  for (const [index, byte] of state.cells.entries())
    write(index < 22 ? "playfield_left" : "playfield_right", byte, index % 22);
  return state;
}

test("with every feature, the arcade kernel leaves 52 bytes of a 4K cartridge, and draws each object at any position", () => {
  expect(ARCADE.report.ram.items).toContainEqual(expect.objectContaining({ name: "own_bytes", bytes: 52 }));
  const { atari, read, write } = powerOn(ARCADE);
  const random = new RandomBytes(3);
  for (let frame = 0; frame < 40; frame++) {
    const state = randomiseArcadeState(write, random);
    expect(atari.runFrame()).toBe(FRAME_CYCLES);
    const isPlayfield = (x, line) => {
      const column = (x - 16) >> 2;
      const row = Math.floor((Math.max(0, line - 2) / 2 + state.scroll) / 8) % 11;
      const byte = state.cells[22 * (column >> 4) + 2 * row + ((column >> 3) & 1)];
      return column >= 0 && column < 32 && byte & (column & 8 ? 1 << (column & 7) : 0x80 >> (column & 7));
    };
    const getLayer = (index, sprite, x, line) => {
      const player = { ...state[`player${index}`], ...sprite };
      const missileColour = sprite.colours[line < 2 ? -1 : ((line - 2) >> 1) - player.y] ?? sprite.colours.at(-1);
      return (
        getSpritePixel(player, x, line) ??
        (coversPixel(state[`missile${index}`], x, line, 1) ? missileColour : undefined)
      );
    };
    const getExpected = (x, line) =>
      getLayer(0, SPRITES.ship, x, line) ??
      getLayer(1, SPRITES.bug, x, line) ??
      (coversPixel(state.ball, x, line, 2) || isPlayfield(x, line) ? 0x74 : 0x02);
    atari.runFrame();
    expect(listWrongPixels(atari.pixels, getExpected), JSON.stringify(state)).toEqual([]);
    expect([read("player0_y"), read("ball_y"), read("ball_height")]).toEqual([
      state.player0.y,
      state.ball.y,
      state.ball.height,
    ]);
  }
});

test("the batched clock sets the same collision latches as the plain one", () => {
  const consoles = [true, false].map((batchedClock) => ({
    ...powerOn(ARCADE, { batchedClock }),
    random: new RandomBytes(5),
  }));
  let allLatches = 0;
  for (let frame = 0; frame < 30; frame++) {
    const [batched, plain] = consoles.map(({ atari, write, random }) => {
      randomiseArcadeState(write, random);
      for (const name of ["player0", "player1", ...MISSILES]) {
        write(`${name}_x`, 60 + (random.nextByte() % 6));
        write(`${name}_y`, 40 + (random.nextByte() % 6));
      }
      atari.runFrame();
      return atari.internals._tia._collisionMask & 0x7fff;
    });
    expect(batched).toBe(plain);
    allLatches |= plain;
  }
  expect(allLatches).toBe(0x7fff);
});

test("the multi-sprite kernel draws every sprite exactly, and within 10 frames however they overlap", () => {
  const { atari, write } = powerOn(
    buildSource(`
for (const [index, sprite] of v.sprites.entries()) sprite.sprite = index % 2 ? "bug" : "ship";
v.player0.sprite = "ship"; v.player0.y = v.OFF_SCREEN; v.missile0.x = 1; v.ball.x = 1; v.playfield.clear();
export default v.defineCartridge({ title: "Many", kernel: v.multiSpriteKernel, onOverscan() { v.score.add(1); v.playfield.scrollDown(); } });`),
  );
  const random = new RandomBytes(7);
  for (const spread of [96, 96, 96, 30, 1]) {
    const sprites = Array.from({ length: 8 }, (_, index) => ({
      ...(index % 2 ? SPRITES.bug : SPRITES.ship),
      x: 8 + 19 * index + (random.nextByte() % 11),
      y: (random.nextByte() % spread) - 3,
    }));
    for (const [index, sprite] of sprites.entries())
      for (const key of ["x", "y"]) write(`sprites_${key}`, sprite[key], index);
    // The sort needs some frames after all eight have moved.
    for (let frame = 0; frame < 8; frame++) expect(atari.runFrame()).toBe(FRAME_CYCLES);
    const undrawnSprites = new Set(sprites.filter(({ y }) => y < 88));
    for (let frame = 0; frame < 10; frame++) {
      expect(atari.runFrame()).toBe(FRAME_CYCLES);
      const drawnSprites = sprites.filter(
        ({ x, y }) =>
          atari.pixels
            .subarray((2 + 2 * Math.max(y, 0)) * 160 + x)
            .subarray(0, 8)
            .some(Boolean) && y < 88,
      );
      expect(
        listWrongPixels(atari.pixels, (x, line) =>
          drawnSprites.reduce((colour, sprite) => getSpritePixel(sprite, x, line) ?? colour, 0),
        ),
      ).toEqual([]);
      for (const sprite of drawnSprites) undrawnSprites.delete(sprite);
    }
    expect([...undrawnSprites]).toEqual([]);
  }
});

test.each([
  ["4K", "pal50", 312],
  ["F8", "ntsc", 262],
  ["F4SC", "pal60", 262],
  ["EFSC", "ntsc", 262],
])("on %s in %s, a game switches between all four kinds of kernel in every frame", (scheme, tv, lineCount) => {
  const picture = `picture logo\n${`${"#.".repeat(24)} red4\n`.repeat(38)}`;
  const build = buildSource(
    `const bars = v.defineKernel({ lines: 192, code: v.asm\`ldy #192\n.line: sta WSYNC\n sty COLUBK\n dey\n bne .line\` });
v.player0.sprite = "ship"; v.sprites[3].sprite = "bug"; v.showText(["A", "B", "C", "D", "E", "F"], "logo");
const KERNELS = [v.arcadeKernel, v.multiSpriteKernel, v.textKernel, bars];
export default v.defineCartridge({ title: "Switch", kernel: bars, onOverscan() {
  v.screen.kernel = KERNELS[v.screen.frameCount & 3]; v.score.add(1); v.score.colour++;
} });`,
    { scheme, tv },
    { "sprites/logo.txt": picture },
  );
  const { atari } = powerOn(build, { startBank: build.linked.target.scheme.bankCount - 1 });
  const colourCounts = Array.from({ length: 6 }, () => {
    expect(atari.runFrame()).toBe(76 * lineCount);
    return new Set(atari.pixels).size;
  });
  expect(new Set(colourCounts).size).toBeGreaterThanOrEqual(4);
});

const defineGameText = (
  body,
  options = "",
) => `export default v.defineCartridge({ title: "T", kernel: v.arcadeKernel, ${options}
  onOverscan() {
    ${body}
  } });`;

test.each([
  ['v.player0.sprite = "shpi";', "unknown-name"],
  ['v.player0.sprite = "ship 3";', "undrawable"],
  ['v.showText(["THIRTEEN LONG"]);', "undrawable"],
  ['v.screen.background = v.colour("rde4");', "unknown-name"],
  ['v.playSound("bang");', "unknown-name"],
  ["if (v.collides(v.ball, v.ball)) v.ball.y++;", "invalid-option"],
])("%s is rejected at its line", (body, code) =>
  expect(getDiagnostic(defineGameText(body))).toMatchObject({ code, file: "game.ts", line: 4 }),
);

test("logic that overruns is rejected at the author's callback", () =>
  expect(
    getDiagnostic(defineGameText("for (let i = 0; i < 200; i++) v.playfield.flip(i & 31, i >> 5);")),
  ).toMatchObject({ code: "overrun", file: "game.ts", line: 3 }));

test("a fourth task for the arcade kernel's three slots is rejected", () =>
  expect(getDiagnostic(defineGameText("v.ball.x = v.missile0.x = v.missile1.x = v.paddles[0].position;")).code).toBe(
    "kernel-full",
  ));
