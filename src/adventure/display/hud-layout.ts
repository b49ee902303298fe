/** The positions of the elements of a HUD with a game's own layout. */
import type { Gauge, HudLayout } from "./graphics.ts";

/** In this HUD the health bar is confined to the left half of the screen. */
export const SHORT_BAR_CELLS = 16;

/** The colour of the health bar on each scanline. The last is the underline, whose length is the maximum health. */
export const SHORT_BAR_COLOURS = [0x00, 0x4a, 0x48, 0x46, 0x46, 0x44, 0x00, 0x06];

/** Returns the length of `health` in cells. A bar that would be too long is drawn at two thirds of its length. */
export const getBarLength = (health: number, maxHealth: number): number =>
  maxHealth > SHORT_BAR_CELLS ? Math.ceil((2 * health) / 3) : Math.min(health, SHORT_BAR_CELLS);

/** The distance between the copies of a player that draw an icon and its last two digits. */
export const DIGITS_OFFSET = 16;
/** The distances from a wide gauge's icon to the copies of P1: its first two digits, and the item's icon. */
export const HUNDREDS_OFFSET = 9;
export const ITEM_OFFSET = HUNDREDS_OFFSET + 32;

/** A gauge of 3 or 4 digits needs both players. */
export const isWideGauge = (gauge?: Gauge): boolean => gauge?.kind === "number" && gauge.digitCount > 2;

/** Returns the x of each gauge's icon. Each is a position at which a strobe leaves a player: a multiple of 3. */
export function listGaugePositions({ hasHealthBar, gauges }: HudLayout): number[] {
  if (isWideGauge(gauges[0])) {
    const x = hasHealthBar ? 87 : 60;
    return [x, x + ITEM_OFFSET];
  }
  if (!hasHealthBar) return [15, 120];
  return gauges.length > 1 ? [84, 126] : [120];
}

/** The heart beside the health bar needs a player that no gauge uses. */
export const hasHeart = ({ hasHealthBar, gauges }: HudLayout): boolean =>
  hasHealthBar && gauges.length < 2 && !isWideGauge(gauges[0]);
