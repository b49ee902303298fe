/** The diagnostics of the room files. */

import {
  buildDiagnostic as createDiagnostic,
  formatCount,
  formatLocation,
  type LocatedText,
} from "../../assets/diagnostics.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Side } from "./model.ts";

export * from "../../assets/diagnostics.ts";

// Rooms

export const createWallCharacterDiagnostic = (
  source: SourceLocation,
  character: string,
  cellCount: number,
): Diagnostic =>
  createDiagnostic(
    "wall-character",
    source,
    `\`${character}\` fills ${cellCount} cells of this tile map, but is not wall or floor, and no statement refers to it`,
    `Draw walls with \`#\` and floor with \`.\`, or add a statement such as \`cracked at ${character}\`.`,
  );

export const createTileMapHeightDiagnostic = (
  source: SourceLocation,
  roomName: string,
  rowCount: number,
  expectedRowCount: number,
): Diagnostic =>
  createDiagnostic(
    "picture-height",
    source,
    `the tile map of room ${roomName} has ${formatCount(rowCount, "row")}; expected ${expectedRowCount}`,
    rowCount === 0
      ? "Add rows of `#` and `.` after this line, or reuse another room's tile map with `like ROOM`."
      : `${rowCount < expectedRowCount ? "Add" : "Remove"} ${formatCount(Math.abs(rowCount - expectedRowCount), "row")}.`,
  );

export const createInvalidLikeDiagnostic = (source: SourceLocation, cause: string): Diagnostic =>
  createDiagnostic(
    "bad-likeness",
    source,
    cause,
    "A room requires either its own tile map, or a `like` clause that names a room with one.",
  );

export const createUnusedMarkerDiagnostic = (source: SourceLocation, marker: string): Diagnostic =>
  createDiagnostic(
    "unused-mark",
    source,
    `no statement refers to the marker \`${marker}\``,
    `Replace it with \`#\` (wall) or \`.\` (floor), or add a statement such as \`item heart at ${marker}\` after the tile map.`,
  );

export const createInvalidPositionDiagnostic = ({ text, source }: LocatedText, reason: string): Diagnostic =>
  createDiagnostic(
    "bad-place",
    source,
    `position \`${text}\` ${reason}`,
    "Use a marker that occurs once in the tile map, or a column from 0 to 30 and a row from 0 to 10, as in `12,5`.",
  );

export const createWallOverlapDiagnostic = (
  source: SourceLocation,
  description: string,
  diagram: string[],
): Diagnostic =>
  createDiagnostic(
    "in-wall",
    source,
    `${description} overlaps a wall or a gate`,
    "Move it, or clear the cells marked `!`. The hero and room objects are 2 cells wide.",
    diagram,
  );

export const createMissingOpeningDiagnostic = ({ text, source }: LocatedText): Diagnostic =>
  createDiagnostic(
    "no-opening",
    source,
    `the tile map has no opening for \`${text}\``,
    "Add an opening of `.` cells on that edge, at least 2 cells wide.",
  );

export const createColourCountDiagnostic = (
  source: SourceLocation,
  colourCount: number,
  rowCount: number,
): Diagnostic =>
  createDiagnostic(
    "colour-count",
    source,
    `\`colours\` lists ${colourCount} colours; expected 1 or ${rowCount}`,
    "List one colour for the room, or one per row. `green3*4` repeats a colour for four rows.",
  );

export const createMissingStatementDiagnostic = (
  source: SourceLocation,
  description: string,
  example: string,
): Diagnostic =>
  createDiagnostic(
    "missing",
    source,
    `the game has no ${description}`,
    `Add a statement such as \`${example}\` to a .txt file in the rooms/ directory.`,
  );

export const createMissingFlagDiagnostic = (
  source: SourceLocation,
  description: string,
  declaration: string,
): Diagnostic =>
  createDiagnostic(
    "needs-flag",
    source,
    `${description} requires a flag to store its state in the save data`,
    `Append \`as NAME\` to this statement, and ${declaration}.`,
  );

export const createSharedFlagDiagnostic = (
  source: SourceLocation,
  flagName: string,
  previousSource: SourceLocation,
  declaration: string,
): Diagnostic =>
  createDiagnostic(
    "shared-flag",
    source,
    `flag ${flagName} is already set by the statement at ${formatLocation(previousSource)}`,
    `Use a new flag name here, and ${declaration}.`,
  );

export const createUnsatisfiableConditionDiagnostic = ({ text, source }: LocatedText, reason: string): Diagnostic =>
  createDiagnostic(
    "never-holds",
    source,
    `the condition \`${text}\` is never true: ${reason}`,
    "Add a statement that makes it true. If a script does so, declare that with `script NAME sets ...`.",
  );

