import { expect, test } from "vitest";
import { CONTENT_EDITS } from "../../bench/edits.ts";
import { buildCartridge } from "../../src/adventure/build.ts";
import { getMirewoodCartridge } from "../support/mirewood.ts";
import { createEditedProject, openRepositoryProject } from "../support/projects.ts";

test("each of a sequence of content edits changes the ROM, which still fits and meets its cycle budgets", () => {
  let files = openRepositoryProject("games/mirewood");
  let previousRom = getMirewoodCartridge().bin;
  for (const [title, file, pattern, replacement] of CONTENT_EDITS) {
    expect(files.readProjectFile(file), title).toMatch(pattern);
    files = createEditedProject({ [file]: (text) => text.replace(pattern, replacement) }, files);
    const { bin } = buildCartridge(files);
    expect(Buffer.from(bin).equals(previousRom), title).toBe(false);
    previousRom = bin;
  }
});
