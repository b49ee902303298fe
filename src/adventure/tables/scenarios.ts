/** The states in which a logic window can start, for the timing proof. */

import type { Assumption, Scenario } from "../../lang/scenario.ts";
import { pushHero } from "../runtime/hero.ts";
import { showText } from "../runtime/screens/text.ts";
import { setFlagAndRedraw } from "../runtime/script-api.ts";
import type { EffectKindsByScript, ScenarioRoom } from "../schema/feature.ts";
import { listSpawnedTypes } from "../schema/script-spawns.ts";
import { enemies, game, RoomEvent, room, Screen } from "../schema/state.ts";
import {
  getEnemyTables,
  getGateTables,
  getObjectTables,
  getRoomTables,
  getUsedFeatures,
  getWorld,
} from "../schema/tables.ts";
import { getSpawnClosure } from "./enemy-types.ts";
import { addSummaries } from "./scenario-summaries.ts";

/**
 * The only functions through which a script may write state that a scenario constrains; the build rejects any other
 * write. `pushHero` tests for walls, and the other two store a constant that a scenario lists.
 */
export const listScenarioWriters = (): object[] => [
  ...[pushHero, showText, setFlagAndRedraw],
  ...getUsedFeatures().features.flatMap(({ timing }) => timing?.writers ?? []),
];

export const assumeField = (container: object, key: string, ...values: Assumption["values"]): Assumption => ({
  container,
  key,
  values,
});

const BYTE_VALUES = Array.from({ length: 256 }, (_, byte) => byte);

const OTHER_SCREENS: Readonly<Record<string, readonly Screen[]>> = {
  "the title screen": [Screen.Boot, Screen.Searching, Screen.Loading, Screen.Title],
  "the password screen": [Screen.Password],
  "starting a game": [Screen.Restore],
  "changing rooms": [
    Screen.MoveToCheckpoint,
    Screen.Leave,
    Screen.Enter,
    Screen.SpawnEnemies,
    Screen.Redraw,
    Screen.InitialiseObjects,
  ],
  "a text screen": [Screen.Text],
  "the pause screen": [Screen.Pausing, Screen.Paused],
  "the death animation": [Screen.Dying],
};

/**
 * Returns, for each slot, the types that it can hold: its initial type, that type's successors, and any type that
 * spawns in a free slot.
 */
function listSlotTypes(roster: readonly number[], spawnedTypes: readonly number[]): number[][] {
  const { enemyTypes } = getEnemyTables();
  const freeSlotTypes = getSpawnClosure(enemyTypes, [...roster, ...spawnedTypes]).flatMap((typeIndex) => [
    enemyTypes[typeIndex].summonedType,
    enemyTypes[typeIndex].secondSuccessorType,
  ]);
  return roster.map((initialType) => getSpawnClosure(enemyTypes, [initialType, ...spawnedTypes, ...freeSlotTypes]));
}

function createEnemyAssumptions(slots: readonly number[][]): Assumption[] {
  const { enemyTypes, drops } = getEnemyTables();
  return [
    ...slots.flatMap((slotTypes, slot) => [
      assumeField(enemies[slot], "kind", 0, ...slotTypes, ...(slotTypes.length > 0 ? drops : [])),
      assumeField(
        enemies[slot],
        "behaviourScript",
        enemyTypes[0].behave,
        ...slotTypes.map((typeIndex) => enemyTypes[typeIndex].behave),
      ),
    ]),
  ];
}

/** Returns the possible values of `room.event` in the room at `index`. */
function listRoomEvents(index: number, slots: readonly number[][]): number[] {
  const slotEvents = slots.flatMap((slotTypes, slot) =>
    slotTypes.length > 0 ? [RoomEvent.Defeat + slot, RoomEvent.Contact + slot] : [],
  );
  const worldRoom = getWorld().rooms[index];
  const hasPolledObjects = [getObjectTables().objectsByRoom, getGateTables().gatesByRoom].some(
    (listsByRoom) => listsByRoom.get(worldRoom)?.length,
  );
  return [RoomEvent.None, RoomEvent.Changed, ...(hasPolledObjects ? [RoomEvent.Polled] : []), ...slotEvents];
}

/** Every script counts, except the behaviours of enemy types that the room cannot hold. */
function describeRoom(index: number, slotTypes: readonly number[][], effectKinds?: EffectKindsByScript): ScenarioRoom {
  const canHaveEffect = (kind: string): boolean => {
    if (!effectKinds) return true;
    const { enemyTypes } = getEnemyTables();
    const absentScripts = new Set<unknown>(enemyTypes.map(({ behave }) => behave));
    for (const typeIndex of slotTypes.flat()) absentScripts.delete(enemyTypes[typeIndex].behave);
    return effectKinds.entries().some(([script, kinds]) => kinds.has(kind) && !absentScripts.has(script));
  };
  return { index, slotTypes, canHaveEffect };
}

function createRoomScenarios(index: number, effectKinds?: EffectKindsByScript): Scenario[] {
  const { name, source } = getWorld().rooms[index];
  const slots = listSlotTypes(getRoomTables().rostersByRoom[index].enemyTypes, listSpawnedTypes(name));
  const featureAssumptions = getUsedFeatures().features.flatMap(
    ({ timing }) => timing?.listAssumptions?.(describeRoom(index, slots, effectKinds)) ?? [],
  );
  const boundsIndexes = getGateTables().terrainByRoom[index].map(({ boundsIndex }) => boundsIndex);
  const createScenario = (entry: string, ...extraAssumptions: Assumption[]): Scenario => ({
    name: `room ${name}`,
    source,
    entry,
    assume: [
      assumeField(game, "screen", Screen.Play),
      assumeField(room, "index", index),
      assumeField(room, "terrainIndex", 0, ...boundsIndexes),
      ...featureAssumptions,
      ...createEnemyAssumptions(slots),
      ...extraAssumptions,
    ],
  });
  // Enemies in `wander` move on alternate frames, which the proof can exploit only with separate scenarios for odd and
  // even frames.
  const parities = slots.filter((slotTypes) => slotTypes.length > 0).length > 1 ? [[0], [1]] : [[0, 1]];
  const clocks = parities.map((parity) => BYTE_VALUES.filter((clock) => parity.includes(clock & 1)));
  return [
    createScenario("onVerticalBlank"),
    ...clocks.map((clock) =>
      createScenario(
        "onOverscan",
        assumeField(game, "clock", ...clock),
        assumeField(room, "event", ...listRoomEvents(index, slots)),
      ),
    ),
  ];
}

export const listScenarios = (effectKinds?: EffectKindsByScript): Scenario[] => [
  ...Object.entries(OTHER_SCREENS).map(([name, screens]) => ({
    name,
    assume: [assumeField(game, "screen", ...screens)],
  })),
  ...addSummaries(
    getRoomTables().rooms.flatMap((_, index) => createRoomScenarios(index, effectKinds)),
    getWorld().rooms.length,
  ),
];
