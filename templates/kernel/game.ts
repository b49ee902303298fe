// Steer a boat up a river that gets faster. Collect coins, and keep off the rocks and the banks.
import {
  collides,
  colour,
  defineCartridge,
  fixed,
  int,
  joystick0,
  player0,
  player1,
  playfield,
  playSound,
  playTune,
  ram,
  random,
  type Script,
  score,
  screen,
  showText,
  stopTune,
  textKernel,
  toTvColour,
  wait,
} from "toady2600/vcs";
import { boat, item, river, riverKernel } from "./kernel.ts";
import { MIDSTREAM_X } from "./river.ts";

const START_ROW = 72;
const LAST_ITEM_Y = 96;
const MAX_SPEED = 1.5;

/** The banks change colour with every eighth coin. */
const BANK_COLOURS = ["green2", "olive3", "tan3", "grey5"].map((name) => colour(name));

/** `speed` is in rows per frame, and `remainder` is the part of a row that has not yet scrolled. */
export const game = ram({ lives: int(0, 3), coinCount: int(0, 31), speed: fixed(0, 2, 6), remainder: fixed(0, 1, 6) });

function spawnItem(): void {
  item.y = 0;
  item.isRock = random() < 88;
  item.x = MIDSTREAM_X[river.row >> 2] + (random() & 15) - 8;
}

function scrollRiver(): void {
  const distance = game.remainder + game.speed * (joystick0.up ? 1.5 : 1);
  const rowCount = Math.floor(distance);
  game.remainder = distance % 1;
  river.row += rowCount;
  item.y += rowCount;
  if (item.y > LAST_ITEM_Y) spawnItem();
}

function collectCoin(): void {
  // A coin is worth double at full throttle.
  score.add(joystick0.up ? 200 : 100);
  game.coinCount = (game.coinCount + 1) & 31;
  game.speed = Math.min(game.speed + 1 / 32, MAX_SPEED);
  playSound("coin");
  spawnItem();
}

const hasCrashed = (): boolean => collides(player0, playfield) || (item.isRock && collides(player0, player1));

/** Plays one life. The collision latches work with any kernel: the boat is player 0, and the item is player 1. */
function* playLife(): Script {
  river.row = START_ROW;
  boat.x = 76;
  spawnItem();
  screen.kernel = riverKernel;
  while (true) {
    river.bankColour = toTvColour(BANK_COLOURS[game.coinCount >> 3]);
    yield;
    if (hasCrashed()) break;
    const step = 1 + (screen.frameCount & 1);
    if (joystick0.left && boat.x > 16) boat.x -= step;
    if (joystick0.right && boat.x < 136) boat.x += step;
    if (collides(player0, player1)) collectCoin();
    else scrollRiver();
  }
  playSound("crash");
  for (let frame = 0; frame < 48; frame++) {
    river.bankColour = toTvColour(frame & 8 ? colour("red1") : colour("red3"));
    yield;
  }
}

export default defineCartridge({
  title: "Rapids",
  kernel: textKernel,
  *main() {
    showText(["", "", "PRESS FIRE"], "title");
    playTune("title");
    do yield;
    while (!joystick0.pressed.fire);
    stopTune();
    score.set(0);
    Object.assign(game, { lives: 3, coinCount: 0, speed: 0.625 });
    while (game.lives > 0) {
      yield* playLife();
      game.lives = Math.max(0, game.lives - 1);
      showText(["", "", ["{red4}GAME OVER", "LAST BOAT", "2 BOATS LEFT"][game.lives]]);
      yield* wait(90);
    }
  },
});
