/**
 * Regenerates Mirewood's images in docs/pictures. Screenshots come from the ROM, playing the replay that visits every
 * room.
 */
import { readFileSync } from "node:fs";
import { linkGame } from "../../src/adventure/build.ts";
import { renderLastFrame } from "../../src/adventure/debug/run-replay.ts";
import { renderAreaPng } from "../../src/cli/area-map.ts";
import { encodeScreenshot } from "../../src/cli/png.ts";
import { openProjectDirectory } from "../../src/cli/project-files.ts";
import { writeFiles } from "../../src/cli/write-files.ts";
import { parseReplay } from "../../src/emulator/replay.ts";
import { type Clip, type ClipRequest, recordClips } from "./clips.ts";
import { encodeGif } from "./gif.ts";
import { renderSpriteSheet } from "./sprite-sheet.ts";

const GAME = "games/mirewood";
const REPLAY = `${GAME}/replays/tour.txt`;
const ITEMS = "heart ammo key great-heart whetstone shield bombs boots lantern bow horn goal".split(" ");

const game = linkGame(openProjectDirectory(GAME));
const { tables } = game;
const replay = parseReplay(readFileSync(REPLAY, "utf8"), REPLAY);

const getInitialHealth = (name: string): number => tables.enemies.enemyTypes[tables.enemies.getTypeIndex(name)].health;

const requestRoomClip = (room: string, frames: number): ClipRequest => ({
  shouldStart: (scene) => scene?.room === room,
  frames,
});
const requestFightClip = (boss: string, frames: number): ClipRequest => ({
  shouldStart: (scene) => !!scene?.enemies.some(({ name, health }) => name === boss && health < getInitialHealth(boss)),
  frames,
});

const requestVulnerableClip = (boss: string): ClipRequest => ({
  shouldStart: (scene) =>
    !!scene?.enemies.some(({ name, resumePoint }) => name === boss && resumePoint?.includes("opening")),
  frames: 12,
});

const cover = requestRoomClip("fallen-log", 30);
/** Most bosses are captured on room entry; two are captured in their vulnerable pose. */
const PORTRAITS: Readonly<Record<string, ClipRequest>> = {
  "toad-king": requestFightClip("toad-king", 60),
  "old-claw": requestVulnerableClip("old-claw"),
  wight: requestVulnerableClip("wight"),
  "wasp-queen": requestRoomClip("queens-cell", 24),
  golem: requestRoomClip("bell-chamber", 40),
  hag: requestRoomClip("hag-isle", 24),
};
const trailer = [
  requestRoomClip("stones", 300),
  requestRoomClip("toad-gate", 90),
  requestFightClip("toad-king", 240),
  requestRoomClip("stilt-house", 150),
  requestRoomClip("gallows", 120),
  requestFightClip("wasp-queen", 240),
  requestRoomClip("hen-legged-hut", 150),
];

const clips = recordClips(game, replay, [cover, ...Object.values(PORTRAITS), ...trailer]);
const getClip = (request: ClipRequest): Clip => clips.get(request) ?? [];
const encodeLastFrame = (request: ClipRequest): Uint8Array =>
  encodeScreenshot(getClip(request)[request.frames - 1], "ntsc");
const renderNamedSprites = (names: readonly string[]): Uint8Array =>
  renderSpriteSheet(names.flatMap((name) => game.world.sprites.filter((sprite) => sprite.name === name)));

const enemySprites = Object.entries(game.cast.enemies).flatMap(([name, { sprite }]) =>
  tables.enemies.enemyTypes[tables.enemies.getTypeIndex(name)].boss ? [] : [sprite],
);
const images = {
  "screenshot.png": encodeLastFrame(cover),
  "play.gif": encodeGif(trailer.flatMap(getClip)),
  "mirewood/title.png": encodeScreenshot(renderLastFrame(game, parseReplay("", REPLAY), { frames: 60 }), "ntsc"),
  "mirewood/items.png": renderNamedSprites(ITEMS),
  "mirewood/bestiary.png": renderNamedSprites(enemySprites),
  "mirewood/overworld.png": renderAreaPng(tables, game.world.rooms[game.world.start.room].area, false),
  ...Object.fromEntries(
    Object.entries(PORTRAITS).map(([boss, request]) => [`mirewood/${boss}.png`, encodeLastFrame(request)]),
  ),
};
writeFiles(Object.fromEntries(Object.entries(images).map(([name, bytes]) => [`docs/pictures/${name}`, bytes])));
for (const [name, { length }] of Object.entries(images)) console.log(`${name}: ${Math.ceil(length / 1000)} kB`);
