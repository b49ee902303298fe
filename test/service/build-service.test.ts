/** Tests the service with an in-memory host: no file system, threads or real timers. */
import { setImmediate as flushPromises } from "node:timers/promises";
import { expect, test } from "vitest";
import { BuildService } from "../../src/service/build-service.ts";

const PATH = "rooms/a.txt";

/** A build of the text "invalid" fails, and one of "crash" throws. Any other text is its own ROM. */
function createFixture() {
  const files = { [PATH]: "first" };
  const timers = new Set<() => void>();
  const counts = { builds: 0, workers: 0 };

  async function runTask(name) {
    if (name !== "buildFull") return undefined;
    counts.builds++;
    if (files[PATH] === "crash") throw new Error("worker crashed");
    if (files[PATH] === "invalid") return { problems: [{ isError: true, text: "invalid" }], milliseconds: 0 };
    return { problems: [], cartridge: { rom: files[PATH] }, milliseconds: 0 };
  }

  const service = new BuildService({
    fileStore: {
      readSnapshot: () => ({ title: "game", time: 0, files: { ...files } }),
      readEditableFile: (path) => files[path] ?? null,
      writeChanges(changes) {
        for (const { path, after } of changes) files[path] = after;
      },
    },
    formatError: (error) => `formatted: ${error.message}`,
    startWorker() {
      counts.workers++;
      return { runTask, terminate() {} };
    },
    startTimer(callback) {
      timers.add(callback);
      return () => timers.delete(callback);
    },
  });

  async function runTimers() {
    const callbacks = [...timers];
    timers.clear();
    for (const callback of callbacks) callback();
    await flushPromises();
  }

  const saveText = (after: string) => service.applyChanges([{ path: PATH, before: files[PATH], after }]);
  return { service, files, counts, runTimers, saveText };
}

function collectResults(service: BuildService) {
  const results = [];
  const unsubscribe = service.subscribe((event) => {
    if (event.kind === "built") results.push(event.result.cartridge?.rom ?? event.result.problems[0].text);
  });
  return { results, unsubscribe };
}

test("several changes within the debounce interval start one build, of the latest text", async () => {
  const { service, counts, runTimers, saveText } = createFixture();
  const { results } = collectResults(service);
  await saveText("second");
  await saveText("third");
  await runTimers();
  expect([counts.builds, results]).toEqual([1, ["third"]]);
});

test("a conflict in one change prevents all of them", async () => {
  const { service, files } = createFixture();
  const { conflicts } = await service.applyChanges([
    { path: "rooms/b.txt", before: null, after: "new" },
    { path: PATH, before: "stale", after: "second" },
  ]);
  expect([conflicts, files]).toEqual([[PATH], { [PATH]: "first" }]);
});

test("a new subscriber receives the last successful build and then the failed one, until it unsubscribes", async () => {
  const { service, runTimers, saveText } = createFixture();
  await runTimers();
  await saveText("invalid");
  await runTimers();
  const { results, unsubscribe } = collectResults(service);
  expect(await service.getVerifiedCartridge()).toEqual({ rom: "first" });
  unsubscribe();
  await saveText("second");
  await runTimers();
  expect(results).toEqual(["first", "invalid"]);
});

test("a worker that throws is reported through the host's formatter, and replaced", async () => {
  const { service, counts, runTimers, saveText } = createFixture();
  const { results } = collectResults(service);
  for (const text of ["crash", "invalid"]) {
    await saveText(text);
    await runTimers();
  }
  expect([results, counts.workers]).toEqual([["formatted: worker crashed", "invalid"], 2]);
});
