/** A HUD with the game's own layout, or with a counter. Other games have the standard HUD. */
import { setStateLength } from "../../../lang/index.ts";
import { hudNumbers, MAX_HUD_NUMBER } from "../../display/index.ts";
import { type Counter, getCounterDefinition } from "../../schema/counters.ts";
import { hero } from "../../schema/state.ts";
import { defineFeature, defineTables, findFeatureTables } from "../../tables/feature.ts";
import { createGauges, listHudElements } from "./layout.ts";

/** Returns a function that copies `counter` to `hudNumbers.values`, with any hundreds in the second element. */
function createCounterUpdater(counter: Counter, valueIndex: number): () => void {
  const isWide = getCounterDefinition(counter).max > MAX_HUD_NUMBER;
  return function updateHudCounter(): void {
    hudNumbers.values[valueIndex] = isWide ? counter.value % 100 : counter.value;
    if (isWide) hudNumbers.values[valueIndex + 1] = Math.floor(counter.value / 100);
  };
}

const getHudTables = defineTables("hud", (context) => {
  const gauges = createGauges(context);
  const numbers = [...gauges].flatMap(([element, gauge]) =>
    gauge.kind === "number" && gauge.valueIndex !== undefined
      ? { element, valueIndex: gauge.valueIndex, valueCount: Math.ceil(gauge.digitCount / 2) }
      : [],
  );
  const [updateFirstCounter, updateSecondCounter] = numbers.flatMap(({ element, valueIndex }) =>
    typeof element === "object" ? createCounterUpdater(element, valueIndex) : [],
  );
  return {
    layout: { hasHealthBar: listHudElements(context.game).includes("health"), gauges: [...gauges.values()] },
    valueCount: numbers.reduce((sum, { valueCount }) => sum + valueCount, 0),
    keysIndex: numbers.find(({ element }) => element === "keys")?.valueIndex ?? -1,
    updateFirstCounter: updateFirstCounter as (() => void) | undefined,
    updateSecondCounter: updateSecondCounter as (() => void) | undefined,
  };
});

function updateHudCounters(): void {
  const { updateFirstCounter, updateSecondCounter } = getHudTables();
  updateFirstCounter?.();
  updateSecondCounter?.();
}

function updateHudKeys(): void {
  const { keysIndex } = getHudTables();
  if (keysIndex >= 0) hudNumbers.values[keysIndex] = Math.min(hero.keys, MAX_HUD_NUMBER);
}

export const hud = defineFeature({
  name: "hud",
  isUsed({ game }) {
    const [first, second, ...remaining] = listHudElements(game);
    return first !== "health" || second !== "item" || remaining.length > 0;
  },
  state: { hudNumbers },
  tables: getHudTables,
  resizeState: () => setStateLength(hudNumbers.values, Math.max(getHudTables().valueCount, 1)),
  hooks: { onRoomDraw: updateHudCounters, onCounterChange: updateHudCounters, onActorsDraw: updateHudKeys },
  extendArtwork: (artwork, usedFeatures) => ({
    ...artwork,
    hud: findFeatureTables(usedFeatures, getHudTables)?.layout,
  }),
});
