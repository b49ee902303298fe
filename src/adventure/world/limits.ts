import { ASSET_LIMITS } from "../../assets/limits.ts";

/** The maximum counts and sizes of a game's assets. docs/formats.md lists them. */
export const LIMITS = {
  ...ASSET_LIMITS,
  areas: 64,
  rooms: 1024,
  /** The number of rooms along each side of an area's grid. */
  gridSide: 16,
  flags: 255,
  enemiesInRoom: 8,
  /** Counted in rectangles: a door across three openings counts as three. */
  gatesInRoom: 6,
  /** Items, switches, signs, stairs and goals. */
  objectsInRoom: 3,
  /** The positions of `object` statements. */
  customObjectsInRoom: 6,
  /** Counted in rectangles. */
  terrainPatchesInRoom: 8,
  signCharacters: 120,
  /** The number of states (combinations of opened locks and uncollected items) that one search may visit. */
  searchStates: 10_000,
} as const;

/** The limits on what a game uses, which are checked when its tables are generated. docs/formats.md lists them. */
export const TABLE_LIMITS = {
  /** The frames that are drawn in the sprites that the game uses. */
  spriteFrames: 1024,
  enemyTypes: 128,
  /** Excludes the first screen of the death text and of the ending, which every game has. */
  textScreens: 1000,
  /** Distinct combinations of wall and floor colours. */
  colourSchemes: 160,
  /** Distinct combinations of a gate's cells and bars. */
  gateShapes: 512,
  stairDestinations: 768,
} as const;

/** The number of spawn points in each area: one for each bit of a room's `spawnMask`. */
export const SPAWN_POINT_COUNT = 8;
