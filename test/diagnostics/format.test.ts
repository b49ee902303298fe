import { expect, test } from "vitest";
import { formatDiagnostic } from "../../src/diagnostics/format.ts";
import { getLibraryFileName } from "../../src/diagnostics/source-location.ts";
import { checkFormat } from "../../src/toolchain/project.ts";

const createDiagnostic = (source) => ({ code: "test", cause: "it is wrong", fix: "Fix it.", detail: ["more"], source });
const TEXT = "first\n\tstep(self, 2);  \n";

test("a diagnostic is reported at the innermost location in the author's files", () => {
  const outer = { file: "game.ts", line: 1, column: 1 };
  const source = {
    file: getLibraryFileName("engine/move.ts"),
    line: 40,
    column: 3,
    caller: { file: "bat.ts", line: 2, column: 2, caller: outer },
  };
  expect(formatDiagnostic(createDiagnostic(source), () => TEXT).split("\n")).toEqual([
    "bat.ts:2:2: it is wrong",
    "  2 |  step(self, 2);",
    "    |  ^^^^",
    "  more",
    "  Fix it.",
  ]);
});

test.each([1, 2])("CRLF and a BOM do not change the message for line %i", (line) => {
  const formatText = (text) => formatDiagnostic(createDiagnostic({ file: "bat.ts", line, column: 2 }), () => text);
  expect(formatText(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`)).toBe(formatText(TEXT));
});

test("a long line is truncated around the caret, and control characters do not reach the terminal", () => {
  const text = `${"x ".repeat(4000)}here\u001b[2J${" y".repeat(4000)}`;
  const [, line, caret] = formatDiagnostic(
    createDiagnostic({ file: "bat.ts", line: 1, column: 8001 }),
    () => text,
  ).split("\n");
  expect(line.length).toBeLessThan(130);
  expect(line.slice(caret.indexOf("^"))).toMatch(/^here\?\[2J/);
});

test("a diagnostic is formatted without an excerpt when its file cannot be read", () => {
  expect(formatDiagnostic(createDiagnostic({ file: "gone.ts", line: 9, column: 1 }), () => undefined)).toMatch(
    /^gone\.ts:9:1: it is wrong\n {2}more/,
  );
});

test.each([
  [undefined, undefined],
  ['\uFEFF{ "format": 1 }\r\n', undefined],
  ['{ "format": 2 }', "newer-format"],
  ['{ "format": "1" }', "unreadable-format"],
  ['{ "format": 0 }', "unreadable-format"],
  ["null", "unreadable-format"],
  ["format 1", "unreadable-format"],
])("the format file %j produces the diagnostic %s", (text, code) => {
  const runCheck = () => checkFormat({ paths: [], readProjectFile: () => text });
  if (code) expect(runCheck).toThrow(expect.objectContaining({ diagnostics: [expect.objectContaining({ code })] }));
  else expect(runCheck).not.toThrow();
});
