/** The compiled half of each stock kernel. Their assembly is in ../kernels. */
import { array, openOneOf, ram } from "../../lang/index.ts";
import { tia } from "../../vcs/registers.ts";
import { TEXT_LINE_COUNT } from "../geometry.ts";
import { multiplexSprites } from "./multiplexer.ts";
import { preparePlayers } from "./objects.ts";
import { preparePlayfield } from "./playfield.ts";
import { type Kernel, screen, toTvColour } from "./screen.ts";
import { isUsageKnown } from "./settings.ts";

/** Draws `player0`, `player1`, `missile0`, `missile1`, `ball`, an asymmetric `playfield` and the `score`. */
export const arcadeKernel: Kernel = {
  kind: "arcade",
  prepare(): void {
    if (!isUsageKnown()) return;
    preparePlayers(false);
    preparePlayfield();
  },
};

/** Draws `player0`, the eight `sprites`, `missile0`, `ball`, a mirrored `playfield` and the `score`. */
export const multiSpriteKernel: Kernel = {
  kind: "multiSprite",
  prepare(): void {
    if (!isUsageKnown()) return;
    multiplexSprites();
    preparePlayers(true);
    preparePlayfield();
  },
};

/** `picture` names a picture in sprites/. Each line has up to 12 characters, after an optional colour: "{red4}GAME OVER". */
export const text = ram({
  picture: openOneOf<string | undefined>(undefined),
  lines: array(TEXT_LINE_COUNT, openOneOf<string>("")),
});

/** Draws `text` and the `score`. */
export const textKernel: Kernel = {
  kind: "text",
  prepare(): void {
    if (isUsageKnown()) tia.COLUBK = toTvColour(screen.background);
  },
};

/** Switches to `textKernel`, and replaces its picture and all its lines. */
export function showText(lines: readonly string[], picture?: string): void {
  screen.kernel = textKernel;
  text.picture = picture;
  text.lines.fill("");
  for (let index = 0; index < lines.length; index++) text.lines[index] = lines[index];
}
