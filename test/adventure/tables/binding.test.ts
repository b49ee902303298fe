import { expect, test } from "vitest";
import { createBinding } from "../../../src/assets/binding.ts";

test("reading a binding before it is bound throws an error that names it", () => {
  expect(createBinding("rooms").getValue).toThrow(/"rooms" was read before the game's tables were bound/);
});

test("a binding returns the value that was bound last", () => {
  const { bind, getValue } = createBinding("rooms");
  for (const value of [{ rowCount: 1 }, { rowCount: 2 }]) {
    bind(value);
    expect(getValue()).toBe(value);
  }
});
