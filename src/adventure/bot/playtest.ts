/** Measures the difficulty of a game with bots that model human input. */
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { KEY_BITS } from "../display/index.ts";
import { Screen } from "../schema/state.ts";
import type { Point, Room } from "../world/index.ts";
import { type BotOptions, playGame } from "./bot.ts";
import { FACINGS } from "./combat-policy.ts";
import { chooseItemInput, chooseMenuInput, tapKey } from "./controls.ts";
import { getTileIndex, NavigationGrid, TILES, UNREACHABLE } from "./distance-field.ts";
import { ExplorationModel } from "./exploration-model.ts";
import { type BotGameInfo, createBootedCpu } from "./game-info.ts";
import { getChebyshevDistance } from "./goals.ts";
import { HumanInputModel } from "./input-model.ts";
import { countHits } from "./lookahead.ts";
import { StateReader } from "./state-reader.ts";

/** Each value is the mean per player. */
export interface PlayStatistics {
  frames: number;
  damage: number;
  deaths: number;
}

export interface AreaReport extends PlayStatistics {
  readonly name: string;
  /** The hero's maximum health on first entering the area. */
  health: number;
}

export interface BossReport extends PlayStatistics {
  readonly name: string;
  readonly room: string;
  /** The number of stationary attack trials, out of `stationaryTrialCount`, that defeat the boss. */
  readonly stationaryWinCount: number;
  readonly stationaryTrialCount: number;
}

export interface WinRecord {
  /** The frames from power-on to the ending, including `pauseFrames`. */
  readonly frames: number;
  /** The frames that `ExplorationModel` adds for reading, looking and planning. */
  readonly pauseFrames: number;
  readonly rooms: number;
}

export interface PlaytestOptions {
  readonly players: number;
  /** Player n, counted from 0, uses `seed + n`. */
  readonly seed?: number;
  readonly newcomers?: boolean;
}

export interface PlaytestResult {
  /** One for each player who won. */
  readonly wins: readonly WinRecord[];
  /** In the order of the first player's first visits. */
  readonly areas: readonly AreaReport[];
  readonly bosses: readonly BossReport[];
  /** In descending order of damage. */
  readonly rooms: readonly (PlayStatistics & { readonly name: string })[];
  readonly diagnostics: readonly Diagnostic[];
}

export function runPlaytest(
  gameInfo: BotGameInfo,
  { players, seed = 0, newcomers = false }: PlaytestOptions,
  onFrame?: (player: number, ...rest: Parameters<Required<BotOptions>["onFrame"]>) => void,
): PlaytestResult {
  const roomStatistics = new Map(gameInfo.world.rooms.map((room) => [room, { frames: 0, damage: 0, deaths: 0 }]));
  const maxHealthsByArea = new Map<number, number[]>();
  const bossEncounters = new Map<Room, { name: string; ram: Uint8Array }>();

  const runs = Array.from({ length: players }, (_, player) => {
    let health = 0;
    const recordFrame: BotOptions["onFrame"] = (reader, ram, frame): void => {
      onFrame?.(player, reader, ram, frame);
      const { room, screen } = reader;
      const statistics = roomStatistics.get(room);
      if (!statistics || (screen !== Screen.Play && screen !== Screen.Text)) return;
      statistics.frames += 1 / players;
      statistics.damage += Math.max(health - reader.health, 0) / players;
      if (health > 0 && reader.health === 0) statistics.deaths += 1 / players;
      health = reader.health;
      const maxHealths = maxHealthsByArea.get(room.area) ?? [];
      maxHealths[player] ??= reader.readHeroField("maxHealth");
      maxHealthsByArea.set(room.area, maxHealths);
      const boss = reader.enemies.find(({ type }) => type.boss);
      if (boss && !bossEncounters.has(room)) bossEncounters.set(room, { name: boss.type.name, ram: ram.slice() });
    };
    const explorationModel = newcomers ? new ExplorationModel(seed + player) : undefined;
    const run = playGame(gameInfo, {
      inputModel: new HumanInputModel(seed + player),
      explorationModel,
      onFrame: recordFrame,
    });
    return { ...run, pauseFrames: explorationModel?.pauseFrames ?? 0 };
  });

  const sumStatistics = (isIncluded: (room: Room) => boolean): PlayStatistics => {
    const sumMetric = (metric: keyof PlayStatistics): number =>
      [...roomStatistics].reduce((sum, [room, statistics]) => sum + (isIncluded(room) ? statistics[metric] : 0), 0);
    return { frames: sumMetric("frames"), damage: sumMetric("damage"), deaths: sumMetric("deaths") };
  };
  return {
    wins: runs.flatMap(({ diagnostics, frames, pauseFrames, roomCount }) =>
      diagnostics.length === 0 ? { frames: frames + pauseFrames, pauseFrames, rooms: roomCount } : [],
    ),
    areas: [...maxHealthsByArea].map(([area, maxHealths]) => ({
      name: gameInfo.world.areas[area].name,
      health: maxHealths.reduce((sum, maxHealth) => sum + maxHealth) / maxHealths.flat().length,
      ...sumStatistics((room) => room.area === area),
    })),
    bosses: [...bossEncounters].map(([room, { name, ram }]) => ({
      name,
      room: room.name,
      ...sumStatistics((candidate) => candidate === room),
      ...testStationaryAttacks(gameInfo, ram),
    })),
    rooms: [...roomStatistics]
      .map(([{ name }, statistics]) => ({ name, ...statistics }))
      .sort((a, b) => b.damage - a.damage),
    diagnostics: runs.flatMap(({ diagnostics }) => diagnostics),
  };
}

