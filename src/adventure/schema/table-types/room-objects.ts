/** The types of the room object tables. */

import type { EntryPoint, Point, Room } from "../../world/index.ts";
import type { PagedTable, RoomListPage } from "./room-pages.ts";

/** The properties that many room objects share. */
export interface ObjectArchetype {
  /** An index into `ObjectTables.typeNames`. */
  readonly kind: number;
  readonly animation: number;
  /** Added to the animation's frame indexes. It is 0 in a game with one sprite bank. */
  readonly frameBase: number;
  /** The object is present once this flag is set. */
  readonly visibleFlag: number;
}

export interface ObjectInstance extends Point {
  /** An item, text or checkpoint index, depending on the archetype's `kind`. */
  readonly parameter: number;
  /** The object is removed once this flag is set. */
  readonly consumedFlag: number;
}

export interface ObjectEntry extends ObjectInstance {
  readonly archetype: number;
}

export type ObjectRow = ObjectArchetype & ObjectInstance;

export interface ObjectPage extends RoomListPage<ObjectEntry> {
  readonly archetypes: readonly ObjectArchetype[];
}

export interface ObjectTables {
  readonly objects: PagedTable<ObjectPage>;
  /** Each `animation` indexes `AnimationTables.unbanked`. */
  readonly objectsByRoom: ReadonlyMap<Room, readonly ObjectRow[]>;
  /** The object types that the game uses. Index 0 is a decoration, which contact does not activate. */
  readonly typeNames: readonly string[];
  /** These dispatch to the functions of the object type `kind`. */
  readonly activateObject: (kind: number, parameter: number, consumedFlag: number) => void;
  readonly remainsWhenConsumed: (kind: number) => boolean;
  readonly canRemainWhenConsumed: boolean;
  /** Index 0 is the start position. */
  readonly checkpoints: readonly EntryPoint[];
}
