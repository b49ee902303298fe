import type { FileChange, SaveResult, StudioEvent } from "../../service/protocol.ts";

/** The studio's only connection to its build service. */
export interface StudioTransport {
  /** Calls `onEvent` with the latest events and then with each new one, also after a reconnection. */
  subscribe(onEvent: (event: StudioEvent) => void, onDisconnect: () => void): void;
  /** Rejects with a message for the author. */
  applyChanges(changes: readonly FileChange[]): Promise<SaveResult>;
  /** Returns the one-file export of the last verified build. Rejects with a message for the author. */
  exportPage(): Promise<Blob>;
}
