/** The frame indexes of a game with several sprite banks. In a game with one bank, these functions compile to nothing. */
import { makeResizable } from "../../lang/index.ts";
import { array, buildTime, ram, u8 } from "../../lang/public.ts";
import { spriteBank } from "../display/index.ts";
import { type Enemy, enemies, room } from "../schema/state.ts";
import { getAnimationTables } from "../schema/tables.ts";

/** For each enemy slot, the index in the current bank of the first frame of its group. */
export const frameBases = ram({ slots: makeResizable(array(enemies.length, u8)) });

/** Each bank has its own function, so that the tables of all banks need not fit in one. */
export const createFrameBaseReader = (bases: readonly number[]) =>
  function readFrameBase(group: number): number {
    return bases[group];
  };

export function selectSpriteBank(): void {
  const { banks } = getAnimationTables();
  if (banks) spriteBank.index = banks.bankByRoom[room.index];
}

function loadFrameBase(self: Enemy, group: number): void {
  const { banks } = getAnimationTables();
  if (banks) frameBases.slots[enemies.indexOf(self)] = banks.frameBaseReaders[spriteBank.index](group);
}

export function loadTypeFrameBase(self: Enemy): void {
  const { banks } = getAnimationTables();
  if (banks) loadFrameBase(self, banks.groupByType[self.kind]);
}

const getSpriteGroup = buildTime((sprite: string): number => getAnimationTables().banks?.getSpriteGroup(sprite) ?? 0);

export function loadSpriteFrameBase(self: Enemy, sprite: string): void {
  if (getAnimationTables().banks?.hasForeignPoses) loadFrameBase(self, getSpriteGroup(sprite));
}
