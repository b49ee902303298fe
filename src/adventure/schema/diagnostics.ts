/** Errors in a game's definitions. They are thrown at build time, and the module loader reports each as a `Diagnostic`. */

import {
  createError,
  type DefinitionError,
  type ErrorLocation,
  relateToText,
} from "../../diagnostics/definition-error.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Sprite } from "../world/index.ts";

export * from "../../diagnostics/definition-error.ts";

export const createLimitError = (description: string, count: number, maxCount: number): DefinitionError =>
  createError(
    "over-limit",
    `the game has ${count} ${description}; the limit is ${maxCount}`,
    `Remove at least ${count - maxCount}.`,
  );

/** A named part of a game, and the amount of a resource that it uses. */
export interface ResourceUse {
  readonly name: string;
  readonly count: number;
  readonly source?: ErrorLocation;
  /** A string in the game's code that locates a use without a `source`. */
  readonly text?: string;
}

const MAX_LISTED_USES = 5;

const sortByCount = (uses: readonly ResourceUse[]): ResourceUse[] => uses.toSorted((a, b) => b.count - a.count);

const formatLargestUses = (uses: readonly ResourceUse[]): string =>
  sortByCount(uses.filter(({ count }) => count > 0))
    .slice(0, MAX_LISTED_USES)
    .map(
      ({ name, count, source }) =>
        `${name} (${count}${typeof source === "object" ? `, ${source.file}:${source.line}` : ""})`,
    )
    .join(", ");

/** The error is located at the largest of `uses`. */
export function createAssetLimitError(
  description: string,
  maxCount: number,
  uses: readonly ResourceUse[],
): DefinitionError {
  const total = uses.reduce((sum, { count }) => sum + count, 0);
  const [{ source, text }] = sortByCount(uses);
  const error = createError(
    "over-limit",
    `the game has ${total} ${description}, ${total - maxCount} over the limit of ${maxCount}`,
    `Remove at least ${total - maxCount}. The largest uses are: ${formatLargestUses(uses)}.`,
    source,
  );
  return text ? relateToText(error, text) : error;
}

/** The error is located at the first of `names` that exceeds the limit. */
export const createEnemyTypeLimitError = (names: readonly string[], maxCount: number): DefinitionError =>
  relateToText(
    createError(
      "over-limit",
      `the game has ${names.length} enemy types, ${names.length - maxCount} over the limit of ${maxCount}`,
      `Remove at least ${names.length - maxCount}. Those beyond the limit start with: ${names.slice(maxCount, maxCount + MAX_LISTED_USES).join(", ")}.`,
    ),
    names[maxCount],
  );

export const createRoomSpritesError = (
  { name, source }: Pick<Sprite, "name" | "source">,
  uses: readonly ResourceUse[],
): DefinitionError =>
  createError(
    "room-sprites-too-large",
    `room "${name}": the sprites that it can show have ${uses.reduce((sum, { count }) => sum + count, 0)} rows, which do not fit in one bank`,
    `Use fewer poses or enemy types in this room. The most rows are in: ${formatLargestUses(uses)}.`,
    source,
  );

export const createMissingOptionError = (functionName: string, option: string): DefinitionError =>
  createError(
    "missing-option",
    `\`${functionName}\` is called, but no enemy has the option \`${option}\``,
    `Add \`${option}\` to this enemy's definition.`,
  );

export const createSpawnSizeError = (parent: string, child: string, location: ErrorLocation): DefinitionError =>
  createError(
    "spawn-too-large",
    `enemy "${parent}" spawns the larger enemy "${child}", which could then overlap a wall`,
    `Use a sprite for "${parent}" that is at least as wide and as tall as that of "${child}".`,
    location,
  );

export const createSpawnCycleError = (name: string, location: ErrorLocation): DefinitionError =>
  createError(
    "spawn-cycle",
    `enemy "${name}": \`leaves\` forms a cycle, so its room cannot be cleared`,
    "Remove one `leaves` entry of the cycle.",
    location,
  );

