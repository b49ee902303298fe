/** The state that the studio's views share. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { World } from "../../adventure/world/index.ts";
import { findStatement } from "../../adventure/world/rooms/parse.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { BuildResult, FileChange, Problem, SaveResult, StudioEvent } from "../../service/protocol.ts";
import { Documents } from "./documents.ts";
import { createDraftWorld } from "./edit/draft-world.ts";
import { createRoomIndex, type IndexedRoom, type RoomIndex } from "./edit/room-index.ts";
import { getLastRoomLine } from "./edit/rooms.ts";
import { EditError, type FileTexts, type TextEditor } from "./edit/text-edits.ts";
import type { StudioTransport } from "./transport.ts";

export const VIEWS = ["Map", "Room", "Sprites", "Sound"] as const;

let transport: StudioTransport;

export const saveFiles = (changes: readonly FileChange[]): Promise<SaveResult> => transport.applyChanges(changes);
export const exportPage = (): Promise<Blob> => transport.exportPage();

export const documents = new Documents(saveFiles);
export const activeView: Signal<(typeof VIEWS)[number]> = signal("Room");
export const isConnected: Signal<boolean> = signal(true);
export const isBuilding: Signal<boolean> = signal(true);
/** The latest build result. Fields that a failed build lacks keep their previous values. */
export const latestBuild: Signal<BuildResult> = signal({ problems: [], milliseconds: 0 });
/** False for a game of `defineCartridge`, which has no rooms. */
export const hasRooms: ReadonlySignal<boolean> = computed(() => !latestBuild.value.assets);
export const availableViews: ReadonlySignal<readonly (typeof VIEWS)[number][]> = computed(() =>
  VIEWS.slice(hasRooms.value ? 0 : 2),
);
/** The build whose cartridge is running. */
export const lastSuccessfulBuild: Signal<BuildResult | undefined> = signal();
/** A transient message, such as the reason that an edit was rejected. */
export const notice: Signal<string> = signal("");

export const roomIndex: ReadonlySignal<RoomIndex> = computed(() => createRoomIndex(documents.files.value));
export const draftWorld: ReadonlySignal<World | undefined> = computed(() => {
  const { world, symbols } = latestBuild.value;
  return world && createDraftWorld(roomIndex.value, world, symbols);
});
/** Sprites and poses are selected by name, because another program can reorder them. */
export const spriteSelection: Signal<{ sprite?: string; pose?: string; frame?: number; row?: number }> = signal({});
export const selectedRoomName: Signal<string> = signal("");
export const selectedRoom: ReadonlySignal<IndexedRoom | undefined> = computed(() => {
  const { rooms } = roomIndex.value;
  return (
    rooms.find(({ name }) => name === selectedRoomName.value) ??
    rooms.find((room) => findStatement(room, "start")) ??
    rooms[0]
  );
});

/** Runs `action`, and displays the message of an `EditError` as the notice. */
export function runUserAction(action: () => void): void {
  notice.value = "";
  try {
    batch(action);
  } catch (error) {
    if (!(error instanceof EditError)) throw error;
    notice.value = error.message;
  }
}

export const applyEdit = (makeEdit: (editor: TextEditor) => void, baseFiles?: FileTexts): void =>
  runUserAction(() => documents.applyEdit(makeEdit, baseFiles, captureSelection()));

/** Returns a function that shows the current view, room and sprite again. */
function captureSelection(): () => void {
  const [view, roomName, sprite] = [activeView.value, selectedRoom.value?.name ?? "", spriteSelection.value];
  return (): void => {
    activeView.value = view;
    if (view === "Sprites") spriteSelection.value = sprite;
    else selectedRoomName.value = roomName;
  };
}

export const isInRoom = (source: SourceLocation | undefined, room: IndexedRoom): boolean =>
  source?.file === room.source.file && source.line >= room.source.line && source.line <= getLastRoomLine(room).line;

export const listRoomProblems = (room: IndexedRoom): Problem[] =>
  latestBuild.value.problems.filter(({ source }) => isInRoom(source, room));

export function showRoom(name: string): void {
  selectedRoomName.value = name;
  activeView.value = "Room";
}

function handleEvent(event: StudioEvent): void {
  if (!isConnected.value) void documents.saveChanges();
  isConnected.value = true;
  if (event.kind === "files") documents.receiveSnapshot(event.snapshot);
  else isBuilding.value = event.kind === "building" || event.result.isPreview === true;
  if (event.kind !== "built") return;
  latestBuild.value = { ...latestBuild.value, assets: undefined, ...event.result };
  if (!availableViews.value.includes(activeView.value)) activeView.value = "Sprites";
  if (event.result.cartridge) lastSuccessfulBuild.value = event.result;
}

/** Must be called once, before the first edit. */
export function connectToService(serviceTransport: StudioTransport): void {
  transport = serviceTransport;
  transport.subscribe(
    (event) => batch(() => handleEvent(event)),
    () => {
      isConnected.value = false;
    },
  );
}
