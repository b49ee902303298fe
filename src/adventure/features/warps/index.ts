/** Moves of the hero to any room by a script. Unlike stairs, they do not change the respawn point. */
import { buildTime, int, ram, type Script } from "../../../lang/public.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { game, hero, room, Screen } from "../../schema/state.ts";
import { getWorld } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";
import type { EntryPoint } from "../../world/index.ts";
import { resolveFloorPoint } from "../cutscenes/floor-point.ts";
import { getRoomIndex } from "../game-scripts/index.ts";

export const destinations = createResourceList<EntryPoint>("destinations");

/** An enemy may spawn next to a destination, so the hero arrives invulnerable. */
const PROTECTED_FRAMES = 48;

/** `destination` is the index in `destinations`, plus 1, of the warp in progress, or 0. */
const warpState = ram({ destination: int(0, 255) });

const getDestinationIndex = buildTime((name: string, column: number, row: number): number => {
  const index = getRoomIndex(name);
  return destinations.request({ room: index, ...resolveFloorPoint(getWorld(), index, column, row) });
});

const listDestinations = buildTime((): readonly EntryPoint[] => [...destinations.resources]);

/** Returns false if a text, or another room transition, has already been requested in this frame. */
export function tryWarp(destination: number): boolean {
  if (game.screen !== Screen.Play) return false;
  warpState.destination = destination + 1;
  game.screen = Screen.Leave;
  return true;
}

/**
 * Moves the hero to a cell of the tile map of `room`. A script of `defineGame` continues there. Any other ends, with
 * its room.
 */
export function* warp(roomName: string, column: number, row: number): Script {
  while (!tryWarp(getDestinationIndex(roomName, column, row))) yield;
  yield;
}

function finishWarp(): boolean {
  if (warpState.destination === 0) return false;
  const destination = listDestinations()[warpState.destination - 1];
  warpState.destination = 0;
  room.index = destination.room;
  hero.x = destination.x;
  hero.y = destination.y;
  hero.invulnerableFrames = PROTECTED_FRAMES;
  game.screen = Screen.Enter;
  return true;
}

export const warps = defineFeature({
  name: "warps",
  isUsed: () => destinations.resources.length > 0,
  state: { warpState },
  timing: { writers: [tryWarp] },
  hooks: { interceptRoomExit: finishWarp },
});
