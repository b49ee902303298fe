/** The emulator panel: the screen, the playback controls and the actor list. */
import {
  computed,
  type ReadonlySignal,
  type Signal,
  signal,
  untracked,
  useSignal,
  useSignalEffect,
} from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Box } from "../../../adventure/debug/inspector.ts";
import { VISIBLE_HEIGHT } from "../../../adventure/debug/screen.ts";
import { ROOM_WIDTH } from "../../../adventure/display/geometry.ts";
import { HUD_LINE, ROOM_LINE } from "../../../adventure/display/screen-layout.ts";
import type { Point } from "../../../adventure/world/index.ts";
import { SCREEN_WIDTH } from "../../../emulator/atari.ts";
import { formatReplay } from "../../../emulator/replay.ts";
import type { StudioCartridge } from "../../../service/protocol.ts";
import { downloadFile } from "../../download.ts";
import { patchWallsInRam } from "../live-wall-patch.ts";
import { Session } from "../session.ts";
import { findStartPosition } from "../start-position.ts";
import { hasRooms, isBuilding, lastSuccessfulBuild, latestBuild, notice, saveFiles, selectedRoom } from "../store.ts";
import { useShortcuts } from "./components.tsx";

const FACINGS = ["right", "left", "down", "up"];
/** The entry of `startingItems` that represents one door key. */
const KEY_OPTION = "a key";

const cartridge: ReadonlySignal<StudioCartridge | undefined> = computed(() => lastSuccessfulBuild.value?.cartridge);
const startingItems: Signal<readonly string[]> = signal([]);
const showHitboxes: Signal<boolean> = signal(false);

/** Starts the last successful build in room `roomName`. Returns false if that build has no such room. */
function startInRoom(session: Session, roomName: string | undefined, preferredPosition?: Point): boolean {
  const { cartridge: builtCartridge, world } = lastSuccessfulBuild.value ?? {};
  const position =
    roomName &&
    builtCartridge?.debugMap?.rooms.includes(roomName) &&
    world &&
    findStartPosition(world, roomName, preferredPosition);
  if (!builtCartridge || !position) return false;
  session.startCartridge(builtCartridge, {
    room: roomName,
    x: position.x,
    y: position.y,
    items: startingItems.value,
    keys: Number(startingItems.value.includes(KEY_OPTION)),
  });
  return true;
}

async function saveRecording(session: Session): Promise<void> {
  const replay = session.finishRecording();
  if (!replay) return;
  const path = `replays/${new Date().toISOString().replace(/[:.]/g, "-")}.txt`;
  const text = formatReplay(replay);
  try {
    await saveFiles([{ path, before: null, after: text }]);
    notice.value = `Saved ${path}`;
  } catch (error) {
    downloadFile("replay.txt", text);
    notice.value = `The replay could not be saved, so it was downloaded instead. ${(error as Error).message}`;
  }
}

/** Loads the latest cartridge, with the hero in the same room and position as in the previous one. */
function reloadCartridge(session: Session): void {
  if (!cartridge.value) return;
  if (cartridge.value.rom === session.player.cartridge?.rom) {
    session.updateDebugInfo(cartridge.value);
    return;
  }
  void saveRecording(session);
  const { lastScene } = session;
  const runningRom = session.player.cartridge?.rom;
  if (runningRom && runningRom === lastSuccessfulBuild.value?.previewRom && !session.crashMessage.peek())
    session.hotSwapCartridge(cartridge.value);
  else if (!startInRoom(session, lastScene?.room, lastScene?.hero) && !startInRoom(session, selectedRoom.value?.name))
    session.startCartridge(cartridge.value);
}

interface SessionProps {
  readonly session: Session;
}

function Hitboxes({ session }: SessionProps): JSX.Element | undefined {
  const scene = showHitboxes.value ? session.scene.value : undefined;
  const renderBox = (className: string, { x, y, width, height }: Box): JSX.Element => (
    <rect class={className} {...{ x, y, width, height }} />
  );
  return (
    scene && (
      <svg aria-hidden="true" viewBox={`0 0 ${SCREEN_WIDTH} ${VISIBLE_HEIGHT}`} preserveAspectRatio="none">
        <g transform={`translate(${(SCREEN_WIDTH - ROOM_WIDTH) / 2} ${ROOM_LINE - HUD_LINE}) scale(1 2)`}>
          {renderBox("success", scene.hero)}
          {scene.enemies.map((enemy) => renderBox("failure", enemy))}
          {scene.projectiles.map((projectile) => renderBox("failure", projectile))}
          {scene.weapon && renderBox("busy", scene.weapon)}
        </g>
      </svg>
    )
  );
}

function ActorList({ session }: SessionProps): JSX.Element {
  const scene = session.scene.value;
  const formatActorState = ({ x, y, facing, health }: Point & { facing: number; health: number }): string =>
    `at ${x},${y} · facing ${FACINGS[facing]} · health ${health}`;
  return (
    <>
      <h2>
        {scene ? `Playing ${scene.room}` : hasRooms.value ? "Not in a room" : "Playing"}{" "}
        <small>frame {session.frameNumber}</small>
      </h2>
      <ul class="actors" aria-label="Actors">
        {scene && (
          <li>
            <b>hero</b> <small>{formatActorState(scene.hero)}</small>
          </li>
        )}
        {scene?.enemies.map((enemy, index) => (
          <li key={index}>
            <b>{enemy.name}</b> <small>{formatActorState(enemy) + (enemy.stun > 0 ? " · stunned" : "")}</small>
            <code title={enemy.resumePoint}>{enemy.resumePoint}</code>
          </li>
        ))}
      </ul>
    </>
  );
}

