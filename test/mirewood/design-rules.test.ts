/** Checks the design rules that Mirewood's manual states, on the game's source. */
import { fileURLToPath } from "node:url";
import { startGame } from "toady2600/testing";
import { describe, expect, test } from "vitest";
import game from "../../games/mirewood/game.ts";
import { loadGame } from "../../src/adventure/build.ts";
import { getEnemyTables, getWorld } from "../../src/adventure/schema/tables.ts";
import { getSpawnClosure } from "../../src/adventure/tables/enemy-types.ts";
import { convertPointToTile, getEdgeTile, listOpenings, SIDES } from "../../src/adventure/world/geometry.ts";
import { buildWorldGraph } from "../../src/adventure/world/proof/graph.ts";
import { TransitionSystem } from "../../src/adventure/world/proof/transitions.ts";
import { analyseRooms } from "../../src/adventure/world/spawn/safety.ts";
import { createNtscPalette } from "../../src/cli/canvas.ts";
import { enterPassword, InputDriver } from "../adventure/runtime/support.ts";
import { openRepositoryProject } from "../support/projects.ts";

const startMirewood = () => startGame(game, fileURLToPath(new URL("../../games/mirewood", import.meta.url)));
startMirewood();
const world = getWorld();
const { enemyTypes, getTypeIndex } = getEnemyTables();
const findRoom = (name: string) => world.rooms.find((room) => room.name === name);
const listEnemyTypes = ({ roster }) =>
  getSpawnClosure(
    enemyTypes,
    roster.enemyTypes.map((name) => getTypeIndex(name)),
  ).map((kind) => enemyTypes[kind]);
const EQUIPMENT = ["bombs", "boots", "lantern", "bow", "horn"];

test("the rooms contain at least 24 types of non-boss enemy that deal damage, with at least 16 behaviours", () => {
  const placed = new Set(
    world.rooms.flatMap(({ roster }) => roster.enemyTypes.map((name) => enemyTypes[getTypeIndex(name)])),
  );
  const ordinary = [...placed].filter(({ boss, damage }) => !boss && damage > 0);
  expect(ordinary.length).toBeGreaterThanOrEqual(24);
  expect(new Set(ordinary.map(({ behave }) => behave)).size).toBeGreaterThanOrEqual(16);
});

const { cast } = loadGame(openRepositoryProject("games/mirewood"));

describe.each([
  { item: "bombs", lesson: "crossing", arena: "throne" },
  { item: "boots", lesson: "boot-room", arena: "claw-pool" },
  { item: "lantern", lesson: "lamp-tomb", arena: "wights-hall" },
  { item: "bow", lesson: "watch-room", arena: "queens-cell" },
  { item: "horn", lesson: "pendulum", arena: "bell-chamber" },
])("$item", ({ item, lesson, arena }) => {
  test("is introduced in its dungeon, in a room with no source of damage", () => {
    const room = findRoom(lesson);
    const uses = [
      ...room.gates.map((gate) => (gate.kind === "cracked" ? "bombs" : gate.needs)),
      ...room.roster.enemyTypes.flatMap((name) => cast.enemies[name].needs),
    ];
    expect(uses).toContain(item);
    expect(room.area).toBe(findRoom(arena).area);
    expect(listEnemyTypes(room).filter(({ damage, projectileDamage }) => damage + projectileDamage > 0)).toEqual([]);
  });

  test("makes more overworld rooms reachable than all the other items together", () => {
    const graph = buildWorldGraph(world, analyseRooms(world, cast), cast);
    const countReachableOverworldRooms = (items: string[]) => {
      const rules = new TransitionSystem({
        ...graph,
        initialBits: [...graph.initialBits, ...items.map((name) => graph.bitNames.indexOf(name))],
      });
      const isKept = ({ roomObject }) => roomObject?.item !== item || items.includes(item);
      const { state } = rules.saturateState(rules.start, isKept);
      const reached = rules.findReachableNodes(state);
      const rooms = graph.nodes.flatMap((room, nodeIndex) => (reached[nodeIndex] ? room : []));
      return new Set(rooms.filter(({ area }) => area === findRoom("landing").area)).size;
    };
    expect(countReachableOverworldRooms(EQUIPMENT.filter((name) => name !== item))).toBeLessThan(
      countReachableOverworldRooms(EQUIPMENT),
    );
  });

  if (item === "boots") return;
  test("is the only item that damages its dungeon's boss", () => {
    expect(findRoom(arena).roster.enemyTypes.map((name) => game.enemies[name].needs)).toEqual([item]);
  });
});

