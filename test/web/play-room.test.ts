import { expect, test } from "vitest";
import { createDebugMap } from "../../src/adventure/debug/debug-map.ts";
import { Inspector } from "../../src/adventure/debug/inspector.ts";
import { Atari } from "../../src/emulator/atari.ts";
import { findStartPosition } from "../../src/web/studio/start-position.ts";
import { getMirewoodCartridge } from "../support/mirewood.ts";

const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test("Play this room starts clear of the enemies in each Mirewood room that has gates", () => {
  const cartridge = getMirewoodCartridge();
  const atari = new Atari(cartridge.linked.assembly.bytes, { batchedClock: true });
  const [inspector, powerOn] = [new Inspector(atari, createDebugMap(cartridge)), atari.takeSnapshot()];
  const rooms = cartridge.world.rooms.filter(({ gates, roster }) => gates.length > 0 && roster.enemyTypes.length > 0);
  const unsafeRooms = rooms.filter(({ name }) => {
    powerOn();
    inspector.startGameAt({ ...findStartPosition(cartridge.world, name), room: name, items: [], keys: 0 });
    const { hero, enemies } = inspector.scene;
    expect(enemies.length).toBeGreaterThan(0);
    return enemies.some((enemy) => overlaps(enemy, { x: hero.x - 4, y: hero.y - 4, width: 16, height: 16 }));
  });
  expect([rooms.length > 20, unsafeRooms.map(({ name }) => name)]).toEqual([true, []]);
});

test("the scene includes the hitbox of an enemy's projectile", () => {
  const cartridge = getMirewoodCartridge();
  const atari = new Atari(cartridge.linked.assembly.bytes, { batchedClock: true });
  const [inspector, powerOn] = [new Inspector(atari, createDebugMap(cartridge)), atari.takeSnapshot()];
  const shootingRoom = cartridge.world.rooms
    .filter(({ roster }) => roster.enemyTypes.some((type) => cartridge.game.enemies[type].shot))
    .find(({ name }) => {
      powerOn();
      inspector.startGameAt({ ...findStartPosition(cartridge.world, name), room: name, items: [], keys: 0 });
      for (let frame = 0; frame < 200 && !inspector.scene?.projectiles[0]; frame++) atari.runFrame();
      return inspector.scene?.projectiles[0];
    });
  expect(shootingRoom).toBeDefined();
  const {
    projectiles: [projectile],
    enemies,
  } = inspector.scene;
  expect(enemies.some((enemy) => overlaps(enemy, projectile))).toBe(true);
});
