/**
 * Loaded into each test worker. It resolves the package's own name to the source, and records the calls of diagnostic
 * factories for catalogue.test.ts.
 */
import { registerHooks } from "node:module";
import { CATALOGUE_FILES, listFactoryNames } from "./diagnostic-factories.ts";

const getSourceUrl = (path: string): string => new URL(`../../${path}`, import.meta.url).href;

const PACKAGE_ENTRIES: Readonly<Record<string, string>> = {
  toady2600: getSourceUrl("src/index.ts"),
  "toady2600/vcs": getSourceUrl("src/vcs-engine/index.ts"),
  "toady2600/testing": getSourceUrl("src/cli/testing.ts"),
};

/** Returns a module that re-exports the catalogue `path`, with each factory wrapped by `recordCalls`. */
const createRecordingModule = (path: string): string =>
  [
    `import { recordCalls } from "${getSourceUrl("test/support/diagnostic-factories.ts")}";`,
    `import * as original from "${getSourceUrl(path)}?original";`,
    `export * from "${getSourceUrl(path)}?original";`,
    ...listFactoryNames(path).map((name) => `export const ${name} = recordCalls("${path}", original.${name});`),
  ].join("\n");

registerHooks({
  resolve: (specifier, context, resolveNext) => resolveNext(PACKAGE_ENTRIES[specifier] ?? specifier, context),
  load(url, context, loadNext) {
    const path = CATALOGUE_FILES.find((file) => getSourceUrl(file) === url);
    return path
      ? { format: "module", source: createRecordingModule(path), shortCircuit: true }
      : loadNext(url, context);
  },
});
