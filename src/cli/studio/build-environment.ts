import type { BuildEnvironment } from "../../service/host.ts";
import { formatUnexpectedError } from "../format-error.ts";
import { openProjectDirectory } from "../project-files.ts";

/** The game directory and build options of a studio. This is the `workerData` of its worker threads. */
export interface StudioSettings {
  readonly root: string;
  readonly options: BuildEnvironment["options"];
}

export const createBuildEnvironment = ({ root, options }: StudioSettings): BuildEnvironment => ({
  options,
  formatError: formatUnexpectedError,
  openProject: () => openProjectDirectory(root, true),
  getTime: () => performance.now(),
});
