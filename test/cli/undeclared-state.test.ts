import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { startGame } from "../../src/cli/testing.ts";
import { Interpreter } from "../../src/compiler/ir/interpret.ts";
import { loadModules } from "../../src/compiler/load/index.ts";
import { getProgramRoots, lowerToIr } from "../../src/compiler/lower/index.ts";
import { resetUndeclaredState } from "../../src/lang/index.ts";

const UNDECLARED_STATE = `let frameCount = 5;
class Meter { #level = 1; raise() { this.#level = (this.#level + 2) & 15; return this.#level; } }
const meter = new Meter(), trail = [7];
function advance() {
  frameCount = (frameCount + 1) & 63;
  if (trail.length < 4) trail.push(frameCount);
  m.out = frameCount + 100 * meter.raise() + 1000 * trail.length;
}`;

const root = mkdtempSync(join(tmpdir(), "toady-undeclared-"));
afterAll(() => rmSync(root, { recursive: true }));
cpSync("templates/starter", root, { recursive: true });
writeFileSync(
  join(root, "enemies/slime.ts"),
  `import { defineEnemy, ram, u16 } from "toady2600";
export const m = ram({ out: u16 });
${UNDECLARED_STATE}
export const slime = defineEnemy({ sprite: "slime", health: 1, damage: 0, *behave() { advance(); while (true) yield; } });`,
);
const { m } = await import(pathToFileURL(join(root, "enemies/slime.ts")).href);
const { default: game } = await import(pathToFileURL(join(root, "game.ts")).href);

const [FIRST_RESULT, SECOND_RESULT] = [2306, 3507];

test("startGame resets top-level variables, private fields and plain arrays", () => {
  for (let run = 0; run < 2; run++) {
    const play = startGame(game, root);
    for (const expected of [FIRST_RESULT, SECOND_RESULT]) {
      play.removeEnemies();
      play.addEnemy("slime", { x: play.hero.x, y: play.hero.y });
      play.stepUntil(() => m.out >= expected);
      expect(m.out).toBe(expected);
    }
  }
});

test("compiled code resets the same state", () => {
  const main = `import { ram, u16 } from "toady2600";
import { resetUndeclaredState } from "./reset.ts";
export const m = ram({ out: u16 });
${UNDECLARED_STATE}
export const step = () => advance(), reset = () => resetUndeclaredState();`;
  const loader = loadModules("main.ts", {
    readProjectFile: (path) => (path === "main.ts" ? main : undefined),
    modules: { "reset.ts": { resetUndeclaredState } },
  });
  const program = lowerToIr(loader, getProgramRoots(loader.exports));
  const interpreter = new Interpreter(program);
  const results = ["step", "step", "reset", "step"].map((entry) => {
    interpreter.callFunction(program.entries.find(({ name }) => name === entry));
    return interpreter.getCells(program.state[0])[0];
  });
  expect(results).toEqual([FIRST_RESULT, SECOND_RESULT, SECOND_RESULT, FIRST_RESULT]);
});
