/** A tree of two to four rooms, joined by openings and stairs, with walls inside them. */
import { OPPOSITE_SIDE } from "../../../../src/adventure/world/geometry.ts";
import type { FeatureGenerator, GameDraft } from "../game-draft.ts";
import { PARTITION_COLUMN, RoomDraft, type Side } from "../room-draft.ts";

const GRID_STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

function addRoom(game: GameDraft): void {
  const parent = game.rollPercentage(70) ? game.rooms[game.rooms.length - 1] : game.pickElement(game.rooms);
  const getPosition = (side: Side): RoomDraft["gridPosition"] => ({
    column: parent.gridPosition.column + GRID_STEPS[side][0],
    row: parent.gridPosition.row + GRID_STEPS[side][1],
  });
  const isFree = (side: Side): boolean =>
    game.rooms.every(({ gridPosition }) => JSON.stringify(gridPosition) !== JSON.stringify(getPosition(side)));
  const side = game.pickElement((Object.keys(GRID_STEPS) as Side[]).filter(isFree));
  const room = new RoomDraft(game.random, game.rooms.length, getPosition(side));
  game.rooms.push(room);
  if (parent.objectCount < 2 && game.rollPercentage(15)) {
    game.addSprite("stairs");
    parent.addObject("stairs", `to ${room.name}`);
    room.addObject("stairs", `to ${parent.name}`);
    return;
  }
  parent.cutOpening(side);
  room.cutOpening(OPPOSITE_SIDE[side]);
  game.passages.push({ room: parent, position: side, lastRoomBefore: room.index - 1 });
}

function addWalls(game: GameDraft, room: RoomDraft): void {
  if (game.rollPercentage(50))
    room.fillCells(
      "#",
      game.pickInteger(11, 12),
      game.pickInteger(2, 7),
      game.pickInteger(1, 2),
      game.pickInteger(1, 2),
    );
  if (!game.rollPercentage(30)) return;
  // A wall of one cell is the easiest to tunnel through.
  const gapRow = game.pickInteger(1, 8);
  room.fillCells("#", PARTITION_COLUMN, 1, 1, 9);
  room.fillCells(".", PARTITION_COLUMN, gapRow, 1, 2);
  const position = `${PARTITION_COLUMN},${gapRow}-${PARTITION_COLUMN},${gapRow + 1}`;
  if (game.rollPercentage(50)) game.passages.push({ room, position, lastRoomBefore: room.index });
}

export const world: FeatureGenerator = {
  name: "world",
  percentage: 100,
  permittedErrors: ["unreachable", "stranded", "never-holds", "stairs-in-the-way", "overrun", "ram-full"],
  addFeature(game) {
    game.addSprite("hero");
    game.addSprite("goal");
    game.rooms.push(new RoomDraft(game.random, 0, { column: 4, row: 4 }));
    for (let count = game.pickInteger(1, 3); count > 0; count--) addRoom(game);
    const { column, row } = game.rooms[0].reserveTile();
    game.rooms[0].lines.push(`start at ${column},${row}`);
    game.rooms[game.rooms.length - 1].addObject("goal");
    for (const room of game.rooms) addWalls(game, room);
  },
};
