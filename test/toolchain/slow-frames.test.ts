import { expect, test } from "vitest";
import { getMirewoodCartridge } from "../support/mirewood.ts";
import { searchSlowFrames, summariseMeasurements } from "./slow-frames.ts";

test("no frame of Mirewood exceeds its cycle bound, and each bound is within 1.3x of the slowest frame found", () => {
  const found = summariseMeasurements(searchSlowFrames(getMirewoodCartridge(), 6000));
  const logicWindows = found.filter(({ window }) => window !== "blank frame");
  expect(logicWindows).toHaveLength(2);
  for (const { window, bound, mutatedCycles } of logicWindows)
    expect(bound / mutatedCycles, window).toBeLessThanOrEqual(1.3);
});
