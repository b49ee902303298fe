import type { WorkerHost } from "./host.ts";
import { createErrorProblems } from "./problems.ts";
import type { BuildResult, StudioCartridge } from "./protocol.ts";
import { TaskQueue } from "./task-queue.ts";

/** The full build starts this long after a preview, unless a newer request supersedes it. */
const FULL_BUILD_DELAY_MS = 1500;

/** Handles each build request with a preview, if possible, and then a full build. Each kind has its own worker. */
export class BuildScheduler {
  /** Defined while the code for previews is being compiled. */
  pendingPreparation: Promise<void> | undefined;
  private readonly host: WorkerHost;
  private readonly onResult: (result: BuildResult) => void;
  private readonly fullBuildQueue: TaskQueue;
  private readonly previewQueue: TaskQueue;
  private requestCount = 0;
  private latestRequest: Promise<void> = Promise.resolve();
  /** The result of the last successful full build. */
  private verifiedResult: (BuildResult & { readonly cartridge: StudioCartridge }) | undefined;
  /** True if a preview has been reported since the last full build. */
  private isPreviewActive = false;

  constructor(host: WorkerHost, onResult: (result: BuildResult) => void) {
    this.host = host;
    this.onResult = onResult;
    this.fullBuildQueue = new TaskQueue(host);
    this.previewQueue = new TaskQueue(host);
  }

  /** Supersedes all earlier requests, whose results are then not reported. */
  requestBuild(): void {
    const requestNumber = ++this.requestCount;
    this.latestRequest = this.processRequest(() => requestNumber === this.requestCount);
  }

  /** Waits for all pending requests, and returns the last cartridge that passed its proofs. */
  async getVerifiedCartridge(): Promise<StudioCartridge | undefined> {
    for (let awaitedCount = 0; awaitedCount < this.requestCount;) {
      awaitedCount = this.requestCount;
      await this.latestRequest;
    }
    return this.verifiedResult?.cartridge;
  }

  close(): void {
    this.requestCount++;
    this.fullBuildQueue.terminateWorker();
    this.previewQueue.terminateWorker();
  }

  private async processRequest(isCurrent: () => boolean): Promise<void> {
    const previewRom = await this.reportPreview(isCurrent);
    if (previewRom) await new Promise<void>((resolve) => this.host.startTimer(resolve, FULL_BUILD_DELAY_MS));
    const result = await this.fullBuildQueue
      .enqueueTask("buildFull", isCurrent)
      .catch(
        (error): BuildResult => ({ problems: createErrorProblems(error, this.host.formatError), milliseconds: 0 }),
      );
    if (!result || !isCurrent()) return;
    const { cartridge } = result;
    if (cartridge) this.verifiedResult = { ...result, cartridge };
    else if (this.isPreviewActive && this.verifiedResult) this.onResult(this.verifiedResult);
    this.isPreviewActive = false;
    this.onResult({ ...result, previewRom });
    // Only an adventure builds slowly enough to need previews.
    if (cartridge?.debugMap) this.pendingPreparation = this.preparePreviews(isCurrent);
  }

  /** Builds and reports a preview, and returns its ROM. A failure is ignored, because the full build reports it. */
  private async reportPreview(isCurrent: () => boolean): Promise<string | undefined> {
    if (this.pendingPreparation || !this.verifiedResult?.cartridge.debugMap) return undefined;
    const result = await this.previewQueue.enqueueTask("buildPreview", isCurrent).catch(() => undefined);
    if (!result || !isCurrent()) return undefined;
    const { meters, cycleBounds } = this.verifiedResult.cartridge;
    this.isPreviewActive = true;
    this.onResult({ ...result, cartridge: { ...result.cartridge, meters, cycleBounds }, isPreview: true });
    return result.cartridge.rom;
  }

  private async preparePreviews(isCurrent: () => boolean): Promise<void> {
    await this.previewQueue.enqueueTask("preparePreviews", isCurrent).catch(() => undefined);
    this.pendingPreparation = undefined;
  }
}
