/** The TIA's five movable objects, as the stock kernels draw them. */
import { buildTime, flag, i8, int, oneOf, openOneOf, ram, type State, u8 } from "../../lang/index.ts";
import { tia } from "../../vcs/registers.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../geometry.ts";
import { screen } from "./screen.ts";
import { getSettings, getSpriteInfo, isUsed } from "./settings.ts";

/** A `y` at which an object is not drawn. */
export const OFF_SCREEN = 100;

/** In the order of NUSIZ's values. */
const SIZES = [
  "single",
  "two-close",
  "two-medium",
  "three-close",
  "two-wide",
  "double",
  "three-medium",
  "quadruple",
] as const;

/** `sprite` is a name from sprites/, optionally with a pose and a frame index: "hero", "hero up" or "hero up 1". */
export const SPRITE_SHAPE = {
  x: int(0, SCREEN_WIDTH - 1),
  y: i8,
  sprite: openOneOf<string | undefined>(undefined),
  reflected: flag,
};
const PLAYER_SHAPE = { ...SPRITE_SHAPE, size: oneOf(...SIZES) };
const MISSILE_SHAPE = { x: SPRITE_SHAPE.x, y: i8, width: oneOf(1, 2, 4, 8), height: int(0, SCREEN_HEIGHT) };

export type Sprite = State<typeof SPRITE_SHAPE>;
export type Player = State<typeof PLAYER_SHAPE>;
/** A missile or the ball. */
export type Missile = State<typeof MISSILE_SHAPE>;

export const player0: Player = ram(PLAYER_SHAPE);
export const player1: Player = ram(PLAYER_SHAPE);
export const missile0: Missile = ram(MISSILE_SHAPE);
export const missile1: Missile = ram(MISSILE_SHAPE);
export const ball: Missile = ram(MISSILE_SHAPE);
for (const object of [missile0, missile1, ball]) Object.assign(object, { y: OFF_SCREEN, width: 2, height: 2 });

/** The frame of each player. The kernels read it instead of `sprite` if any sprite is animated. */
export const animation = ram({ frame0: u8, frame1: u8 });

export function getAnimationFrame(name: string | undefined): number {
  const { frameSequence, phaseShift } = getSettings().sprites;
  const { sequenceOffset, phaseMask } = getSpriteInfo(name);
  return frameSequence[
    Math.min(sequenceOffset + ((screen.frameCount >> phaseShift) & phaseMask), frameSequence.length - 1)
  ];
}

const getSizeBits = buildTime((size: Player["size"]): number => SIZES.indexOf(size));

const WIDTH_BITS = [0, 0x00, 0x10, 0, 0x20, 0, 0, 0, 0x30];

/** Returns the bits of NUSIZ or CTRLPF that select `width`. */
export const getWidthBits = (width: number): number => WIDTH_BITS[width];

function getNusiz(player: Player, missile: Missile): number {
  const isWide = getSpriteInfo(player.sprite).isWide && player.size === "single";
  return (isWide ? getSizeBits("double") : getSizeBits(player.size)) | getWidthBits(missile.width);
}

/** `drawsPlayer1` forces the preparation of player 1, which the multi-sprite kernel uses for its topmost sprite. */
export function preparePlayers(drawsPlayer1: boolean): void {
  const { isAnimated } = getSettings().sprites;
  tia.NUSIZ0 = getNusiz(player0, missile0);
  tia.REFP0 = player0.reflected ? 8 : 0;
  if (isAnimated && isUsed(player0)) animation.frame0 = getAnimationFrame(player0.sprite);
  if (!drawsPlayer1 && !isUsed(player1) && !isUsed(missile1)) return;
  tia.NUSIZ1 = getNusiz(player1, missile1);
  tia.REFP1 = player1.reflected ? 8 : 0;
  if (isAnimated) animation.frame1 = getAnimationFrame(player1.sprite);
}

const isMissile = buildTime((object: object): boolean => "height" in object);

/** Returns the width of `object` in pixels, ignoring a player's `size`. */
export const getWidth = (object: Sprite | Missile): number =>
  isMissile(object) ? (object as Missile).width : getSpriteInfo((object as Sprite).sprite).isWide ? 16 : 8;

/** Returns the height of `object` in units of two scanlines. */
export const getHeight = (object: Sprite | Missile): number =>
  isMissile(object) ? (object as Missile).height : getSpriteInfo((object as Sprite).sprite).height;

/** Whether a span of `lengthA` overlaps one of `lengthB` that starts `distance` before it, modulo 256. */
const spansOverlap = (distance: number, lengthA: number, lengthB: number): boolean =>
  ((distance + lengthA - 1) & 255) < lengthA + lengthB - 1;

/** Whether the bounding boxes of two objects overlap. Unlike `collides`, it does not depend on what was drawn. */
export function overlaps(a: Sprite | Missile, b: Sprite | Missile): boolean {
  if (!spansOverlap(a.x - b.x, getWidth(a), getWidth(b))) return false;
  const [heightA, heightB] = [getHeight(a), getHeight(b)];
  return heightA > 0 && heightB > 0 && spansOverlap(a.y - b.y, heightA, heightB);
}
