import { type FSWatcher, watch } from "node:fs";
import { sep } from "node:path";

/** Returns true if a build never reads `path`, which is relative to the game directory. */
function isIgnoredPath(path: string): boolean {
  const segments = path.split(sep);
  return (
    ["build", "replays"].includes(segments[0]) ||
    segments.some((segment) => segment === "node_modules" || segment.startsWith("."))
  );
}

/** Calls `onChange` after a file below `root` is created, changed or deleted. Returns a function that stops watching. */
export function watchProject(root: string, onChange: () => void, onError: (error: unknown) => void): () => void {
  let watcher: FSWatcher | undefined;
  let pendingRestart: NodeJS.Immediate | undefined;

  // On Linux, a recursive watcher stays attached to the old inode of a directory that is replaced, as by `git checkout`.
  // Restarting it after each batch of events attaches it to the current directories.
  function scheduleRestart(): void {
    pendingRestart ??= setImmediate(() => {
      pendingRestart = undefined;
      restartWatcher();
      onChange();
    });
  }

  function restartWatcher(): void {
    try {
      const newWatcher = watch(root, { recursive: true, ignore: isIgnoredPath }, scheduleRestart).on("error", onError);
      watcher?.close();
      watcher = newWatcher;
    } catch (error) {
      onError(error);
    }
  }

  restartWatcher();
  return (): void => {
    clearImmediate(pendingRestart);
    watcher?.close();
  };
}
