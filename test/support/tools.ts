/** Runs the external programs that tests use as references. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "vitest";

export type Tool = "stella" | "dasm" | "cc65" | "chromium" | "git";

/** Returns the full path of the program `name` on PATH. */
export function findTool(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => [join(directory, name), join(directory, `${name}.exe`)])
    .find((path) => existsSync(path));
}

/**
 * Like `test`, but skipped with a warning if one of `tools` is missing. With CI=true, a missing tool fails the test.
 */
export function testWith(tools: Tool | readonly Tool[], name: string, body: () => unknown, timeout?: number): void {
  const missingTools = [tools].flat().filter((tool) => !findTool(tool));
  test(name, timeout === undefined ? {} : { timeout }, async ({ skip }) => {
    if (missingTools.length === 0) return void (await body());
    const reason = `${missingTools.join(" and ")} is not installed`;
    if (process.env.CI === "true") throw new Error(reason);
    console.warn(`Skipped "${name}": ${reason}.`);
    skip(reason);
  });
}

/** Runs `body` with a new temporary directory, which is removed when `body` returns or its promise settles. */
export function withTemporaryDirectory<Result>(body: (directory: string) => Result): Result {
  const directory = mkdtempSync(join(tmpdir(), "toady2600-"));
  const removeDirectory = (): void => rmSync(directory, { recursive: true, force: true });
  let result: Result | undefined;
  try {
    result = body(directory);
    return result instanceof Promise ? (result.finally(removeDirectory) as Result) : result;
  } finally {
    if (!(result instanceof Promise)) removeDirectory();
  }
}

/**
 * Runs `program` to completion and returns its output. Throws an error with that output if the exit status is not 0.
 */
export function runTool(program: string, args: readonly string[], cwd: string, env: NodeJS.ProcessEnv = {}): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 1 << 28,
    timeout: 600_000,
  });
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(" ")} exited with ${status}:\n${stdout}${stderr}`);
  return stdout + stderr;
}
