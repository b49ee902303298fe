import { readAssetFiles } from "../adventure/engine.ts";
import { isWorldFile } from "../adventure/world/index.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { createLinkResult } from "./build-result.ts";
import type { BuildEnvironment } from "./host.ts";
import { Previewer } from "./previewer.ts";
import type { PreviewResult } from "./protocol.ts";
import { type TrackedFiles, trackFiles } from "./tracked-files.ts";

/** Builds previews with a cached `Previewer`, which is discarded when a change requires different code. */
export class PreviewBuilder {
  private readonly environment: BuildEnvironment;
  private cache: { readonly previewer: Previewer; readonly files: TrackedFiles } | undefined;
  /** The files of the most recent task. `preview` is absent if they have had a full build. */
  private latest: { readonly files: TrackedFiles; readonly preview?: PreviewResult } | undefined;

  constructor(environment: BuildEnvironment) {
    this.environment = environment;
  }

  /** Compiles the code for later previews, unless the cache is valid. Call this after each successful full build. */
  preparePreviews(): undefined {
    const files = trackFiles(this.environment.openProject());
    readAssetFiles(files);
    this.latest = { files };
    if (this.getCachedPreviewer(files)) return;
    this.cache = { previewer: new Previewer(files, this.environment.options), files };
    // The first preview is slow, so run it now instead of after the author's first edit.
    this.cache.previewer.createPreview(files);
  }

  /** Returns undefined if the change requires a full build, or has an error that the full build will report. */
  buildPreview(): PreviewResult | undefined {
    const { environment } = this;
    const startTime = environment.getTime();
    const files = trackFiles(environment.openProject());
    const previewer = this.getCachedPreviewer(files);
    if (!previewer) return undefined;
    if (this.latest?.files.listChangedPaths(files).length === 0) return this.latest.preview;
    try {
      const linkedGame = previewer.createPreview(files);
      if (!linkedGame) this.cache = undefined;
      const linkResult = linkedGame && createLinkResult(linkedGame, files, environment.options.tv);
      const milliseconds = Math.round(environment.getTime() - startTime);
      this.latest = { files, preview: linkResult && { ...linkResult, milliseconds } };
      return this.latest.preview;
    } catch (error) {
      if (error instanceof CompileError) return undefined;
      throw error;
    }
  }

  /** Returns the cached previewer if `files` differs from its inputs only in asset files. */
  private getCachedPreviewer(files: TrackedFiles): Previewer | undefined {
    return this.cache?.files.listChangedPaths(files).every(isWorldFile) ? this.cache.previewer : undefined;
  }
}
