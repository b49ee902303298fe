import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const CATALOGUE_TEST = "test/catalogue.test.ts";

/** These write the engine's declared state without a game, so they cannot share modules with other tests. */
const ISOLATED_TESTS = "test/{vcs,adventure/display}/**/*.test.ts";

/** End-to-end and exhaustive tests, which together exceed the time limit of CI. `npm run test:all` includes them. */
const SLOW_TESTS = [
  "test/adventure/{cookbook,schemes}.test.ts",
  "test/adventure/bot/{bot,solve}.test.ts",
  "test/adventure/runtime/large-game.test.ts",
  "test/bench/programs.test.ts",
  "test/cartridge/cartridge.test.ts",
  "test/cli/{bundle,installed}.test.ts",
  "test/compiler/behaviour/operators.test.ts",
  "test/emulator/batched-clock.test.ts",
  "test/mirewood/{design-rules,headroom}.test.ts",
  "test/service/{builds,previewer}.test.ts",
  "test/web/{player,player-saves,second-button,studio-data-safety,studio-input-errors}.test.ts",
  "test/**/random-games.test.ts",
];

/**
 * Node imports the source itself, and a worker keeps its modules between test files. The compiler then runs
 * untransformed and stays optimised by V8, and builds can be shared.
 */
const SHARED_OPTIONS = {
  experimental: { viteModuleRunner: false, nodeLoader: false },
  execArgv: ["--import", new URL("test/support/module-hooks.ts", import.meta.url).href],
  isolate: false,
  maxWorkers: availableParallelism(),
  testTimeout: 300_000,
  hookTimeout: 300_000,
};

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    projects: [
      {
        extends: false,
        test: {
          ...SHARED_OPTIONS,
          name: "main",
          include: ["{test,games,templates}/**/*.test.ts"],
          exclude: [CATALOGUE_TEST, ISOLATED_TESTS, ...SLOW_TESTS, "**/node_modules/**"],
        },
      },
      { extends: false, test: { ...SHARED_OPTIONS, name: "slow", include: SLOW_TESTS } },
      { extends: false, test: { ...SHARED_OPTIONS, name: "isolated", include: [ISOLATED_TESTS], isolate: true } },
      {
        extends: false,
        test: { ...SHARED_OPTIONS, name: "catalogue", include: [CATALOGUE_TEST], sequence: { groupOrder: 1 } },
      },
    ],
  },
});
