/** The studio's back end. It saves edits, schedules builds and publishes events, through a `ServiceHost`. */

import type { ServiceHost } from "./host.ts";
import type { FileChange, SaveResult, StudioCartridge, StudioEvent } from "./protocol.ts";
import { saveChanges } from "./save-changes.ts";
import { BuildScheduler } from "./scheduler.ts";

/** Editors save a file in several steps, so a build starts only after this long without a change. */
const DEBOUNCE_MS = 15;

export type StudioListener = (event: StudioEvent) => void;

export class BuildService {
  private readonly host: ServiceHost;
  private readonly scheduler: BuildScheduler;
  private readonly listeners = new Set<StudioListener>();
  /** The latest event of each kind, oldest first. A failed build does not replace the latest successful one. */
  private readonly latestEvents = new Map<StudioEvent["kind"] | "succeeded", StudioEvent>();
  private cancelDebounce: (() => void) | undefined;

  /** Requests the first build. Throws a `CompileError` if the project cannot be read. */
  constructor(host: ServiceHost) {
    this.host = host;
    this.scheduler = new BuildScheduler(host, (result) => this.publishEvent({ kind: "built", result }));
    this.publishSnapshot();
    this.notifyFilesChanged();
  }

  /** Saves `changes` unless one conflicts with the stored text, and requests a build. */
  async applyChanges(changes: readonly FileChange[]): Promise<SaveResult> {
    const result = saveChanges(this.host.fileStore, changes);
    if (changes.length > 0) this.notifyFilesChanged();
    return result;
  }

  /** Calls `listener` with the latest events, and then with each new one. Returns a function that unsubscribes it. */
  subscribe(listener: StudioListener): () => void {
    for (const event of this.latestEvents.values()) listener(event);
    this.listeners.add(listener);
    return (): void => void this.listeners.delete(listener);
  }

  /** Requests a build after `DEBOUNCE_MS`. The adapter calls this when another program changes a file. */
  notifyFilesChanged(): void {
    this.cancelDebounce?.();
    this.cancelDebounce = this.host.startTimer(() => this.startBuild(), DEBOUNCE_MS);
  }

  /** Waits for pending builds, and returns the last cartridge that passed its proofs. It is never a preview. */
  getVerifiedCartridge(): Promise<StudioCartridge | undefined> {
    return this.scheduler.getVerifiedCartridge();
  }

  close(): void {
    this.cancelDebounce?.();
    this.scheduler.close();
  }

  private startBuild(): void {
    this.publishEvent({ kind: "building" });
    this.scheduler.requestBuild();
    try {
      this.publishSnapshot();
    } catch {
      // The build reads the same files, and reports the error.
    }
  }

  private publishSnapshot(): void {
    this.publishEvent({ kind: "files", snapshot: this.host.fileStore.readSnapshot() });
  }

  private publishEvent(event: StudioEvent): void {
    const key = event.kind === "built" && event.result.cartridge ? "succeeded" : event.kind;
    this.latestEvents.delete(key);
    this.latestEvents.set(key, event);
    for (const listener of this.listeners) listener(event);
  }
}