test("Old Claw is vulnerable while the hero is in the water, and damages the hero at every other position", () => {
  for (let y = 8; y <= 72; y += 4) {
    const play = startMirewood();
    play.goTo("claw-pool", { x: 60, y });
    const [claw] = play.enemies;
    let [vulnerableFrames, totalDamage] = [0, 0];
    for (let frame = 0; frame < 600; frame++) {
      Object.assign(play.hero, { x: 60, y, health: 8 });
      play.step();
      vulnerableFrames += Number(!claw.invulnerable);
      totalDamage += 8 - play.hero.health;
    }
    const isInWater = findRoom("claw-pool").gates.some(
      ({ kind, cells }) => kind === "terrain" && y + 8 > 8 * cells.row && y < 8 * (cells.row + cells.rows),
    );
    expect(vulnerableFrames > 0, `y = ${y}`).toBe(isInWater);
    if (!isInWater) expect(totalDamage, `y = ${y}`).toBeGreaterThan(0);
  }
});

test("a projectile, which has the wall colour of its row, contrasts with the floor in every room where an enemy shoots", () => {
  const palette = createNtscPalette();
  const getLuma = (colour: number) => {
    const [red, green, blue] = palette[colour >> 1];
    return 0.299 * red + 0.587 * green + 0.114 * blue;
  };
  const projectileRooms = world.rooms.filter((room) =>
    listEnemyTypes(room).some(({ projectileDamage }) => projectileDamage > 0),
  );
  const lowContrastRooms = projectileRooms.filter(({ floor, colours }) =>
    colours.some((colour) => getLuma(colour) - getLuma(floor) < 40),
  );
  expect(projectileRooms.length).toBeGreaterThan(20);
  expect(lowContrastRooms.map(({ name }) => name)).toEqual([]);
});

test("a stationary hero takes no damage for 30 frames, at every entry point of every room", () => {
  const play = startMirewood();
  const stairs = world.rooms.flatMap(({ objects }) => objects.flatMap(({ to }) => to ?? []));
  const hurt = new Set();
  for (const [index, room] of world.rooms.entries()) {
    const { rows } = world.layouts[room.layout];
    const doorways = SIDES.flatMap((side) => listOpenings(rows, side).map((offset) => getEdgeTile(side, offset)));
    for (const { column, row } of [...doorways, ...stairs.filter((to) => to.room === index).map(convertPointToTile)]) {
      for (let attempt = 0; attempt < 8; attempt++) {
        Object.assign(play.hero, { health: 8, invulnerableFrames: 0 });
        play.goTo(room.name, { x: 4 * column, y: 8 * row });
        play.step(30);
        if (play.hero.health < 8) hurt.add(room.name);
      }
    }
  }
  expect([...hurt]).toEqual([]);
});

test("a password from an earlier release restores all progress", () => {
  const play = startMirewood();
  play.switchOn();
  enterPassword(new InputDriver(play), "JUL>>JRT4Y2H");
  expect(play.hero).toMatchObject({ level: 9, maxHealth: 24, attack: 2, defence: 1, keys: 0 });
  expect(EQUIPMENT.filter(play.has)).toEqual(EQUIPMENT);
  const unset = world.flags.filter(({ name }) => !play.hasFlag(name));
  expect(unset.map(({ name }) => name)).toEqual(["hedge-lever", "garden-lever"]); // newer than the password
});
