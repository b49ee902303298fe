/** Tests the package as an author installs it: packed, and outside the checkout. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copyStarter, ROOT, runCli, withBrowser, withServer } from "../support/browser.ts";
import { runTool, testWith } from "../support/tools.ts";
import { applyEdit, readRecipes, readTutorialSteps } from "../support/tutorial.ts";
import { runStudioScenario } from "../web/studio-scenario.ts";

const temporaryDirectory = mkdtempSync(join(tmpdir(), "toady2600 été "));
const installDirectory = join(temporaryDirectory, "my games");
const cliPath = join(installDirectory, "node_modules", "toady2600", "dist", "cli.js");

/** `npm test` sets `npm_execpath` to npm's script. Running that directly avoids a shell on Windows. */
const runNpm = (cwd: string, ...args: string[]) =>
  process.env.npm_execpath?.endsWith("npm-cli.js")
    ? runTool(process.execPath, [process.env.npm_execpath, ...args], cwd, { NO_COLOR: "1" })
    : runTool("npm", args, cwd, { NO_COLOR: "1" });

const INSTALL_ARGUMENTS = ["install", "--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts"];

beforeAll(() => {
  const tarball = /^toady2600-\S+\.tgz$/m.exec(
    runNpm(ROOT, "pack", "--ignore-scripts", "--pack-destination", temporaryDirectory),
  );
  mkdirSync(installDirectory);
  writeFileSync(join(installDirectory, "package.json"), "{}");
  runNpm(installDirectory, ...INSTALL_ARGUMENTS, `../${tarball}`);
}, 300_000);

afterAll(() => rmSync(temporaryDirectory, { recursive: true, force: true }));

test("the tutorial's game installs, builds, type-checks and passes its tests", { timeout: 400_000 }, () => {
  const gameDirectory = join(installDirectory, "bog");
  runNpm(installDirectory, "exec", "--no", "--", "toady2600", "init", "bog");
  runNpm(gameDirectory, ...INSTALL_ARGUMENTS);

  const steps = readTutorialSteps();
  expect(steps).toHaveLength(13);
  for (const applyStep of steps.slice(0, 5)) applyStep(gameDirectory);
  expect(runCli(["build"], gameDirectory, cliPath)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/pond[\s\S]*meadow|meadow[\s\S]*pond/),
  });
  for (const applyStep of steps.slice(5)) applyStep(gameDirectory);

  runNpm(gameDirectory, "run", "build");
  expect(JSON.parse(readFileSync(join(gameDirectory, "build", "report.json"), "utf8")).spawns[0].masks).toHaveProperty(
    "pond",
  );
  expect(runCli(["solve", "--all"], gameDirectory, cliPath).stdout).toContain("Rooms: 5 of 5. Items: 2 of 2.");
  // The same run of the type checker covers the cookbook.
  const recipesDirectory = join(gameDirectory, "recipes");
  for (const [index, { edits }] of readRecipes().entries()) {
    const recipeDirectory = join(recipesDirectory, `${index}`);
    copyStarter(recipeDirectory);
    for (const edit of edits) applyEdit(edit, recipeDirectory);
  }
  runNpm(gameDirectory, "run", "typecheck");
  rmSync(recipesDirectory, { recursive: true });
  expect(runNpm(gameDirectory, "test")).toMatch(/Test Files +2 passed/);
});

testWith(
  "chromium",
  "the installed studio handles an edit, a build error and an export of a new game",
  async () => {
    const gameDirectory = join(installDirectory, "drawn");
    expect(runCli(["init", gameDirectory], installDirectory, cliPath).status).toBe(0);
    await withServer(
      ["studio", gameDirectory],
      (url) => withBrowser((browser) => runStudioScenario(browser, url, gameDirectory)),
      cliPath,
    );
  },
  400_000,
);
