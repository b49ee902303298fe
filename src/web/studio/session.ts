/** The emulator session beside the editor, with its rewind history and its replay recording. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { Inspector, type Scene, type StartState } from "../../adventure/debug/inspector.ts";
import type { Atari } from "../../emulator/atari.ts";
import type { Key } from "../../emulator/keys.ts";
import type { InputChange, Replay } from "../../emulator/replay.ts";
import type { StudioCartridge } from "../../service/protocol.ts";
import { Player } from "../player/player.ts";

const SNAPSHOT_INTERVAL_FRAMES = 30;
/** Enough to rewind one minute. */
const MAX_SNAPSHOTS = 120;

export class Session {
  readonly scene: Signal<Scene | undefined> = signal();
  readonly roomName: ReadonlySignal<string | undefined> = computed(() => this.scene.value?.room);
  readonly frameNumber: Signal<number> = signal(0);
  readonly isPaused: Signal<boolean> = signal(false);
  /** The reason that emulation stopped, after a CPU jam, a hang or a range fault. */
  readonly crashMessage: Signal<string | undefined> = signal();
  /** The input changes since power-on. Undefined unless a replay is being recorded. */
  readonly recording: Signal<Replay | undefined> = signal();
  /** The most recent gameplay scene. Unlike `scene`, it is retained during a text screen or a pause. */
  lastScene: Scene | undefined;
  readonly player: Player;
  private inspector: Inspector | undefined;
  /** The wall rows that `patchWalls` last wrote to RAM, and their room. */
  private patchedWalls: { readonly room?: string; readonly rows: readonly string[] } | undefined;
  private rewindSnapshots: { readonly frame: number; readonly restoreState: () => void }[] = [];

  constructor(canvas: HTMLCanvasElement, keyboardTarget: HTMLElement) {
    this.player = new Player(canvas, keyboardTarget, {
      afterFrame: (atari, keys): void => this.recordFrame(atari, keys),
      afterDraw: (atari): void => {
        this.frameNumber.value = atari.frames;
        this.scene.value = this.inspector?.scene;
        this.lastScene = this.scene.peek() ?? this.lastScene;
      },
      onCrash: (message): void => {
        this.setPaused(true);
        this.crashMessage.value = message;
      },
    });
  }

  /**
   * Powers on with `cartridge`. It starts at the title screen, in the room of a `StartState`, or with the state copied
   * from the `Inspector` of another build of the same files.
   */
  startCartridge(cartridge: StudioCartridge, initialState?: StartState | Inspector): void {
    const atari = this.player.loadCartridge(cartridge);
    this.inspector = cartridge.debugMap && new Inspector(atari, cartridge.debugMap);
    if (this.crashMessage.peek()) this.setPaused(false);
    this.crashMessage.value = undefined;
    this.recording.value = undefined;
    this.lastScene = undefined;
    this.patchedWalls = undefined;
    if (initialState instanceof Inspector) this.inspector?.copyStateFrom(initialState);
    else if (initialState) this.inspector?.startGameAt(initialState);
    this.rewindSnapshots = [{ frame: atari.frames, restoreState: atari.takeSnapshot() }];
    this.player.drawScreen();
  }

  /** Replaces a preview with `cartridge`, the full build of the same files, preserving the game state. */
  hotSwapCartridge(cartridge: StudioCartridge): void {
    const { lastScene } = this;
    this.startCartridge(cartridge, this.inspector);
    this.lastScene ??= lastScene;
  }

  /** Loads the symbols and source locations of `cartridge`, whose ROM is identical to the running one. */
  updateDebugInfo(cartridge: StudioCartridge): void {
    this.player.cartridge = cartridge;
    const { atari } = this.player;
    this.inspector = atari && cartridge.debugMap && new Inspector(atari, cartridge.debugMap);
    if (atari && this.crashMessage.peek())
      this.crashMessage.value = this.player.describeFault(atari) ?? this.crashMessage.peek();
    this.player.drawScreen();
  }

  /** Restarts from power-on, because a replay stores only input. */
  startRecording(cartridge: StudioCartridge): void {
    this.startCartridge(cartridge);
    this.recording.value = [];
    this.setPaused(false);
  }

  /** Ends the recording and returns it, if there is one. */
  finishRecording(): Replay | undefined {
    const changes = this.recording.peek();
    this.recording.value = undefined;
    return changes && [...changes, { frame: this.frameNumber.peek(), keys: [] }];
  }

  /**
   * Changes the current room's walls in RAM from `originalRows` to `rows`. Does nothing while recording, because the
   * replay would not reproduce the change.
   */
  patchWalls(originalRows: readonly string[], rows: readonly string[]): void {
    if (this.recording.peek()) return;
    const room = this.roomName.peek();
    if (this.patchedWalls && this.patchedWalls.room === room)
      this.inspector?.patchWalls(this.patchedWalls.rows, originalRows);
    this.inspector?.patchWalls(originalRows, rows);
    this.patchedWalls = { room, rows };
  }

  setPaused(isPaused: boolean): void {
    this.player.setPaused(isPaused);
    this.isPaused.value = isPaused;
  }

  stepFrame(): void {
    this.setPaused(true);
    this.player.runFrames(1);
  }

  /** Restores the previous snapshot, at most half a second earlier, and discards recorded input after it. */
  rewindToSnapshot(): void {
    this.setPaused(true);
    if (this.rewindSnapshots.length > 1 && this.rewindSnapshots.at(-1)?.frame === this.frameNumber.peek())
      this.rewindSnapshots.pop();
    const snapshot = this.rewindSnapshots.at(-1);
    if (!snapshot) return;
    snapshot.restoreState();
    this.crashMessage.value = undefined;
    this.recording.value = this.recording.peek()?.filter(({ frame }) => frame < snapshot.frame);
    this.player.drawScreen();
  }

  private recordFrame(atari: Atari, keys: readonly Key[]): void {
    if (atari.frames % SNAPSHOT_INTERVAL_FRAMES === 0) {
      this.rewindSnapshots = [
        ...this.rewindSnapshots.slice(1 - MAX_SNAPSHOTS),
        { frame: atari.frames, restoreState: atari.takeSnapshot() },
      ];
    }
    const changes = this.recording.peek();
    const change: InputChange = { frame: atari.frames - 1, keys };
    if (changes && keys.join() !== (changes.at(-1)?.keys.join() ?? "")) this.recording.value = [...changes, change];
  }
}