export const createDanglingExitDiagnostic = (
  source: SourceLocation,
  roomName: string,
  side: Side,
  gridPosition: string,
  diagram: string[],
): Diagnostic =>
  createDiagnostic(
    "exit-to-nowhere",
    source,
    `room ${roomName} has an opening to the ${side}, but no adjacent room on that side`,
    `Close the opening marked \`!\` with \`#\`, or add a room at ${gridPosition}.`,
    diagram,
  );

export const createExitMismatchDiagnostic = (
  source: SourceLocation,
  roomName: string,
  side: Side,
  adjacentRoom: LocatedText,
  diagram: string[],
): Diagnostic =>
  createDiagnostic(
    "exits-differ",
    source,
    `the ${side} opening of room ${roomName} leads into a wall of room ${adjacentRoom.text} (${formatLocation(adjacentRoom.source)})`,
    "Make the two openings match at the cells marked `!`.",
    diagram,
  );

export const createEdgeSwitchDoorDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "switch-on-edge",
    source,
    "this `until switch` door is on a room edge and resets on exit, so the hero would re-enter inside it",
    "Move the door away from the edge, or assign the switch a flag with `as NAME` and write `until NAME`.",
  );

export const createCornerGateDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "gate-in-corner",
    source,
    "this gate is mirrored into an open corner of the adjacent room, which the hero can enter from a third room",
    "Add a wall in that corner, or move the gate away from the edge.",
  );

export const createUnpairedStairsDiagnostic = (
  source: SourceLocation,
  sourceRoom: string,
  targetRoom: string,
): Diagnostic =>
  createDiagnostic(
    "stairs-lead-nowhere",
    source,
    `these stairs have no destination position: room ${targetRoom} has no matching stairs to ${sourceRoom}`,
    `Add \`stairs at POSITION to ${sourceRoom}\` in room ${targetRoom}, or make these one-way with \`arrive POSITION\`.`,
  );

export const createBlockingStairsDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "stairs-in-the-way",
    source,
    "these one-way stairs block a passage: the hero cannot pass without activating them",
    "Move the stairs out of the passage, or widen it.",
  );

/** `description` and `other` name two things whose cells overlap. */
export const createObstacleOverlapDiagnostic = (
  source: SourceLocation,
  description: string,
  other: string,
): Diagnostic =>
  createDiagnostic(
    "obstacle-overlap",
    source,
    `${description} overlaps ${other}`,
    "Move one of them. An object is 2 cells wide.",
  );

export const createBlockingObjectDiagnostic = (source: SourceLocation, name: string, reason: string): Diagnostic =>
  createDiagnostic(
    "object-in-the-way",
    source,
    `object ${name} blocks a passage, ${reason}`,
    "Move the object out of the passage, or widen it.",
  );

// Spawn points

export const createTooFewSpawnPointsDiagnostic = (
  source: SourceLocation,
  roomName: string,
  enemyCount: number,
  safePointCount: number,
  diagram: string[],
): Diagnostic =>
  createDiagnostic(
    "too-few-spawn-points",
    source,
    `room ${roomName} has ${formatCount(enemyCount, "enemy", "enemies")} but ${formatCount(safePointCount, "safe spawn point")}`,
    "Remove an enemy, or add floor at least 2 tiles from every room entry. If the area has a `points` statement, pin fewer points.",
    diagram,
  );

export const createSpawnPointOverlapDiagnostic = ({ text, source }: LocatedText): Diagnostic =>
  createDiagnostic(
    "points-overlap",
    source,
    `spawn point ${text} overlaps another pinned spawn point`,
    "Keep the points at least 2 columns or 1 row apart.",
  );

// Winnability

export const createUnreachableDiagnostic = (
  source: SourceLocation,
  description: string,
  blockedEdges: string[],
): Diagnostic =>
  createDiagnostic(
    "unreachable",
    source,
    `there is no path from the start to ${description}`,
    blockedEdges.length > 0
      ? "Add a path to it, or make the items and flags that the listed steps require obtainable first."
      : "Connect it to a reachable region with an opening at least 2 cells wide, or with stairs.",
    blockedEdges,
  );

export const createSoftlockDiagnostic = (source: SourceLocation, roomName: string, steps: string[]): Diagnostic =>
  createDiagnostic(
    "stranded",
    source,
    `softlock in room ${roomName}: the goal is unreachable after these steps`,
    "Add a key or a return path, or make the last step conditional on the items that are required after it.",
    steps,
  );

export const createSearchLimitDiagnostic = (source: SourceLocation, stateLimit: number): Diagnostic =>
  createDiagnostic(
    "too-many-orders",
    source,
    `the winnability proof exceeded its limit of ${stateLimit} search states`,
    "Make fewer locked doors reachable at the same time, or put fewer of them behind a one-way passage.",
  );
