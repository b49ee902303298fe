/** Implements the build service's `ServiceHost` with Node's worker threads, timers and file system. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { BuildWorker, ServiceHost } from "../../service/host.ts";
import { formatUnexpectedError } from "../format-error.ts";
import { getPackagePath } from "../installation.ts";
import type { StudioSettings } from "./build-environment.ts";
import { createFileStore } from "./file-store.ts";

function startWorkerThread(settings: StudioSettings): BuildWorker {
  const worker = new Worker(getPackagePath("dist", "worker.js"), { workerData: settings });
  return {
    async runTask(name) {
      worker.postMessage(name);
      const [result] = await once(worker, "message");
      return result;
    },
    terminate: () => void worker.terminate(),
  };
}

export const createServiceHost = (settings: StudioSettings): ServiceHost => ({
  fileStore: createFileStore(settings.root),
  formatError: formatUnexpectedError,
  startWorker: () => startWorkerThread(settings),
  startTimer(callback, milliseconds) {
    // A pending timer must not keep the process running after the server has closed.
    const timer = setTimeout(callback, milliseconds).unref();
    return () => clearTimeout(timer);
  },
});
