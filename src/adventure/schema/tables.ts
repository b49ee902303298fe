/**
 * One binding for each group of a game's tables. They are bound late, because a game imports the runtime before its
 * `defineGame` call runs.
 */

import { type Binding, createBinding } from "../../assets/binding.ts";
import { buildTime } from "../../lang/public.ts";
import { bindMusicTables, getMusicTables } from "../../sound/player.ts";
import type { MusicTables } from "../../sound/table-types.ts";
import type { GraphicsData } from "../display/index.ts";
import type { World } from "../world/index.ts";
import type { UsedFeatures } from "./feature.ts";
import type { AnimationTables } from "./table-types/animations.ts";
import type { EnemyTables } from "./table-types/enemies.ts";
import type { GateTables } from "./table-types/gates.ts";
import type { HeroTables, ItemTables } from "./table-types/items.ts";
import type { ObjectTables } from "./table-types/room-objects.ts";
import type { RoomTables, ScriptTables } from "./table-types/rooms.ts";
import type { ScreenTables } from "./table-types/screens.ts";

export interface GameTables {
  readonly usedFeatures: UsedFeatures;
  readonly hero: HeroTables;
  readonly animations: AnimationTables;
  readonly enemies: EnemyTables;
  readonly items: ItemTables;
  readonly rooms: RoomTables;
  readonly gates: GateTables;
  readonly objects: ObjectTables;
  readonly scripts: ScriptTables;
  readonly screens: ScreenTables;
  readonly music: MusicTables;
  readonly world: World;
  readonly artwork: GraphicsData;
}

const bindings: { readonly [Group in Exclude<keyof GameTables, "music">]: Binding<GameTables[Group]> } = {
  usedFeatures: createBinding("usedFeatures"),
  hero: createBinding("hero"),
  animations: createBinding("animations"),
  enemies: createBinding("enemies"),
  items: createBinding("items"),
  rooms: createBinding("rooms"),
  gates: createBinding("gates"),
  objects: createBinding("objects"),
  scripts: createBinding("scripts"),
  screens: createBinding("screens"),
  world: createBinding("world"),
  artwork: createBinding("artwork"),
};

// The compiler calls these during lowering, so their results are constants. Their names prefix the ROM table symbols.
export const getUsedFeatures = buildTime((): UsedFeatures => bindings.usedFeatures.getValue());
export const getHeroTables = buildTime((): HeroTables => bindings.hero.getValue());
export const getAnimationTables = buildTime((): AnimationTables => bindings.animations.getValue());
export const getEnemyTables = buildTime((): EnemyTables => bindings.enemies.getValue());
export const getItemTables = buildTime((): ItemTables => bindings.items.getValue());
export const getRoomTables = buildTime((): RoomTables => bindings.rooms.getValue());
export const getGateTables = buildTime((): GateTables => bindings.gates.getValue());
export const getObjectTables = buildTime((): ObjectTables => bindings.objects.getValue());
export const getScriptTables = buildTime((): ScriptTables => bindings.scripts.getValue());
export const getScreenTables = buildTime((): ScreenTables => bindings.screens.getValue());
export { getMusicTables };
export const getWorld = buildTime((): World => bindings.world.getValue());
export const getGraphicsData = buildTime((): GraphicsData => bindings.artwork.getValue());

export function bindTables(tables: GameTables): void {
  bindings.usedFeatures.bind(tables.usedFeatures);
  bindings.hero.bind(tables.hero);
  bindings.animations.bind(tables.animations);
  bindings.enemies.bind(tables.enemies);
  bindings.items.bind(tables.items);
  bindings.rooms.bind(tables.rooms);
  bindings.gates.bind(tables.gates);
  bindings.objects.bind(tables.objects);
  bindings.scripts.bind(tables.scripts);
  bindings.screens.bind(tables.screens);
  bindMusicTables(tables.music);
  bindings.world.bind(tables.world);
  bindings.artwork.bind(tables.artwork);
}
