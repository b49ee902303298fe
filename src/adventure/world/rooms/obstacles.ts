/** The objects and terrain that divide a room into regions, as gates do. */
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import { convertPointToTile } from "../geometry.ts";
import type { CellRectangle, CustomObject, EntryPoint, Room, World } from "../model.ts";

export interface Obstacle {
  readonly cells: CellRectangle;
  readonly source: SourceLocation;
  readonly description: string;
  /** A hazard damages the hero but is not a wall. Every other obstacle is a solid `object`. */
  readonly isHazard: boolean;
  readonly immuneWith?: string;
  readonly object?: CustomObject;
}

export const isSolid = ({ solid, pushable }: Pick<CustomObject, "solid" | "pushable">): boolean =>
  !!(solid || pushable);

/** A block is at its initial position. An object that moves by itself is no obstacle, because the hero can dodge it. */
export const listObstacles = ({ customObjects, terrainPatches }: Room): Obstacle[] => [
  ...customObjects
    .filter((object) => isSolid(object) || (object.damage && !object.isAutonomous))
    .map((object) => ({
      ...{ object, cells: convertPointToTile(object), source: object.source },
      description: `object ${object.name}`,
      isHazard: !isSolid(object),
    })),
  ...terrainPatches
    .filter(({ damage, pit }) => damage || pit)
    .map(({ name, cells, source, immuneWith }) => ({
      ...{ cells, source, immuneWith },
      description: `terrain ${name}`,
      isHazard: true,
    })),
];

/** Returns the start, and the destinations of stairs and objects. */
export const listEntryPoints = ({ start, rooms }: Pick<World, "start" | "rooms">): EntryPoint[] => [
  start,
  ...rooms.flatMap(({ objects, customObjects }) =>
    [...objects, ...customObjects].flatMap((object) => ("to" in object && object.to) || []),
  ),
];

/** Returns the room's custom objects in the order of their indexes at run time: those that move come first. */
export function sortCustomObjects({ customObjects }: Room): CustomObject[] {
  const getRank = ({ isAutonomous, pushable }: CustomObject): number => (isAutonomous ? 0 : pushable ? 1 : 2);
  return customObjects.toSorted((a, b) => getRank(a) - getRank(b));
}

/** Returns whether the statement of `object` gives its activation a result. */
export const hasOutcome = ({ sets, item, text, to }: CustomObject): boolean => !!(sets ?? item ?? text ?? to);