function Checkbox(props: {
  readonly label: string;
  readonly checked: boolean;
  readonly onToggle: () => void;
}): JSX.Element {
  return (
    <label>
      <input type="checkbox" checked={props.checked} onChange={props.onToggle} />
      {props.label}
    </label>
  );
}

function PlaybackControls({ session, focusScreen }: SessionProps & { readonly focusScreen: () => void }): JSX.Element {
  const isMuted = useSignal(false);
  const playRoom = (): void => {
    void saveRecording(session);
    if (!hasRooms.value && cartridge.value) session.startCartridge(cartridge.value);
    else if (!startInRoom(session, selectedRoom.value?.name))
      notice.value = "No successful build contains this room yet.";
    session.setPaused(false);
    focusScreen();
  };
  const toggleRecording = (): void => {
    if (session.recording.value) void saveRecording(session);
    else if (cartridge.value) session.startRecording(cartridge.value);
    focusScreen();
  };
  const togglePause = (): void => session.setPaused(!session.isPaused.value);
  const toggleHitboxes = (): void => {
    showHitboxes.value = !showHitboxes.value;
  };
  const toggleMute = (): void => {
    isMuted.value = !isMuted.value;
    session.player.audioOutput.isMuted = isMuted.value;
  };
  const createItemToggle = (name: string) => (): void => {
    startingItems.value = startingItems.value.includes(name)
      ? startingItems.value.filter((itemName) => itemName !== name)
      : [...startingItems.value, name];
  };
  useShortcuts({
    r: playRoom,
    p: togglePause,
    ".": () => session.stepFrame(),
    ",": () => session.rewindToSnapshot(),
    h: toggleHitboxes,
    m: toggleMute,
    "Ctrl+s": () => void saveRecording(session),
  });
  useEffect(() => {
    const confirmUnload = (event: Event): void => session.recording.peek() && event.preventDefault();
    window.addEventListener("beforeunload", confirmUnload);
    return (): void => window.removeEventListener("beforeunload", confirmUnload);
  }, [session]);

  const { equipment = [], hero } = cartridge.value?.debugMap ?? {};
  const selectableItems = [
    ...equipment
      .map(({ name }) => name)
      .filter((name) => name && !latestBuild.value.symbols?.initialItems.includes(name)),
    ...(hero?.keys && Object.values(latestBuild.value.symbols?.items ?? {}).some((item) => item.opensLocks)
      ? [KEY_OPTION]
      : []),
  ];
  return (
    // A mouse click returns the keyboard to the game. Its `detail` is 0 if a key activated the control.
    <fieldset
      disabled={!cartridge.value}
      aria-label="Play"
      onClickCapture={({ detail }) => detail > 0 && focusScreen()}
    >
      <div class="playback">
        <div class="segments">
          <button type="button" class="primary" title="R" onClick={playRoom}>
            {hasRooms.value ? "Play this room" : "Restart"}
          </button>
          <button type="button" title="P" aria-pressed={session.isPaused.value} onClick={togglePause}>
            Pause
          </button>
          <button type="button" title="Rewind half a second (,)" onClick={() => session.rewindToSnapshot()}>
            Rewind
          </button>
          <button type="button" title="Advance one frame (.)" onClick={() => session.stepFrame()}>
            Step
          </button>
          <button
            type="button"
            title="Record a replay from power-on; press again to save it"
            aria-pressed={!!session.recording.value}
            disabled={isBuilding.value && !session.recording.value}
            onClick={toggleRecording}
          >
            Record
          </button>
        </div>
        {hasRooms.value && <Checkbox label="Hitboxes" checked={showHitboxes.value} onToggle={toggleHitboxes} />}
        <Checkbox label="Mute" checked={isMuted.value} onToggle={toggleMute} />
      </div>
      {selectableItems.length > 0 && (
        <div class="playback">
          <small>Start with</small>
          {selectableItems.map((name) => (
            <Checkbox
              key={name}
              label={name}
              checked={startingItems.value.includes(name)}
              onToggle={createItemToggle(name)}
            />
          ))}
        </div>
      )}
    </fieldset>
  );
}

export function ConsolePanel(): JSX.Element {
  const screen = useRef<HTMLDivElement>(null);
  const session = useSignal<Session | undefined>(undefined);
  useEffect(() => {
    const element = screen.current as HTMLDivElement;
    session.value = new Session(element.querySelector("canvas") as HTMLCanvasElement, element);
    patchWallsInRam(session.value);
  }, []);
  useSignalEffect(() => {
    const activeSession = cartridge.value && session.value;
    if (activeSession) untracked(() => reloadCartridge(activeSession));
  });
  const isStale = latestBuild.value.problems.some(({ isError }) => isError);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the game receives keyboard input while this element has the focus */}
      <div class="screen" ref={screen} role="application" aria-label="The running game" tabIndex={0}>
        <canvas />
        {session.value && <Hitboxes session={session.value} />}
        {session.value?.crashMessage.value && (
          <p class="crash" role="alert">
            <b>The console stopped</b> {session.value.crashMessage.value}
          </p>
        )}
      </div>
      <p class="caption">
        <span>Click to focus, then use the arrows, Space, X and Enter</span>
        {isStale && (
          <span class="failure">{cartridge.value ? "Last successful build" : "No successful build yet"}</span>
        )}
      </p>
      {session.value && <PlaybackControls session={session.value} focusScreen={() => screen.current?.focus()} />}
      {session.value && <ActorList session={session.value} />}
    </>
  );
}
