import { expect, test } from "vitest";
import { buildCartridge } from "../../src/adventure/build.ts";
import { getMirewoodCartridge } from "../support/mirewood.ts";
import { createEditedProject, openRepositoryProject } from "../support/projects.ts";

const buildStarter = (files = openRepositoryProject("templates/starter")) => buildCartridge(files).report;

test("the starter uses at most 196 bytes of RAM, and more if a room fills another enemy slot", () => {
  const { ram } = buildStarter();
  expect(ram.used).toBeLessThanOrEqual(196);
  // `used` can grow by less, because locals move into the kernel's scratch bytes as zero page fills.
  const sumItems = ({ items }) => items.reduce((sum, { bytes }) => sum + bytes, 0);
  const addEnemy = (text) => text.replace("enemies slime slime", "enemies slime slime slime");
  expect(sumItems(buildStarter(createEditedProject({ "rooms/world.txt": addEnemy })).ram)).toBeGreaterThan(
    sumItems(ram) + 4,
  );
});

test("Mirewood uses at most 232 bytes of RAM", () => {
  expect(getMirewoodCartridge().report.ram.used).toBeLessThanOrEqual(232);
});

test("the report gives the fields of each packed byte disjoint masks", () => {
  const maskLists = getMirewoodCartridge().report.ram.items.flatMap(({ masks }) =>
    masks ? [Object.values(masks)] : [],
  );
  expect(maskLists.length).toBeGreaterThan(0);
  for (const masks of maskLists) {
    expect(masks.length).toBeGreaterThan(1);
    expect(masks.reduce((a, b) => a | b)).toBe(masks.reduce((a, b) => a + b));
  }
});

test("Mirewood's vertical blank takes at most 2,350 cycles", () => {
  const verticalBlank = getMirewoodCartridge().report.time.windows.find(({ window }) => window === "vertical blank");
  expect(verticalBlank.worst).toBeLessThanOrEqual(2350);
});

test("Mirewood fits in 32K", () => {
  expect(getMirewoodCartridge().bin).toHaveLength(32_768);
});
