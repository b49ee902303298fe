/** The text formats of rooms, sprites and music, and their build-time validation. See docs/formats.md. */

export { findColour, formatColour, HUES } from "../../assets/colours.ts";
export { isAssetFile as isWorldFile, listIgnoredFileWarnings } from "../../assets/files.ts";
export { suggestName } from "../../diagnostics/suggest.ts";
export { LIMITS, TABLE_LIMITS } from "./limits.ts";
export type * from "./model.ts";
export { readWorld } from "./read-world.ts";
export { listCheckpoints } from "./releases/checkpoints.ts";
export { LOCK_FILE, type SaveLayout } from "./releases/lock.ts";
export { computeSpawnPointStatuses } from "./spawn/masks.ts";
export { SPAWN_STATUS_DESCRIPTIONS, type SpawnPointStatus } from "./spawn/safety.ts";
