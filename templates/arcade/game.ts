// Break every brick with the ball. A capsule makes the bat wider until the next ball is lost.
import {
  arcadeKernel,
  ball,
  collides,
  defineCartridge,
  definePlayfield,
  fixed,
  flag,
  int,
  joystick0,
  OFF_SCREEN,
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
  u8,
  wait,
} from "toady2600/vcs";

const FIRST_BRICK_ROW = 4;
const BRICK_POINTS = [70, 70, 40, 40, 10, 10];
const [LEFT_WALL, RIGHT_WALL, CEILING, BAT_Y, FLOOR] = [20, 140, 7, 81, 87];

/** The horizontal speed of the ball after it hits each eighth of the bat, in pixels per frame. */
const BOUNCE_SPEEDS = [-1.5, -1.125, -0.75, -0.375, 0.375, 0.75, 1.125, 1.5];

const ARENA = definePlayfield(`
  ................
  ................
  ################
  #...............`);
const ARENA_SIDES = definePlayfield("#...............");

/** A row of 16 cells is mirrored. After the wall, each brick is two cells. */
const LEVELS = [
  `#..############# #..############# #..############# #..############# #..############# #..#############`,
  `#............### #..........##### #......######### #....####..##### #..####....##### ###########....#`,
  `#####..####..### #####..####..### #..####..####... #..####..####... #####..####..### ################`,
].map((art) => ({ bitmap: definePlayfield(art), brickCount: art.split("#").length - 1 - BRICK_POINTS.length }));

export const game = ram({ lives: int(0, 3), level: u8, brickCount: u8, hitCount: u8, hasWideBat: flag });

/** The ball's position and velocity, with fractions of a pixel. */
export const motion = ram({ x: fixed(0, 159, 4), y: fixed(0, 95, 4), dx: fixed(-2, 2, 4), dy: fixed(-2, 2, 4) });

player0.sprite = "bat";
player0.y = BAT_Y;
player1.sprite = "capsule";

const getBatWidth = (): number => (game.hasWideBat ? 32 : 16);

function moveBat(): void {
  const step = joystick0.left ? -2 : joystick0.right ? 2 : 0;
  player0.size = game.hasWideBat ? "quadruple" : "double";
  player0.x = Math.max(LEFT_WALL - 1, Math.min(player0.x + step, RIGHT_WALL - 1 - getBatWidth()));
}

function moveCapsule(): void {
  if (player1.y < OFF_SCREEN && screen.frameCount & 1) player1.y++;
  if (!collides(player0, player1)) return;
  player1.y = OFF_SCREEN;
  game.hasWideBat = true;
  score.add(100);
  playSound("capsule");
}

/** Removes the brick at pixel `x` and unit `y`. Returns false if there is none. */
function breakBrick(x: number, y: number): boolean {
  const row = playfield.getRow(y);
  const column = (playfield.getColumn(x) - 1) | 1;
  const points = BRICK_POINTS.at(row - FIRST_BRICK_ROW);
  if (row < FIRST_BRICK_ROW || !points || column > 29 || !playfield.get(column, row)) return false;
  playfield.flip(column, row);
  playfield.flip(column + 1, row);
  game.brickCount--;
  score.add(points);
  playSound(points > 40 ? "high" : points > 10 ? "middle" : "low");
  if (player1.y >= OFF_SCREEN && !game.hasWideBat && random() < 32) [player1.x, player1.y] = [ball.x, y];
  return true;
}

function bounceOffBat(): void {
  const offset = ball.x + 1 - player0.x;
  if (offset < -2 || offset > getBatWidth() + 2) return;
  motion.dx = BOUNCE_SPEEDS[Math.max(0, Math.min(offset >> (game.hasWideBat ? 2 : 1), 7))];
  // The ball gets faster with each hit, and starts faster on each level.
  game.hitCount = Math.min(game.hitCount + 1, 40);
  motion.dy = -0.625 - (Math.min(game.hitCount + 8 * game.level, 48) >> 2) / 16;
  playSound("bat");
}

/** Moves the ball along one axis at a time, and reverses that axis if something is in the way. */
function moveBall(): void {
  const x = motion.x + motion.dx;
  if (x < LEFT_WALL || x >= RIGHT_WALL - 1) {
    motion.dx = -motion.dx;
    playSound("wall");
  } else if (breakBrick(Math.floor(x) + 1, ball.y + 1)) motion.dx = -motion.dx;
  else motion.x = x;
  ball.x = Math.floor(motion.x);

  const y = Math.min(motion.y + motion.dy, FLOOR);
  if (y < CEILING || breakBrick(ball.x + 1, Math.floor(y) + 1)) motion.dy = -motion.dy;
  else motion.y = y;
  ball.y = Math.floor(motion.y);
  if (motion.dy > 0 && ball.y >= BAT_Y - 2 && ball.y <= BAT_Y) bounceOffBat();
}

function* loadLevel(): Script {
  const level = LEVELS[game.level % LEVELS.length];
  playfield.load(ARENA);
  playfield.load(ARENA_SIDES, playfield.rowCount - 1);
  playfield.load(level.bitmap, FIRST_BRICK_ROW);
  game.brickCount = level.brickCount;
  yield;
}

/** Plays from the serve until the ball is lost or the last brick breaks. */
function* playBall(): Script {
  for (let life = 0; life < 3; life++) playfield.set(1 + 2 * life, 0, life < game.lives);
  Object.assign(game, { hitCount: 0, hasWideBat: false });
  [player1.y, ball.y] = [OFF_SCREEN, BAT_Y - 2];
  do {
    ball.x = Math.min(player0.x + 8, RIGHT_WALL - 2);
    screen.kernel = arcadeKernel;
    yield;
  } while (!joystick0.pressed.fire);
  Object.assign(motion, { x: ball.x, y: BAT_Y - 2, dx: random() & 1 ? 0.75 : -0.75, dy: -0.625 });
  while (ball.y < FLOOR && game.brickCount > 0) {
    yield;
    moveBall();
  }
  ball.y = OFF_SCREEN;
}

function* waitForFire(): Script {
  do yield;
  while (!joystick0.pressed.fire);
}

export default defineCartridge({
  title: "Bricks",
  scheme: "4K",
  kernel: arcadeKernel,
  // The lives, a gap, the ceiling, a gap, six rows of bricks, and the rest of the screen.
  rowHeights: [2, 1, 4, 10, 4, 4, 4, 4, 4, 4, 47],
  rowColours: ["sky5", "black", "grey4", "grey4", "red3", "orange4", "yellow5", "green4", "azure4", "violet4", "grey5"],

  onVerticalBlank() {
    moveBat();
    moveCapsule();
  },

  *main() {
    showText(["", "", "PRESS FIRE"], "title");
    playTune("title");
    yield* waitForFire();
    stopTune();
    score.set(0);
    Object.assign(game, { lives: 3, level: 0, brickCount: 0 });
    player0.x = 72;
    while (game.lives > 0) {
      if (game.brickCount === 0) yield* loadLevel();
      yield* playBall();
      playSound(game.brickCount === 0 ? "clear" : "miss");
      if (game.brickCount === 0) game.level++;
      else game.lives = Math.max(0, game.lives - 1);
      yield* wait(60);
    }
    showText(["", "", "{red4}GAME OVER"]);
    yield* wait(150);
  },
});
