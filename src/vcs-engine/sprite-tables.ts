/** Converts the values of the `sprite` fields to frames, and the frames to the stock kernels' data. */
import { createNameResolver, InternTable } from "../assets/intern-table.ts";
import type { Frame, Sprite } from "../assets/model.ts";
import { createInvalidOptionError } from "../diagnostics/definition-error.ts";
import type { Statement } from "../m6502/statement.ts";
import type { Section } from "../m6502/target.ts";
import { type Palette, WHITE } from "../vcs/colours.ts";
import { emitTable, getHighByte, getLowByte } from "../vcs/kernel-macros.ts";
import { createUndrawableError } from "./diagnostics.ts";
import { SCREEN_HEIGHT } from "./geometry.ts";
import type { SpriteInfo, SpriteTables } from "./runtime/settings.ts";

export interface SpriteFrame extends Frame {
  readonly isWide: boolean;
}

const BLANK_FRAME: SpriteFrame = { rows: [], colours: [], isWide: false };
const DOUBLE_SIZE = 5;

/** A kernel adds Y to a pointer without crossing a page, so this many addresses precede the rows in their page. */
const LEAD_BYTES = SCREEN_HEIGHT;

/** Returns the frames that `name`, such as "hero", "hero up" or "hero up 1", selects. */
export function resolveSprite(sprites: readonly Sprite[], name: unknown): { frames: SpriteFrame[]; rate: number } {
  if (typeof name !== "string")
    throw createInvalidOptionError("a sprite object", "`sprite`", name, "a name from sprites/, or undefined");
  const [spriteName, ...parts] = name.trim().split(/\s+/);
  const frameIndex = /^\d+$/.test(parts.at(-1) ?? "") ? Number(parts.pop()) : undefined;
  try {
    const sprite = createNameResolver(
      "sprite in sprites/",
      sprites.map((entry) => [entry.name, entry] as const),
    )(spriteName);
    const findPose = createNameResolver(
      `pose of ${sprite.name}`,
      sprite.poses.map((pose) => [pose.name, pose] as const),
    );
    const { frames } = parts.length > 0 ? findPose(parts.join(" ")) : sprite.poses[0];
    if (frameIndex !== undefined && frameIndex >= frames.length)
      throw createUndrawableError(
        name,
        `selects frame ${frameIndex}`,
        `Use a frame index from 0 to ${frames.length - 1}.`,
      );
    const selectedFrames = frameIndex === undefined ? frames : [frames[frameIndex]];
    return { frames: selectedFrames.map((frame) => ({ ...frame, isWide: sprite.wide })), rate: sprite.rate };
  } catch (error) {
    throw Object.assign(error as Error, { relatedText: { text: name } });
  }
}

/** If no sprite is animated, the index of a name in `names` is also that of its frame. */
export function createSpriteTables(
  sprites: readonly Sprite[],
  names: readonly unknown[],
): SpriteTables & { frames: readonly SpriteFrame[] } {
  const animations = names.map((name) =>
    name === undefined ? { frames: [BLANK_FRAME], rate: 1 } : resolveSprite(sprites, name),
  );
  const rates = animations.flatMap(({ frames, rate }) => (frames.length > 1 ? rate : []));
  const isAnimated = rates.length > 0;
  const minRate = isAnimated ? Math.min(...rates) : 1;
  const frameTable = new InternTable<SpriteFrame>();
  const frameSequence: number[] = [];
  const infos = animations.map(({ frames, rate }): SpriteInfo => {
    // The length of a sequence is a power of two, so three frames play forwards and then backwards.
    const cycle = frames.length === 3 ? [...frames, frames[1]] : frames;
    const sequence = cycle.flatMap((frame) =>
      new Array<number>(cycle.length > 1 ? rate / minRate : 1).fill(frameTable.add(frame)),
    );
    const sequenceOffset = frameSequence.push(...sequence) - sequence.length;
    return { height: frames[0].rows.length, isWide: frames[0].isWide, sequenceOffset, phaseMask: sequence.length - 1 };
  });
  if (frameTable.entries.length > 256)
    throw createUndrawableError(
      String(names.at(-1)),
      `brings the game to ${frameTable.entries.length} sprite frames; the limit is 256`,
      "Use fewer frames.",
    );
  return {
    isAnimated,
    phaseShift: Math.log2(minRate),
    frameSequence,
    getInfo: (name) => infos[Math.max(0, names.indexOf(name))],
    frames: isAnimated ? frameTable.entries : animations.map(({ frames }) => frames[0]),
  };
}

/** Returns the rows of `frames` and their tables. A frame is stored from bottom to top, after one blank row. */
export function createSpriteSections(
  frames: readonly SpriteFrame[],
  palette: Palette,
  isReferenced: (label: string) => boolean,
): Section[] {
  const pages: number[][] = [];
  const storeRows = (bytes: readonly number[]): { label: string; end: number } => {
    const findStart = (page: readonly number[]): number =>
      page.findIndex((_, start) => bytes.every((byte, index) => page[start + index] === byte));
    let pageIndex = pages.findIndex((page) => findStart(page) >= 0);
    if (pageIndex < 0) {
      pageIndex = pages.findIndex((page) => LEAD_BYTES + page.length + bytes.length <= 256);
      if (pageIndex < 0) pageIndex = pages.push([]) - 1;
      pages[pageIndex].push(...bytes);
    }
    return { label: `toady_spriteRows${pageIndex}`, end: findStart(pages[pageIndex]) + bytes.length };
  };
  const missileColours = frames.map(({ colours }) => palette(colours.at(-1) ?? WHITE));
  const shapes = frames.map(({ rows }) => storeRows([0, ...rows.toReversed()]));
  const colourRows = frames.map(({ colours }, index) =>
    storeRows([missileColours[index], ...colours.map(palette).reverse()]),
  );
  const tables = {
    toady_shapeEndLow: shapes.map(({ label, end }) => getLowByte(label, end)),
    toady_shapeHigh: shapes.map(({ label }) => getHighByte(label)),
    toady_coloursEndLow: colourRows.map(({ label, end }) => getLowByte(label, end)),
    toady_coloursHigh: colourRows.map(({ label }) => getHighByte(label)),
    toady_spriteHeights: frames.map(({ rows }) => rows.length),
    toady_missileColours: missileColours,
    toady_spriteSizes: frames.map(({ isWide }) => (isWide ? DOUBLE_SIZE : 0)),
  };
  const createSection = (name: string, lead: number, statements: Statement[]): Section => ({
    name,
    bank: 0,
    lead,
    statements,
  });
  if (!isReferenced("toady_shapeHigh")) return [];
  return [
    ...pages.map((bytes, index) => createSection("sprites", LEAD_BYTES, emitTable(`toady_spriteRows${index}`, bytes))),
    ...Object.entries(tables).flatMap(([label, bytes]) =>
      isReferenced(label) ? createSection("sprite tables", 0, emitTable(label, bytes)) : [],
    ),
  ];
}
