/** Lists the build's diagnostic factories, and records which of them a test run calls. */
import { appendFileSync, globSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

const ROOT = join(import.meta.dirname, "..", "..");

/**
 * The command line's diagnostics are tested in child processes, and the `create…Error` factories run in the loader's
 * own instances of their modules. Neither is recorded.
 */
export const CATALOGUE_FILES = globSync("src/**/diagnostics.ts", { cwd: ROOT })
  .map((path) => path.replaceAll(sep, "/"))
  .filter((path) => !path.startsWith("src/cli/") && listFactoryNames(path).length > 0);

export interface FactoryCall {
  readonly file: string;
  readonly name: string;
  readonly code?: string;
}

export function listFactoryNames(file: string): string[] {
  const exports = readFileSync(join(ROOT, file), "utf8").matchAll(
    /^export (?:const|function) (create\w+Diagnostic)\b/gm,
  );
  return [...exports].map(([, name]) => name);
}

/** Wraps `factory` so that its first call is appended to the log. */
export function recordCalls(file: string, factory: (...args: unknown[]) => { code?: string }): typeof factory {
  let isRecorded = false;
  return (...args) => {
    const result = factory(...args);
    const isForwardedCode = Object(args[0]).code === result.code;
    const call: FactoryCall = { file, name: factory.name, code: isForwardedCode ? undefined : result.code };
    if (!isRecorded) appendFileSync(`${process.env.DIAGNOSTIC_LOG}`, `${JSON.stringify(call)}\n`);
    isRecorded = true;
    return result;
  };
}

export function readFactoryCalls(): FactoryCall[] {
  const lines = readFileSync(`${process.env.DIAGNOSTIC_LOG}`, "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
