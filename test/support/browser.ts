/** Helpers for end-to-end tests, which run Chromium and the bundled command. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { findTool } from "./tools.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI_PATH = join(ROOT, "dist", "cli.js");

export const runCli = (args: readonly string[], cwd = ROOT, cliPath = CLI_PATH) =>
  spawnSync(process.execPath, [cliPath, ...args], { cwd, encoding: "utf8" });

export function copyStarter(directory: string): string {
  cpSync(join(ROOT, "templates", "starter"), directory, { recursive: true });
  return directory;
}

export function rewriteFile(path: string, transform: (text: string) => string) {
  writeFileSync(path, transform(readFileSync(path, "utf8")));
}

/** Adds a slime to the starter's first room, with a script that causes a range fault within a few frames. */
export function addFaultySlime(gameDirectory: string) {
  rewriteFile(join(gameDirectory, "rooms", "world.txt"), (text) =>
    text.replace("start at s", "start at s\nenemies slime"),
  );
  rewriteFile(join(gameDirectory, "enemies", "slime.ts"), (text) =>
    text.replace("yield* wander(self);", "{\nself.health += 9;\nyield;\n}"),
  );
}

/** Starts the `play` or `studio` command in `args`. The default `port` is any free one. */
export async function startServerProcess(args: readonly string[], port = "0", cliPath = CLI_PATH) {
  const server = spawn(process.execPath, [cliPath, ...args, "--no-open", "--port", port], { cwd: ROOT });
  const closed = once(server, "close");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const collectOutput = (chunk: Buffer) => {
      output += chunk;
      const match = /http:\S+/.exec(output);
      if (match) resolve(match[0]);
    };
    server.stdout.on("data", collectOutput);
    server.stderr.on("data", collectOutput);
    server.on("close", () => reject(new Error(output)));
  });
  return {
    url,
    async stop() {
      server.kill();
      await closed;
    },
  };
}

/** Runs the `play` or `studio` command in `args` on a free port until `callback` settles. */
export async function withServer(
  args: readonly string[],
  callback: (url: string) => Promise<void>,
  cliPath = CLI_PATH,
) {
  const server = await startServerProcess(args, "0", cliPath);
  try {
    await callback(server.url);
  } finally {
    await server.stop();
  }
}

export const launchBrowser = () =>
  chromium.launch({ executablePath: findTool("chromium"), args: ["--disable-gpu", "--disable-quic"] });

export async function withBrowser(callback: (browser: Browser) => Promise<void>) {
  const browser = await launchBrowser();
  try {
    await callback(browser);
  } finally {
    await browser.close();
  }
}

export const LAPTOP = { viewport: { width: 1366, height: 700 } };
export const PHONE = { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true };

interface PageOptions {
  readonly device?: BrowserContextOptions;
  readonly preparePage?: (page: Page) => Promise<unknown>;
}

/** Opens `url`. `pageErrors` collects the page's uncaught errors and the URL of each cross-origin request. */
export async function openPage(browser: Browser, url: string, { device = LAPTOP, preparePage }: PageOptions = {}) {
  const page = await (await browser.newContext(device)).newPage();
  const pageErrors: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on(
    "request",
    (request) =>
      void (
        request.url().startsWith(url.split("?")[0]) ||
        /^(blob|data):/.test(request.url()) ||
        pageErrors.push(request.url())
      ),
  );
  await preparePage?.(page);
  await page.goto(url);
  return { page, pageErrors };
}

/** Returns the pixels of the page's first canvas, as one 32-bit RGBA value each. */
export async function readCanvasPixels(page: Page): Promise<number[]> {
  // Playwright transfers one string much faster than an array of numbers.
  const text: string = await page.evaluate(
    "new Uint32Array(document.querySelector('canvas').getContext('2d').getImageData(0, 0, 160, 192).data.buffer).join()",
  );
  return text.split(",").map(Number);
}
