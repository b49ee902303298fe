import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, runCli } from "../support/browser.ts";
import { getMirewoodCartridge } from "../support/mirewood.ts";
import { withTemporaryDirectory } from "../support/tools.ts";

test("the bundled command writes the same listing and report as a build from source", { timeout: 120_000 }, () =>
  withTemporaryDirectory((outputDirectory) => {
    const game = join(ROOT, "games", "mirewood");
    expect(runCli(["build", game, "-o", outputDirectory])).toMatchObject({ status: 0 });
    const { formatTextFiles, report } = getMirewoodCartridge();
    const { lst } = formatTextFiles();
    expect(readFileSync(join(outputDirectory, "game.lst"), "utf8") === lst).toBe(true);
    expect(JSON.parse(readFileSync(join(outputDirectory, "report.json"), "utf8"))).toEqual(
      JSON.parse(JSON.stringify(report)),
    );
  }),
);
