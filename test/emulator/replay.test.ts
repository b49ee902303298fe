import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CompileError } from "../../src/diagnostics/diagnostic.ts";
import {
  createRandomReplay,
  formatReplay,
  iterateFrameKeys,
  MAX_FRAME,
  parseReplay,
} from "../../src/emulator/replay.ts";

function listParseErrors(text: string) {
  try {
    parseReplay(text, "r.txt");
    return [];
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return error.diagnostics.map(({ code, source }) => `${source?.line}:${source?.column} ${code}`);
  }
}

test("keys are held from their frame until the next line", () => {
  const replay = parseReplay("# a note\n1 fire left\n3 up\n3 # the later line wins\n4 reset", "r.txt");
  expect([...iterateFrameKeys(replay, 5)]).toEqual([[], ["left", "fire"], ["left", "fire"], [], ["reset"]]);
});

test("line endings, a BOM, whitespace and letter case are ignored", () => {
  expect(parseReplay("\ufeff30\tRIGHT  Fire \r\n\r\n  090\r", "r.txt")).toEqual(
    parseReplay("30 right fire\n90\n", "r"),
  );
});

test("every invalid line has a diagnostic", () => {
  expect(listParseErrors(`5 up\nfire\n1.5\n3\n6 rihgt\n${MAX_FRAME}\n${MAX_FRAME + 1}`)).toEqual([
    "2:1 replay-not-a-frame",
    "3:1 replay-not-a-frame",
    "4:1 replay-out-of-order",
    "5:3 replay-unknown-key",
    "7:1 replay-too-long",
  ]);
});

test("formatReplay and parseReplay round-trip", () => {
  const replay = createRandomReplay(3, 2000);
  expect(replay.length).toBeGreaterThan(50);
  expect(parseReplay(formatReplay(replay), "r.txt")).toEqual(replay);
});

test("any text parses to a replay, or to diagnostics with source locations", () => {
  const fragment = fc.oneof(
    fc.constantFrom("\n", "\r", " ", "#", "up", "fire", "-", "e9"),
    fc.nat().map(String),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(fragment), (fragments) => {
      for (const error of listParseErrors(fragments.join(""))) expect(error).toMatch(/^[1-9]\d*:[1-9]\d* replay-/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
