import { CompileError } from "../diagnostics/diagnostic.ts";
import { createBuildTimeoutDiagnostic } from "./diagnostics.ts";
import type { BuildWorker, TaskName, TaskResults, WorkerHost } from "./host.ts";

const BUILD_TIMEOUT_SECONDS = 60;

/**
 * Runs tasks in order on one worker, so that saves continue during a build and an infinite loop in a game cannot block
 * the service. The worker is reused, because JIT-compiled code builds faster; it is replaced after a failure.
 */
export class TaskQueue {
  private readonly host: WorkerHost;
  private worker: BuildWorker | undefined;
  private cancelTimeout: (() => void) | undefined;
  private lastTask: Promise<unknown> = Promise.resolve();

  constructor(host: WorkerHost) {
    this.host = host;
  }

  /**
   * Runs task `name` after the earlier tasks, or resolves to undefined if `isCurrent` returns false by then. Rejects if
   * the worker fails or exceeds `BUILD_TIMEOUT_SECONDS`.
   */
  enqueueTask<Name extends TaskName>(name: Name, isCurrent: () => boolean): Promise<TaskResults[Name] | undefined> {
    const result = this.lastTask.then(() => (isCurrent() ? this.runWithTimeout(name) : undefined));
    this.lastTask = result.catch(() => this.terminateWorker());
    return result;
  }

  terminateWorker(): void {
    this.cancelTimeout?.();
    this.worker?.terminate();
    this.worker = undefined;
  }

  private runWithTimeout<Name extends TaskName>(name: Name): Promise<TaskResults[Name]> {
    this.worker ??= this.host.startWorker();
    const timeout = Promise.withResolvers<never>();
    this.cancelTimeout = this.host.startTimer(
      () => timeout.reject(new CompileError([createBuildTimeoutDiagnostic(BUILD_TIMEOUT_SECONDS)])),
      BUILD_TIMEOUT_SECONDS * 1000,
    );
    return Promise.race([this.worker.runTask(name), timeout.promise]).finally(this.cancelTimeout);
  }
}
