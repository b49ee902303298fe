/** The entry point of the studio's worker threads. Each message names a task, and the reply is its result. */
import { parentPort, workerData } from "node:worker_threads";
import { createBuildTasks } from "../../service/build-tasks.ts";
import type { TaskName } from "../../service/host.ts";
import { createBuildEnvironment } from "./build-environment.ts";

const tasks = createBuildTasks(createBuildEnvironment(workerData));

parentPort?.on("message", (name: TaskName) => parentPort?.postMessage(tasks[name]()));
