/** A walking speed other than 1. The hero skips some steps, or takes some extra ones. */
import { int, ram } from "../../../lang/public.ts";
import { CELL_HEIGHT, CELL_WIDTH, input, KEY_BITS } from "../../display/index.ts";
import { HORIZONTAL_KEYS, VERTICAL_KEYS } from "../../runtime/hero.ts";
import { hero, MAX_X, MAX_Y } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";

const MAX_DENOMINATOR = 20;

/** `speed` is `numerator / denominator`, plus 1 if `isFast`. */
export interface SpeedTables {
  readonly isFast: boolean;
  readonly numerator: number;
  readonly denominator: number;
  readonly maxCredit: number;
}

/** Uses the smallest denominator that is closest, so that the state takes few bits. */
function createSpeedTables(speed: number): SpeedTables {
  const isFast = speed > 1;
  const fraction = isFast ? speed - 1 : speed;
  const getError = (divisor: number): number => Math.abs(fraction - Math.round(fraction * divisor) / divisor);
  let denominator = 1;
  for (let divisor = 2; divisor <= MAX_DENOMINATOR; divisor++)
    if (getError(divisor) < getError(denominator) - 1e-9) denominator = divisor;
  const numerator = Math.round(fraction * denominator);
  return { isFast, numerator, denominator, maxCredit: denominator - 1 + (isFast ? 2 * numerator : 0) };
}

const getSpeedTables = defineTables("hero-speed", ({ game }) => createSpeedTables(game.hero?.speed ?? 1));

const CREDIT = int(0, 3 * MAX_DENOMINATOR);

/** The distance that the hero has yet to move on each axis, in units of `1 / denominator`. A slow hero uses only `x`. */
const stepCredit = ram({ x: CREDIT, y: CREDIT });

function shouldSkipStep(): boolean {
  const { isFast, numerator, denominator } = getSpeedTables();
  if (isFast) return false;
  const credit = stepCredit.x + numerator;
  stepCredit.x = credit < denominator ? credit : credit - denominator;
  return credit < denominator;
}

/**
 * An extra step waits while the hero is aligned with a cell. It therefore enters no new cell and needs no wall test, and
 * the hero can stop at every opening.
 */
function takeExtraStep(): void {
  const { isFast, numerator, denominator, maxCredit } = getSpeedTables();
  if (!isFast) return;
  if (input.keys & HORIZONTAL_KEYS) {
    let credit = stepCredit.x + numerator;
    if (credit >= denominator && hero.x % CELL_WIDTH !== 0) {
      credit -= denominator;
      hero.x = Math.min((input.keys & KEY_BITS.right ? hero.x + 1 : hero.x - 1) & 0xff, MAX_X);
    }
    stepCredit.x = Math.min(credit, maxCredit);
  }
  if (input.keys & VERTICAL_KEYS) {
    let credit = stepCredit.y + numerator;
    if (credit >= denominator && hero.y % CELL_HEIGHT !== 0) {
      credit -= denominator;
      hero.y = Math.min((input.keys & KEY_BITS.down ? hero.y + 1 : hero.y - 1) & 0xff, MAX_Y);
    }
    stepCredit.y = Math.min(credit, maxCredit);
  }
}

function resetCredit(): void {
  stepCredit.x = 0;
  stepCredit.y = 0;
}

export const heroSpeed = defineFeature({
  name: "hero-speed",
  isUsed: ({ game }) => (game.hero?.speed ?? 1) !== 1,
  state: { stepCredit },
  tables: getSpeedTables,
  resizeState: () => void Object.assign(CREDIT, { hi: getSpeedTables().maxCredit }),
  hooks: { onRestoreBegin: resetCredit, interceptHeroWalk: shouldSkipStep, onHeroWalk: takeExtraStep },
});
