import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyStarter, runCli } from "../../support/browser.ts";
import { withTemporaryDirectory } from "../../support/tools.ts";

test("solve writes a winning replay, and overwrites an existing file only if it is a replay", () =>
  withTemporaryDirectory((directory) => {
    copyStarter(join(directory, "game"));
    const rejectedRun = runCli(["solve", "game", "-o", "game/rooms/world.txt"], directory);
    expect(rejectedRun).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/existing file that is not a replay/),
    });

    writeFileSync(join(directory, "win.txt"), "10 fire\n");
    expect(runCli(["solve", "game", "--all", "-o", "win.txt"], directory).stdout).toMatch(
      /Rooms: 4 of 4\. Items: 1 of 1/,
    );
    expect(JSON.parse(runCli(["replay", "game", "win.txt", "--json"], directory).stdout).won).toBe(true);
  }));

test("a stuck bot reports the source line, and writes stuck.txt instead of win.txt", () =>
  withTemporaryDirectory((directory) => {
    copyStarter(join(directory, "game"));
    const toadyFile = join(directory, "game", "enemies", "green-toady.ts");
    writeFileSync(
      toadyFile,
      readFileSync(toadyFile, "utf8").replace("*behave(self) {", "$& self.invulnerable = hero.level < 30;"),
    );
    const { status, stderr } = runCli(["solve", "game"], directory);
    expect(status).toBe(1);
    expect(stderr).toMatch(/rooms.world\.txt:\d+:\d+: the bot is stuck in room glade/);
    expect(["stuck.txt", "win.txt"].map((name) => existsSync(join(directory, "game", "build", name)))).toEqual([
      true,
      false,
    ]);
  }));
