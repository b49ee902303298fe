/** Lets pits and push blocks make the hero enter the room again, at the same position. */
import { int, ram } from "../../../lang/public.ts";
import { game, hero, MAX_X, MAX_Y, Screen } from "../../schema/state.ts";
import { defineFeature } from "../../tables/feature.ts";

const roomEntry = ram({ x: int(0, MAX_X), y: int(0, MAX_Y) });

function recordEntryPosition(): void {
  roomEntry.x = hero.x;
  roomEntry.y = hero.y;
}

export function restartRoom(): void {
  hero.x = roomEntry.x;
  hero.y = roomEntry.y;
  game.screen = Screen.Enter;
}

export const roomRestart = defineFeature({
  name: "room-restart",
  isUsed: ({ world }) =>
    world.rooms.some(
      ({ customObjects, terrainPatches }) =>
        customObjects.some(({ pushable }) => pushable) || terrainPatches.some(({ pit }) => pit),
    ),
  state: { roomEntry },
  hooks: { onRoomEnter: recordEntryPosition },
});
