import { expect, test } from "vitest";
import { loadGame } from "../../../src/adventure/build.ts";
import { recordRelease, verifyReleasedSaves } from "../../../src/adventure/release.ts";
import { createEditedProject } from "../../support/projects.ts";
import { createProject } from "../effects/support.ts";
import { BUY_KEY, describeShop, TWO_COINS } from "./support.ts";

const createShop = (description) => createProject(describeShop({ options: `saves: { name: "t" },`, ...description }));

/** The release sells the key, and a heart once, for all of its 30 coins. */
const RELEASE = {
  home: `${TWO_COINS}\nitem coin at 26,2 as third`,
  body: `if (yield* askYesNo("A heart?")) yield* buyItem("heart", { counter: coins, price: 10, flag: "fourth" }); ${BUY_KEY}`,
};

test("an update may add a coin, but not raise a price that a save can no longer afford", () => {
  const lock = recordRelease(loadGame(createShop(RELEASE))).text;
  const verifyUpdate = (changes) => () =>
    verifyReleasedSaves(
      loadGame(createEditedProject({ "toady.lock.json": lock }, createShop({ ...RELEASE, ...changes }))),
    );
  expect(verifyUpdate({ yard: "flag fifth\nitem coin at 4,2 as fifth" })).not.toThrow();
  expect(verifyUpdate({ body: BUY_KEY.replace("price: 20", "price: 30") })).toThrow(
    expect.objectContaining({ diagnostics: [expect.objectContaining({ code: "stranded-save" })] }),
  );
});
