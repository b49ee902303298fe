/** Selects the sprites that the multi-sprite kernel draws in each frame. Sprites that share scanlines take turns. */
import { array, pool, ram, u8 } from "../../lang/index.ts";
import { SCREEN_HEIGHT } from "../geometry.ts";
import { getAnimationFrame, OFF_SCREEN, player1, SPRITE_SHAPE } from "./objects.ts";
import { screen } from "./screen.ts";
import { getSettings, getSpriteInfo } from "./settings.ts";

const SPRITE_COUNT = 8;

/** The kernel needs this many units between two sprites, to move player 1. */
export const SPRITE_GAP = 4;

/** Makes the `y` of every visible sprite positive. */
const Y_BIAS = 32;

const INDEX_MASK = SPRITE_COUNT - 1;
const AGE_STEP = SPRITE_COUNT;
const REFLECT_BIT = 8;
const END_OF_LIST = 0x80;

export const sprites = pool(SPRITE_COUNT, SPRITE_SHAPE);

/**
 * `order` has the sprites' indexes from top to bottom. Its upper bits count the frames for which each was skipped.
 * `drawList` has the indexes to draw, with `REFLECT_BIT`. `frames` is by index, and is used if any sprite is animated.
 */
export const multiplexer = ram({
  order: array(SPRITE_COUNT, u8),
  drawList: array(SPRITE_COUNT + 1, u8),
  frames: array(SPRITE_COUNT, u8),
});
for (let index = 0; index < SPRITE_COUNT; index++) multiplexer.order[index] = index;

const getTop = (entry: number): number => (sprites[entry & INDEX_MASK].y + Y_BIAS) & 255;

/** One bubble pass, whose direction alternates, so that any one sprite reaches its position within two frames. */
function sortSprites(): void {
  const { order } = multiplexer;
  if (screen.frameCount & 1) {
    let carriedTop = getTop(order[0]);
    for (let rank = 1; rank < SPRITE_COUNT; rank++) {
      const top = getTop(order[rank]);
      if (top >= carriedTop) carriedTop = top;
      else [order[rank - 1], order[rank]] = [order[rank], order[rank - 1]];
    }
    return;
  }
  let carriedTop = getTop(order[SPRITE_COUNT - 1]);
  for (let rank = SPRITE_COUNT - 2; rank >= 0; rank--) {
    const top = getTop(order[rank]);
    if (carriedTop >= top) carriedTop = top;
    else [order[rank], order[rank + 1]] = [order[rank + 1], order[rank]];
  }
}

/** Of two sprites that conflict, the one that was skipped for more frames is drawn. Returns the number to draw. */
function fillDrawList(): number {
  const { order, drawList } = multiplexer;
  let [lastPosition, lastRank, lastEntry, freeTop, previousFreeTop] = [-1, 0, 0, 0, 0];
  for (let rank = 0; rank < SPRITE_COUNT; rank++) {
    const entry = order[rank];
    const index = entry & INDEX_MASK;
    const { height } = getSpriteInfo(sprites[index].sprite);
    const top = getTop(index);
    if (height === 0 || top >= SCREEN_HEIGHT + Y_BIAS) continue;
    const end = top + height + SPRITE_GAP;
    if (end <= Y_BIAS + SPRITE_GAP) continue;
    if (top >= freeTop) {
      previousFreeTop = freeTop;
      lastPosition++;
    } else if (entry > (lastEntry | INDEX_MASK) && top >= previousFreeTop) order[lastRank] = lastEntry + AGE_STEP;
    else {
      order[rank] = entry + AGE_STEP;
      continue;
    }
    drawList[lastPosition & INDEX_MASK] = sprites[index].reflected ? index | REFLECT_BIT : index;
    order[rank] = index;
    [lastRank, lastEntry, freeTop] = [rank, entry, end];
  }
  return Math.min(lastPosition + 1, SPRITE_COUNT);
}

/** The topmost sprite is copied to `player1`, which the kernel positions before the picture starts. */
export function multiplexSprites(): void {
  sortSprites();
  const drawCount = fillDrawList();
  const topSprite = sprites[multiplexer.drawList[0] & INDEX_MASK];
  multiplexer.drawList[drawCount] = END_OF_LIST;
  player1.x = topSprite.x;
  player1.y = drawCount > 0 ? topSprite.y : OFF_SCREEN;
  player1.sprite = topSprite.sprite;
  player1.reflected = topSprite.reflected;
  if (!getSettings().sprites.isAnimated) return;
  for (let index = 0; index < SPRITE_COUNT; index++)
    multiplexer.frames[index] = getAnimationFrame(sprites[index].sprite);
}
