/** The platform operations that an adapter, such as the command line, supplies to the build service. */

import type { BuildOptions } from "../toolchain/engine.ts";
import type { ProjectFiles } from "../toolchain/project.ts";
import type { Tv } from "../vcs/tv.ts";
import type { BuildResult, FileChange, PreviewResult, ProjectSnapshot } from "./protocol.ts";

/** Formats an exception that is not a `CompileError`. */
export type ErrorFormatter = (error: unknown) => string;

/** What the builders require on the thread where they run. */
export interface BuildEnvironment {
  readonly options: BuildOptions & { readonly tv: Tv };
  readonly formatError: ErrorFormatter;
  /** Returns the project's current files. Throws a `CompileError` if the project cannot be opened. */
  openProject(): ProjectFiles;
  /** Returns a monotonic time in milliseconds. */
  getTime(): number;
}

/** The result type of each task that a `BuildWorker` runs. */
export interface TaskResults {
  readonly buildFull: BuildResult;
  readonly preparePreviews: undefined;
  readonly buildPreview: PreviewResult | undefined;
}

export type TaskName = keyof TaskResults;

/** A thread that runs the tasks of `createBuildTasks`, one at a time. */
export interface BuildWorker {
  /** Rejects if the task throws. */
  runTask<Name extends TaskName>(name: Name): Promise<TaskResults[Name]>;
  terminate(): void;
}

/** The stored text files that the studio edits. */
export interface FileStore {
  readSnapshot(): ProjectSnapshot;
  /** Returns the text of `path`, or null if it does not exist. Throws if the studio may not write `path`. */
  readEditableFile(path: string): string | null;
  /** Stores the `after` text of all of `changes` or of none. */
  writeChanges(changes: readonly FileChange[]): void;
}

export interface WorkerHost {
  readonly formatError: ErrorFormatter;
  startWorker(): BuildWorker;
  /** Calls `callback` after `milliseconds`. Returns a function that cancels the call. */
  startTimer(callback: () => void, milliseconds: number): () => void;
}

export interface ServiceHost extends WorkerHost {
  readonly fileStore: FileStore;
}
