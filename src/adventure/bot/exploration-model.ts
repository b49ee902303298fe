/**
 * Models a first-time player: knowledge of the world, choice of targets, and pauses. The constants are estimates and
 * have not been fitted to measurements of players.
 */

import { RandomBytes } from "../../emulator/random.ts";
import { Screen } from "../schema/state.ts";
import type { Room, RoomObject } from "../world/index.ts";
import type { ActionEdge, GraphEdge, MoveEdge } from "../world/proof/graph.ts";
import type { EnemyTypeInfo } from "./game-info.ts";
import type { RouteOptions } from "./route.ts";
import type { StateReader } from "./state-reader.ts";

/** `word` corresponds to 150 words per minute. A text screen that was read before costs only `textScreen`. */
export const PAUSE_FRAMES = { word: 24, textScreen: 60, newRoom: 120, map: 240 };
/** The number of frames for which an enemy type must be observed before the bot can dodge it. */
export const LEARNING_FRAMES = 900;
/** Probabilities out of 256, evaluated on each revisit to a room. */
const REVISIT_PROBABILITIES = { fight: 128, wrongTurn: 51 };
/** A route through at least this many rooms adds a pause to consult the map. */
const MAP_CHECK_ROOM_COUNT = 4;
/** The exclusive upper bound of the random cost added to an exit. It does not exceed the cost of crossing a room. */
const COST_JITTER = 8;

export class ExplorationModel {
  /** The frames spent reading, looking and planning. They are counted but not emulated. */
  pauseFrames = 0;
  private readonly random: RandomBytes;
  private readonly visitedRooms = new Set<Room>();
  private readonly signsRead = new Set<RoomObject>();
  private readonly textsRead = new Set<number>();
  private readonly observedFrames = new Map<EnemyTypeInfo, number>();
  private readonly moveJitter = new Map<MoveEdge, number>();
  private room?: Room;
  private textIndex?: number;
  private destination?: GraphEdge;
  private hasPendingFight = false;
  /** The adjacent room that the bot will enter by mistake. */
  private wrongTurnRoomIndex?: number;

  constructor(seed: number) {
    // The sequence must differ from that of `HumanInputModel`, and adjacent seeds produce similar initial values.
    this.random = new RandomBytes(~seed * 7919);
  }

  /** Must be called after each frame. */
  observeFrame(reader: StateReader): void {
    const textIndex = reader.screen === Screen.Text ? reader.readSlot(reader.gameInfo.debugMap.game.text) : undefined;
    if (textIndex !== undefined && textIndex !== this.textIndex) this.recordTextScreen(textIndex, reader);
    this.textIndex = textIndex;
    if (!reader.isPlaying) return;
    for (const type of new Set(reader.enemies.map(({ type }) => type))) {
      this.observedFrames.set(type, (this.observedFrames.get(type) ?? 0) + 1);
    }
    if (reader.room !== this.room) this.recordRoomEntry(reader.room);
  }

  private recordTextScreen(textIndex: number, reader: StateReader): void {
    this.pauseFrames +=
      PAUSE_FRAMES.textScreen +
      (this.textsRead.has(textIndex) ? 0 : PAUSE_FRAMES.word * reader.gameInfo.textWordCounts[textIndex]);
    this.textsRead.add(textIndex);
    for (const roomObject of reader.touchedObjects) if (roomObject.kind === "sign") this.signsRead.add(roomObject);
  }

  private recordRoomEntry(room: Room): void {
    const { random } = this;
    const isRevisit = this.visitedRooms.has(room);
    const exits = Object.values(room.exits);
    this.room = room;
    this.visitedRooms.add(room);
    if (!isRevisit) this.pauseFrames += PAUSE_FRAMES.newRoom;
    this.hasPendingFight = isRevisit && random.nextByte() < REVISIT_PROBABILITIES.fight;
    this.wrongTurnRoomIndex =
      isRevisit && random.nextByte() < REVISIT_PROBABILITIES.wrongTurn
        ? exits[random.nextByte() % exits.length]
        : undefined;
  }

  /** Returns whether to start an optional fight in a revisited room. Returns true at most once per visit. */
  consumePendingFight(): boolean {
    const { hasPendingFight } = this;
    this.hasPendingFight = false;
    return hasPendingFight;
  }

  canDodge({ enemies }: StateReader): boolean {
    return enemies.every(({ type }) => (this.observedFrames.get(type) ?? 0) >= LEARNING_FRAMES);
  }

  /**
   * Returns route options in order of preference: a wrong turn; the nearest visible action or unvisited room; a cracked
   * wall in a room with no sign that has been read. `isUseful` selects the candidate actions.
   */
  listRouteOptions(
    { gameInfo, room: currentRoom }: StateReader,
    isUseful: (action: ActionEdge) => boolean,
  ): RouteOptions[] {
    const getExtraCost = (move: MoveEdge): number => {
      if (!this.moveJitter.has(move))
        this.moveJitter.set(move, move.action ? (this.random.nextByte() * COST_JITTER) >> 8 : 0);
      return this.moveJitter.get(move) ?? 0;
    };
    const isHidden = ({ action, room }: ActionEdge): boolean =>
      action?.kind === "open" &&
      action.gate.kind === "cracked" &&
      !room.objects.some((roomObject) => this.signsRead.has(roomObject));
    const isUnread = ({ roomObject }: ActionEdge): boolean =>
      roomObject?.kind === "sign" && !this.signsRead.has(roomObject);
    const wrongTurnRoom =
      this.wrongTurnRoomIndex === undefined ? undefined : gameInfo.world.rooms[this.wrongTurnRoomIndex];
    const wrongTurnOptions: RouteOptions = {
      isTargetAction: () => false,
      isTargetRoom: (room) => room === wrongTurnRoom,
      isMoveAllowed: (move) => move.room === currentRoom,
    };
    return [
      ...(wrongTurnRoom ? [wrongTurnOptions] : []),
      {
        isTargetAction: (action) => isUnread(action) || (isUseful(action) && !isHidden(action)),
        isTargetRoom: (room) => !this.visitedRooms.has(room),
        getExtraCost,
      },
      { isTargetAction: isUseful, getExtraCost },
    ];
  }

  /** Must be called with each chosen `route`. */
  recordRoute(route: readonly GraphEdge[]): void {
    const destination = route.at(-1);
    if (destination === this.destination || new Set(route.map(({ room }) => room)).size < MAP_CHECK_ROOM_COUNT) return;
    this.destination = destination;
    this.pauseFrames += PAUSE_FRAMES.map;
  }
}