const STATIONARY_POSITIONS: readonly Point[] = [16, 60, 104].flatMap((x) => [16, 40, 64].map((y) => ({ x, y })));

/** A stationary attack trial fails after 30 seconds without a hit. */
const TIMEOUT_FRAMES = 1800;

/** Starting from `ram`, attacks the boss from 9 positions in 4 facings, with full health and the joystick centred. */
function testStationaryAttacks(
  gameInfo: BotGameInfo,
  ram: Uint8Array,
): Pick<BossReport, "stationaryWinCount" | "stationaryTrialCount"> {
  const machine = createBootedCpu(gameInfo);
  const reader = new StateReader(gameInfo, machine.bus);
  const { hero } = gameInfo.debugMap;
  machine.ram.set(ram);
  const startTile = getTileIndex(reader.x, reader.y);
  const field = new NavigationGrid(reader).getField(startTile, (_, tile) => tile === startTile);
  const reachableTiles = TILES.filter((_, tile) => field[tile] !== UNREACHABLE);

  const canDefeatBoss = (position: Point, facing: number): boolean => {
    const { x, y } = reachableTiles.reduce((a, b) =>
      getChebyshevDistance(b, position) < getChebyshevDistance(a, position) ? b : a,
    );
    machine.ram.set(ram);
    machine.writeSlot(hero.x, x);
    machine.writeSlot(hero.y, y);
    machine.writeSlot(hero.facing, facing);
    machine.writeSlot(hero.health, reader.readHeroField("maxHealth"));
    for (let framesSinceHit = 0; framesSinceHit < TIMEOUT_FRAMES && !reader.hasLeftRoom; framesSinceHit++) {
      const { entities } = reader;
      const boss = entities.find(({ type }) => type.boss);
      if (!boss) return true;
      const item = reader.hasItem(boss.type.requiredItem) ? boss.type.requiredItem : undefined;
      machine.runFrameWithKeys(
        !reader.isPlaying
          ? chooseMenuInput(reader, item)
          : item
            ? chooseItemInput(reader, item, 0)
            : tapKey(reader, KEY_BITS.fire),
      );
      if (countHits(entities, reader.entities) > 0) framesSinceHit = 0;
    }
    return false;
  };
  const results = STATIONARY_POSITIONS.flatMap((position) => FACINGS.map((facing) => canDefeatBoss(position, facing)));
  return { stationaryWinCount: results.filter(Boolean).length, stationaryTrialCount: results.length };
}
