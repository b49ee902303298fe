import { expect, test } from "vitest";
import { createNpmConfig } from "../../src/cli/commands/init.ts";

test.each([
  ["git+https://example.com/kit.git#main", "allow-git=root\n"],
  ["git+file:///home/kit", "allow-git=root\n"],
  ["github:owner/kit", "allow-git=root\n"],
  ["owner/kit#v1", "allow-git=root\n"],
  ["https://example.com/kit.tgz", "allow-remote=root\n"],
  ["file:../toady2600-0.1.0.tgz", undefined],
  ["^0.1.0", undefined],
])("the dependency %s needs the npm configuration %j", (specifier, expected) => {
  expect(createNpmConfig(specifier)).toBe(expected);
});
