import type { FileStore } from "./host.ts";
import type { FileChange, SaveResult } from "./protocol.ts";

/** Writes all of `changes`, or none if the stored text of any file equals neither its `before` nor its `after`. */
export function saveChanges(fileStore: FileStore, changes: readonly FileChange[]): SaveResult {
  const conflicts = changes
    .filter(({ path, before, after }) => ![before, after].includes(fileStore.readEditableFile(path)))
    .map(({ path }) => path);
  if (conflicts.length === 0) fileStore.writeChanges(changes);
  return { snapshot: fileStore.readSnapshot(), conflicts };
}
