import { isWorldFile } from "../adventure/world/index.ts";
import type { ProjectFiles } from "../toolchain/project.ts";

/** Project files that cache the text of each file that is read. */
export interface TrackedFiles extends ProjectFiles {
  /** Returns the paths whose text in `currentFiles` differs from the cached text, including new asset files. */
  readonly listChangedPaths: (currentFiles: ProjectFiles) => string[];
}

export function trackFiles(files: ProjectFiles): TrackedFiles {
  const texts = new Map<string, string | undefined>();
  return {
    ...files,
    readProjectFile: (path) => texts.getOrInsertComputed(path, () => files.readProjectFile(path)),
    listChangedPaths: (currentFiles) =>
      [...new Set([...texts.keys(), ...currentFiles.paths.filter(isWorldFile)])].filter(
        (path) => currentFiles.readProjectFile(path) !== texts.get(path),
      ),
  };
}
