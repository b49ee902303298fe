/** A game's rooms, sprites and music as plain data: the contents of the text files, resolved and validated. */

import type { Assets } from "../../assets/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { CounterModel } from "./proof/counters.ts";
import type { Release } from "./releases/lock.ts";

export type * from "../../assets/model.ts";
export type { CounterModel };

/** The definitions in the game's TypeScript that the room files can refer to. */
export interface GameSymbols {
  /** Keyed by enemy name. `needs` lists the items that are required to defeat that enemy. */
  readonly enemies: Readonly<Record<string, { readonly sprite: string; readonly needs?: readonly string[] }>>;
  /** Keyed by item name. An item with `isPersistent` set requires a flag. Each pickup of one with `opensLocks` is a key. */
  readonly items: Readonly<
    Record<
      string,
      { readonly isPersistent: boolean; readonly opensLocks?: boolean; readonly opensCrackedWalls?: boolean }
    >
  >;
  readonly scripts: readonly string[];
  readonly objects?: Readonly<Record<string, ObjectTraits>>;
  readonly terrain?: Readonly<Record<string, TerrainTraits>>;
  /** The items in the inventory at the start of a new game. */
  readonly initialItems: readonly string[];
  /** If true, `readWorld` leaves winnability to the caller, which derives `effects` from the game's compiled scripts. */
  readonly hasCode?: boolean;
  /** If undefined, the proof uses what the room files and these symbols declare. */
  readonly effects?: GameEffects;
}

/** A statement that the proof of winnability relies on, and the line that static analysis cannot decide. */
export interface ProofAssumption {
  readonly claim: string;
  readonly source: SourceLocation;
}

/** One sufficient precondition of an action: the hero owns all `items`, and all `conditions` are true. */
export interface Requirement {
  readonly items: readonly string[];
  readonly conditions: readonly Condition[];
  readonly assumptions: readonly ProofAssumption[];
  /** The least value of each counter of `GameEffects.counters`. A missing entry is 0. */
  readonly minimums?: readonly number[];
  /** The equipment that the hero must select and use. */
  readonly usedItem?: string;
}

/** A way to clear a room from one of its walkable regions. */
export interface Fight extends Requirement {
  readonly region: number;
}

/** What a script does in one uninterrupted run, if that changes a counter or gives an item. */
export interface Transaction {
  /** The ids of the flags that it sets. Unless it is repeatable, it happens only while the first is clear. */
  readonly flags: readonly number[];
  readonly isRepeatable: boolean;
  readonly items: readonly string[];
  /** A lower bound of the change in each counter. */
  readonly deltas: readonly number[];
  /** The indexes of the counters that can gain more than that. */
  readonly surplusCounters?: readonly number[];
}

/** A gain that the hero may get any number of times. */
export interface CounterSource extends Requirement {
  readonly counter: number;
  /** Whether the hero is certain to be able to repeat it until the counter is full. */
  readonly isRenewable: boolean;
  /** If undefined, every region. */
  readonly region?: number;
  /** A respawning pickup, the drops of the room's enemies, or a script. */
  readonly origin: RoomObject | "enemies" | ScriptEffect;
  readonly source: SourceLocation;
  readonly description: string;
}

/** Has one of `sets`, `transaction` and `destination`. */
export interface ScriptEffect extends Requirement {
  readonly sets?: Condition;
  readonly transaction?: Transaction;
  /** The position to which it warps the hero. */
  readonly destination?: EntryPoint;
  /** What starts the script, if it belongs to an object. */
  readonly interaction?: Contact;
  /** The walkable region in which the hero can cause it. If undefined, every region. */
  readonly region?: number;
  readonly source: SourceLocation;
  readonly description: string;
}

export interface Contact {
  readonly kind: "touch" | "hit";
  readonly object: CustomObject;
}

/** What the hero does to a custom object. The numbers of a push are positions, as in rooms/block-puzzle.ts. */
export type Interaction =
  Contact | { readonly kind: "push"; readonly plates: readonly number[]; readonly destinations: readonly number[] };