export const createHeroSizeError = ({ wide, height, source }: Sprite, maxHeight: number): DefinitionError =>
  createError(
    "hero-too-large",
    `sprite "hero" is ${wide ? "`wide` and " : ""}${height} rows tall; expected at most ${maxHeight} rows, and not \`wide\``,
    "Reduce the sprite's size.",
    source,
  );

export const createEnemySizeError = (
  enemy: string,
  { name, height, source }: Sprite,
  maxHeight: number,
): DefinitionError =>
  createError(
    "enemy-too-large",
    `enemy "${enemy}": sprite "${name}" is ${height} rows tall; expected at most ${maxHeight} rows`,
    "Remove rows from the sprite. An enemy's hitbox and its collisions with walls cover no more than that.",
    source,
  );

export const createObjectSizeError = (object: string, { name, wide, height, source }: Sprite): DefinitionError =>
  createError(
    "object-too-large",
    `object "${object}": sprite "${name}" is ${wide ? "`wide` and " : ""}${height} rows tall, but a moving object occupies one tile`,
    "Use a sprite of at most 8 rows that is not `wide`.",
    source,
  );

export const createIconSizeError = (
  item: string,
  { name, height, source }: Sprite,
  maxHeight: number,
): DefinitionError =>
  createError(
    "icon-too-large",
    `item "${item}": sprite "${name}" is ${height} rows tall; a HUD icon has at most ${maxHeight} rows`,
    `Reduce the sprite to ${maxHeight} rows.`,
    source,
  );

export const createRosterSizeError = (
  room: string,
  enemyCount: number,
  maxEnemies: number,
  source: SourceLocation,
): DefinitionError =>
  createError(
    "too-many-enemies",
    `room "${room}" has ${enemyCount} enemies, but \`maxEnemies\` is ${maxEnemies}`,
    `Set \`maxEnemies: ${enemyCount}\` in \`defineGame\`, or remove ${enemyCount - maxEnemies} from this line.`,
    source,
  );

export const createActorLimitError = (
  room: string,
  actorCount: number,
  maxCount: number,
  source: SourceLocation,
): DefinitionError =>
  createError(
    "too-many-actors",
    `room "${room}" can contain ${actorCount} enemies and objects; the limit is ${maxCount}`,
    "Remove an object or an enemy. An enemy that splits or summons can fill every enemy slot.",
    source,
  );

export const createTerrainShapeError = (room: string, source: SourceLocation): DefinitionError =>
  createError(
    "terrain-shape",
    `room "${room}": the terrain's bounding rectangle overlaps a wall, a gate or another terrain type`,
    "Use one terrain type per room, with only floor in the rest of its bounding rectangle.",
    source,
  );

export const createGateOverlapError = (room: string, source: SourceLocation): DefinitionError =>
  createError(
    "gate-overlap",
    `room "${room}": this gate overlaps another gate, or the counterpart of an adjacent room's gate`,
    "Move one of the gates. Two gates can share cells only if both fill exactly the same doorway.",
    source,
  );

export const createMissingGlyphError = (character: string, text: string, location: ErrorLocation): DefinitionError =>
  relateToText(
    createError(
      "missing-glyph",
      `the font has no glyph for "${character}"`,
      `Use ASCII or accented Latin letters, or draw it in sprites/, in a block that starts with \`font "${character}"\`.`,
      location,
    ),
    text,
    character,
  );

export const createMissingLanternError = (room: string, source: SourceLocation): DefinitionError =>
  createError(
    "missing-lantern",
    `room "${room}" is dark, but no item has the trait \`lightsRooms\``,
    "Add `lantern` to `items` in game.ts.",
    source,
  );

export const createSavedScriptError = (name: string): DefinitionError =>
  createError(
    "saved-script",
    `saves.state: the field \`${name}\` is a script, which a save cannot hold`,
    "Move the field to a `ram` block that `saves.state` does not list.",
  );
