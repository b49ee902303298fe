/** The features' exports of `"toady2600"`, and those of the runtime. */
export * from "../runtime/public.ts";
export type { Counter, CounterOptions } from "../schema/counters.ts";
export { defineObject, type ObjectDefinition } from "../schema/object-definition.ts";
export type { Mover } from "../schema/script-access.ts";
export { defineTerrain, type TerrainDefinition } from "../schema/terrain-definition.ts";
export { addToCounter, defineCounter, setCounter } from "./counters/index.ts";
export * from "./custom-objects/kit.ts";
export { activateObject, isObjectActive } from "./custom-objects/script-api.ts";
export { isInputLocked, lockInput, unlockInput, walkHeroTo, walkTo } from "./cutscenes/index.ts";
export { askChoice, askYesNo, showMessage } from "./dialogue/index.ts";
export { fadeIn, fadeOut } from "./fades/index.ts";
export { hasType, isInRoom } from "./game-scripts/index.ts";
export { buyItem, type GiftOptions, giveItem, type PurchaseOptions } from "./shops/index.ts";
export { shoot } from "./shots/public.ts";
export { summon } from "./summons/index.ts";
export { warp } from "./warps/index.ts";
