/** Converts the `hud` option to the layout that the kernel draws. */
import { type Gauge, ICON_HEIGHT, MAX_HUD_NUMBER, type SpriteFrame } from "../../display/index.ts";
import { HEART } from "../../display/screen-layout.ts";
import { getCounterDefinition } from "../../schema/counters.ts";
import type { GameDefinition } from "../../schema/definitions.ts";
import { createIconSizeError } from "../../schema/diagnostics.ts";
import { listItems } from "../../schema/item-traits.ts";
import type { HudElement } from "../../schema/screen-options.ts";
import type { TableContext } from "../../tables/feature.ts";
import { createUnlistedCounterError } from "../counters/diagnostics.ts";
import { createHudLayoutError } from "./diagnostics.ts";

const MAX_GAUGES = 2;

const isWide = (element: HudElement): boolean =>
  typeof element === "object" && getCounterDefinition(element).max > MAX_HUD_NUMBER;

/** By default, counters with an icon fill the space that the health bar and the equipment leave. */
export function listHudElements(game: GameDefinition): readonly HudElement[] {
  if (game.hud) return game.hud;
  const counters = Object.values(game.counters ?? {}).filter((counter) => getCounterDefinition(counter).icon);
  const hasEquipment = listItems(game).some(([, { kind }]) => kind === "equipment");
  if (counters.length === 0 || hasEquipment) return ["health", ...counters.slice(0, 1), "item"];
  const firstCounters = counters.slice(0, MAX_GAUGES);
  return ["health", ...(firstCounters.some(isWide) ? counters.slice(0, 1) : firstCounters)];
}

function checkElements(elements: readonly HudElement[]): void {
  if (new Set(elements).size < elements.length) throw createHudLayoutError("lists an element twice", "Remove one.");
  if (elements.indexOf("health") > 0)
    throw createHudLayoutError('has "health" after another element', "Move it to the start: the bar is on the left.");
  const gauges = elements.filter((element) => element !== "health");
  if (gauges.length > MAX_GAUGES)
    throw createHudLayoutError(
      `has ${gauges.length} elements besides "health"; expected at most ${MAX_GAUGES}`,
      "Remove some. The pause screen lists the keys and every counter.",
    );
  if (gauges.some(isWide) && gauges.length > 1 && gauges[1] !== "item")
    throw createHudLayoutError(
      `has a counter whose \`max\` is above ${MAX_HUD_NUMBER}, which leaves space only for "item" after it`,
      `Remove the other element, put "item" last, or reduce \`max\` to ${MAX_HUD_NUMBER}.`,
    );
}

/** Returns the gauge of each element that has one. Their numbers are consecutive in `hudNumbers.values`. */
export function createGauges({ game, animationRegistry }: TableContext): Map<HudElement, Gauge> {
  const elements = listHudElements(game);
  checkElements(elements);
  let valueCount = 0;
  function createNumberGauge(name: string, spriteName: string, max: number): Gauge {
    const sprite = animationRegistry.getSprite(spriteName);
    if (sprite.height > ICON_HEIGHT) throw createIconSizeError(name, sprite, ICON_HEIGHT);
    const valueIndex = valueCount;
    valueCount += max > MAX_HUD_NUMBER ? 2 : 1;
    return { kind: "number", icon: sprite.poses[0].frames[0], digitCount: Math.max(String(max).length, 2), valueIndex };
  }
  function createGauge(element: Exclude<HudElement, "health">): Gauge {
    if (element === "item") return { kind: "item" };
    if (element === "healthNumber") {
      const icon: SpriteFrame = { rows: HEART.rows, colours: HEART.rows.map(() => HEART.colour) };
      return { kind: "number", icon, digitCount: 2 };
    }
    if (element === "keys") {
      const keyItem = listItems(game).find(([, { opensLocks }]) => opensLocks);
      if (!keyItem) throw createHudLayoutError('has "keys", but no item has `opensLocks`', "Add `key` to `items`.");
      return createNumberGauge(keyItem[0], keyItem[1].sprite, MAX_HUD_NUMBER);
    }
    const [name] = Object.entries(game.counters ?? {}).find(([, counter]) => counter === element) ?? [];
    if (name === undefined) throw createUnlistedCounterError();
    const { icon, max } = getCounterDefinition(element);
    if (!icon)
      throw createHudLayoutError(`has the counter "${name}", which has no icon`, "Add `icon` to its `defineCounter`.");
    return createNumberGauge(name, icon, max);
  }
  return new Map(elements.filter((element) => element !== "health").map((element) => [element, createGauge(element)]));
}
