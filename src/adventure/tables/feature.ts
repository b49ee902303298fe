/** The interface of a directory in features/. docs/architecture.md describes it. */

import { buildTime } from "../../lang/public.ts";
import type { AreaMap, GraphicsData, TextScreen } from "../display/index.ts";
import { createHookDispatcher } from "../runtime/hook-dispatch.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import type { FeatureBehaviour, FeatureSprites, SavedField, UsedFeatures } from "../schema/feature.ts";
import type { Hooks } from "../schema/hooks.ts";
import type { ObjectRow } from "../schema/table-types/room-objects.ts";
import { type GameTables, getUsedFeatures } from "../schema/tables.ts";
import type { EntryPoint, Gate, Room, RoomObject, World } from "../world/index.ts";
import type { AnimationRegistry } from "./animations.ts";
import type { TablePadders } from "./table-padders.ts";
import type { TextRegistry } from "./text-screens.ts";

export interface GameSource {
  readonly game: GameDefinition;
  readonly world: World;
}

/** The tables that exist before those of the room objects, and the registries for sprites and texts. */
export interface BaseContext extends GameSource, Pick<GameTables, "items" | "enemies" | "rooms" | "gates"> {
  readonly animationRegistry: AnimationRegistry;
  readonly textRegistry: TextRegistry;
}

export interface TableContext extends BaseContext, Pick<GameTables, "objects"> {
  /** The features that the game uses. */
  readonly features: readonly Feature[];
  /** The title screen, and the area maps. A feature appends its own text screens and maps. */
  readonly menus: { readonly screens: TextScreen[]; readonly maps: AreaMap[] };
  /** Returns another feature's tables, or undefined if the game does not use it. */
  readonly findTables: <Tables extends object>(getter: TableGetter<Tables>) => Tables | undefined;
}

export interface ObjectContext extends BaseContext {
  readonly room: Room;
  readonly indexInRoom: number;
  /** Returns the index of `point` in `ObjectTables.checkpoints`. */
  readonly addCheckpoint: (point: EntryPoint) => number;
}

/** `parameter` defaults to 0, and `consumedFlag` to a flag that is never set. */
export type ObjectColumns = Pick<ObjectRow, "animation"> & Partial<Pick<ObjectRow, "parameter" | "consumedFlag">>;

export type Decoration = ObjectColumns & Pick<ObjectRow, "x" | "y">;

/** A stationary room object that contact with the hero activates. */
export interface ObjectType<Statement extends RoomObject = RoomObject> {
  createColumns(object: Statement, context: ObjectContext): ObjectColumns;
  /** Runs in overscan, in place of the enemy update. */
  activate(parameter: number, consumedFlag: number): void;
  /** If true, the object is drawn mirrored once its `consumedFlag` is set, instead of being removed. */
  readonly remainsWhenConsumed?: boolean;
}

/** Cells that are wall until a flag is set. */
export interface GateType<Statement extends Gate = Gate> {
  getOpenFlag(gate: Statement): number;
  /** Polled while the gate is closed. Returns whether the hero is opening it. `shape` indexes `GateTables.shapes`. */
  shouldOpen?(shape: number): boolean;
  /** Runs when the gate opens, before the runtime sets `openFlag`. */
  onOpen?(openFlag: number): void;
}

/** Returns the feature's tables as a build-time constant. It may be called only if the game uses the feature. */
export interface TableGetter<Tables extends object = object> {
  (): Tables;
  readonly featureName: string;
}

export interface TableAccessor<Tables extends object = object> extends TableGetter<Tables> {
  createTables(context: TableContext): Tables;
  /** Pads the tables that depend on room files, so that the studio can relink a preview instead of compiling it. */
  padTables?(tables: Tables, padders: TablePadders): Tables;
}

/** Only `state` and `isUsed` are read if the game does not use the feature. */
export interface Feature extends FeatureBehaviour {
  isUsed(source: GameSource): boolean;
  /** Its `ram` blocks and pools, by name. A new game does not reset them; the hooks do. */
  readonly state?: Readonly<Record<string, object>>;
  readonly tables?: TableAccessor;
  /** Runs after the tables are bound, to narrow the ranges and lengths of `state` to what the game needs. */
  resizeState?(): void;
  /** Returns the variables that saves hold. */
  listSavedFields?(context: TableContext): SavedField[];
  /** Keyed by the `kind` of the room file's statement. */
  readonly objectTypes?: { readonly [Kind in RoomObject["kind"]]?: ObjectType<RoomObject & { kind: Kind }> };
  readonly gateTypes?: { readonly [Kind in Gate["kind"]]?: GateType<Gate & { kind: Kind }> };
  /** Returns `artwork` with the icons or colour schemes that the feature appends. */
  extendArtwork?(artwork: GraphicsData, usedFeatures: UsedFeatures): GraphicsData;
  /** Returns sprites to draw in the actor slots that the room leaves free. */
  listDecorations?(room: Room, context: BaseContext): Decoration[];
}

export function defineFeature<const Definition extends Feature>(feature: Definition & Feature): Definition {
  return feature;
}

/** Returns the tables that `accessor` has generated for a game, or undefined if that game does not use its feature. */
export const findFeatureTables = <Tables extends object>(
  { tablesByName }: UsedFeatures,
  accessor: TableGetter<Tables>,
): Tables | undefined => tablesByName.get(accessor.featureName) as Tables | undefined;

/** For compiled modules that the feature's table generator imports, and which therefore cannot import it. */
export function declareTables<Tables extends object>(featureName: string): TableGetter<Tables> {
  const getTables = buildTime((): Tables => getUsedFeatures().tablesByName.get(featureName) as Tables);
  return Object.assign(getTables, { featureName });
}

export function defineTables<Tables extends object>(
  featureName: string,
  createTables: (context: TableContext) => Tables,
  padTables?: TableAccessor<NoInfer<Tables>>["padTables"],
): TableAccessor<Tables> {
  return Object.assign(declareTables<Tables>(featureName), { createTables, padTables });
}

export const listFeatureSprites = (
  { features, tablesByName }: UsedFeatures,
  roomIndex: number,
): ReturnType<FeatureSprites["listRoomSprites"]> =>
  features.flatMap(({ name, sprites }) => sprites?.listRoomSprites(tablesByName.get(name) ?? {}, roomIndex) ?? []);

export const hasObjectOfKind = ({ rooms }: World, kind: RoomObject["kind"]): boolean =>
  rooms.some(({ objects }) => objects.some((object) => object.kind === kind));

export const hasGateOfKind = ({ rooms }: World, kind: Gate["kind"]): boolean =>
  rooms.some(({ gates }) => gates.some((gate) => gate.kind === kind));

/** Generates the tables of `context.features`. */
export function createUsedFeatures(context: Omit<TableContext, "findTables">): UsedFeatures {
  const { features } = context;
  const tablesByName = new Map<string, object>();
  function findTables<Tables extends object>({ featureName }: TableGetter<Tables>): Tables | undefined {
    const accessor = features.find(({ name }) => name === featureName)?.tables;
    return (accessor &&
      tablesByName.getOrInsertComputed(featureName, () => accessor.createTables({ ...context, findTables }))) as Tables;
  }
  for (const { tables } of features) if (tables) findTables(tables);
  const dispatchers = new Map<keyof Hooks, unknown>();
  return {
    features,
    tablesByName,
    getHook: (name) =>
      dispatchers.getOrInsertComputed(name, () => createHookDispatcher(features, name)) as Hooks[typeof name],
  };
}