/** A way to enter the cells of an obstacle. */
export interface Passage extends Requirement {
  /** What removes the obstacle, if it does not disappear by itself. */
  readonly interactions?: readonly Interaction[];
}

/** A way in which the hero, in `region`, can use `objects`, and its results. */
export interface ObjectEffect extends Requirement, Pick<CustomObject, "sets" | "to"> {
  readonly region: number;
  readonly objects: readonly CustomObject[];
  readonly interactions: readonly Interaction[];
  /** The region of the same room that pushing blocks lets the hero enter. */
  readonly toRegion?: number;
  readonly source: SourceLocation;
  readonly description: string;
}

export interface GameEffects {
  /** Indexed by room. `passages` has the alternatives for each of `listObstacles`. */
  readonly objects?: readonly {
    readonly passages: readonly (readonly Passage[])[];
    readonly effects: readonly ObjectEffect[];
  }[];
  /** Indexed like `World.rooms`. */
  readonly rooms: readonly {
    readonly fights: readonly Fight[];
    readonly scriptEffects: readonly ScriptEffect[];
    readonly counterSources?: readonly CounterSource[];
  }[];
  readonly counters?: readonly CounterModel[];
  /** A lower bound of the change in each counter when an item is picked up, by item name. */
  readonly pickupDeltas?: Readonly<Record<string, readonly number[]>>;
  /** What `onNewGame` is certain to do before the player has control. */
  readonly prologue?: Transaction;
  /** The ways to open a cracked wall. */
  readonly blasts: readonly Requirement[];
  /** The ids of the flags that picking up an item sets, by item name. */
  readonly pickupFlags: Readonly<Record<string, readonly number[]>>;
}

export interface World extends Assets {
  readonly areas: readonly Area[];
  /** Sorted by area, row and column, so the indexes do not depend on the order of the source text. */
  readonly rooms: readonly Room[];
  /** The distinct tile maps. */
  readonly layouts: readonly Layout[];
  /** Sorted by `id`. */
  readonly flags: readonly Flag[];
  /** The releases that the lock file records, oldest first. */
  readonly releases: readonly Release[];
  readonly start: EntryPoint;
}

/** One bit of the save data. The author assigns `id`, so room edits cannot change it. Ids need not be contiguous. */
export interface Flag {
  readonly id: number;
  readonly name: string;
  readonly source: SourceLocation;
}

/** The top-left corner of a box, relative to the room's: `x` is in pixels and `y` in pairs of scanlines. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A rectangle of cells. `column` and `row` are zero-based. */
export interface CellRectangle {
  readonly column: number;
  readonly row: number;
  readonly columns: number;
  readonly rows: number;
}

export interface EntryPoint extends Point {
  readonly room: number;
}

export interface Area {
  readonly name: string;
  readonly source: SourceLocation;
  /** The dimensions of the area's room grid, whose origin 0,0 is the top left. */
  readonly columns: number;
  readonly rows: number;
  /** The name of the area's tune. */
  readonly music?: string;
  /** Always 8 points. Bit `i` of a room's `spawnMask` enables `spawnPoints[i]`. */
  readonly spawnPoints: readonly Point[];
}

export interface Layout {
  /** 11 rows of 32 characters, each `#` or `.`. Gate cells are stored as floor. */
  readonly rows: readonly string[];
}

export type Side = "north" | "east" | "south" | "west";

export interface Room {
  readonly name: string;
  readonly source: SourceLocation;
  readonly area: number;
  readonly column: number;
  readonly row: number;
  readonly layout: number;
  /** The NTSC colour byte of the walls in each of the 11 rows. */
  readonly colours: readonly number[];
  /** The NTSC colour byte of the floor. */
  readonly floor: number;
  readonly dark: boolean;
  /**
   * The destination room index of each side with an opening: the grid neighbour, unless an `exit` line overrides it.
   */
  readonly exits: Readonly<Partial<Record<Side, number>>>;
  readonly roster: Roster;
  readonly spawnMask: number;
  readonly gates: readonly Gate[];
  readonly objects: readonly RoomObject[];
  readonly customObjects: readonly CustomObject[];
  readonly terrainPatches: readonly TerrainPatch[];
  readonly script?: RoomScript;
}

