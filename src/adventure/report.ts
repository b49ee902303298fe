/** The adventure engine's keys of report.json. */
import type { ProofAssumption, World } from "./world/index.ts";

export interface WorldStatistics {
  readonly rooms: number;
  readonly layouts: number;
  readonly dungeons: number;
  readonly enemyKinds: number;
  readonly behaviours: number;
  readonly bosses: number;
}

export interface AdventureReport {
  readonly world: WorldStatistics;
  /** Winnability is proved only if each of these is true. */
  readonly assumptions: readonly ProofAssumption[];
  /** The 8 spawn points of each area, and for each of its rooms a mask of the points that are safe there. */
  readonly spawns: readonly {
    readonly area: string;
    readonly points: readonly { readonly x: number; readonly y: number }[];
    readonly masks: Readonly<Record<string, number>>;
  }[];
}

export const createSpawnReport = ({ areas, rooms }: World): AdventureReport["spawns"] =>
  areas.map(({ name, spawnPoints }, index) => ({
    area: name,
    points: spawnPoints,
    masks: Object.fromEntries(rooms.filter(({ area }) => area === index).map((room) => [room.name, room.spawnMask])),
  }));
