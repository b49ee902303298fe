import { FullBuilder } from "./full-build.ts";
import type { BuildEnvironment, TaskName, TaskResults } from "./host.ts";
import { PreviewBuilder } from "./preview-build.ts";

export type BuildTasks = { readonly [Name in TaskName]: () => TaskResults[Name] };

/** Returns the tasks that a `BuildWorker` runs. They keep their caches between calls. */
export function createBuildTasks(environment: BuildEnvironment): BuildTasks {
  const fullBuilder = new FullBuilder(environment);
  const previewBuilder = new PreviewBuilder(environment);
  return {
    buildFull: () => fullBuilder.buildFull(),
    preparePreviews: () => previewBuilder.preparePreviews(),
    buildPreview: () => previewBuilder.buildPreview(),
  };
}