export interface Roster {
  /** The type name of each enemy; empty if the room has none. */
  readonly enemyTypes: readonly string[];
  /** Set when the last enemy is defeated. From then on the enemies do not respawn, and the room counts as cleared. */
  readonly flag?: number;
  /**
   * Items required to defeat the enemies, in addition to those in `GameSymbols`. Only the winnability proof reads this.
   */
  readonly needs: readonly string[];
  readonly source: SourceLocation;
}

/** `cleared` and `switch` are local to the room, and are reset when the hero leaves it. */
export type Condition =
  { readonly kind: "cleared" } | { readonly kind: "switch" } | { readonly kind: "flag"; readonly flag: number };

/**
 * Floor cells that are solid until the gate opens. A gate on a room's edge is mirrored in the adjacent room, so the
 * hero never enters a room inside a closed gate. The exception is a door with the condition `cleared`, which must stay
 * open until the hero no longer overlaps it.
 */
export type Gate = { readonly cells: CellRectangle; readonly source: SourceLocation } & (
  | { readonly kind: "locked"; readonly flag: number }
  | { readonly kind: "cracked"; readonly flag: number }
  | { readonly kind: "door"; readonly until: Condition }
  | { readonly kind: "terrain"; readonly needs: string }
);

/**
 * A non-solid 8 x 8 box that is activated by contact with the hero. It is absent until its `after` condition is true.
 */
export type RoomObject = Point & { readonly after?: Condition; readonly source: SourceLocation } & (
    | /* Without a `flag`, the item respawns on every room entry. */ {
        readonly kind: "item";
        readonly item: string;
        readonly flag?: number;
      }
    | /* Makes the `switch` condition true, and sets `flag` if there is one. */ {
        readonly kind: "switch";
        readonly flag?: number;
      }
    | { readonly kind: "sign"; readonly text: string; readonly sprite?: string }
    | /* `to` may overlap other stairs, which must stay inactive until the hero has left them. */ {
        readonly kind: "stairs";
        readonly to: EntryPoint;
      }
    | { readonly kind: "goal"; readonly sprite?: string }
  );

/** The options of a `defineObject` definition that affect a room's geometry. */
export interface ObjectTraits {
  readonly solid?: boolean;
  readonly pushable?: boolean;
  readonly activatedByBlock?: boolean;
  readonly vanishes?: boolean;
  readonly damage?: number;
  /** Whether it has a `behave` script. */
  readonly isAutonomous?: boolean;
}

/** One position of an `object` statement. `sets`, `item`, `text` and `to` are the results of its activation. */
export interface CustomObject extends Point, ObjectTraits {
  readonly name: string;
  readonly source: SourceLocation;
  /** Replaces the definition's sprite. */
  readonly sprite?: string;
  readonly facing?: Side;
  /** It is present from when `after` is true, until `until` is. */
  readonly after?: Condition;
  readonly until?: Condition;
  /** Becomes true once every object of the room with the same `sets` is active. */
  readonly sets?: Condition;
  readonly item?: string;
  readonly text?: string;
  readonly to?: EntryPoint;
}

/** The options of a `defineTerrain` definition that affect a room's geometry and colours. */
export interface TerrainTraits {
  readonly damage?: number;
  readonly pit?: boolean;
  readonly immuneWith?: string;
  readonly colour?: string;
}

/** One rectangle of a `terrain NAME` statement. Its cells are floor. */
export interface TerrainPatch extends TerrainTraits {
  readonly name: string;
  readonly cells: CellRectangle;
  readonly source: SourceLocation;
}

/**
 * `sets` and `needs` are optional declarations, which the build checks against the script's code.
 */
export interface RoomScript {
  readonly name: string;
  /** Flags, or the room's `switch` condition. */
  readonly sets: readonly Condition[];
  readonly needs: readonly string[];
  readonly source: SourceLocation;
}

/** `world` is defined if and only if `diagnostics` is empty. */
export interface WorldResult {
  readonly world?: World;
  /** A world that was parsed but failed validation, for display in an editor. */
  readonly draft?: World;
  readonly diagnostics: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}
