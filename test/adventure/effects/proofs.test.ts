import { describe, expect, test } from "vitest";
import { defineTestEnemy, defineTestScript, getVerdict } from "./support.ts";

const GATED_GOAL = "door at 20,5-21,5 until open\ngoal at 26,2";

describe("room scripts", () => {
  test.each([
    ['while (!heroAt(6, 2)) yield; while (!heroAt(12, 8)) yield; yield* wait(300); setFlag("open");', "", /^proved/],
    ['while (!has("boots")) yield; setFlag("open");', "needs boots", /^proved/],
    ['if (has("boots")) setFlag("open");', "", /^proved/],
    ['if (has("boots")) playSound("door"); setFlag("open");', "sets open", /^proved/],
    ['while (!has("bow")) yield; setFlag("open");', "", /^unreachable .*requires bow/],
    ['while (!heroAt(26, 8)) yield; setFlag("open");', "", /^unreachable/],
    ["while (!heroAt(6, 2)) yield;", "", /^unreachable/],
    ["while (!heroAt(6, 2)) yield;", "sets open", /^never-set/],
    ['while (!heroAt(6, 0)) yield; setFlag("open");', "sets open", /^never-set/],
    ['for (let i = 0; i < 5; i++) { if (i === 7) setFlag("open"); yield; }', "sets open", /^never-set/],
    ['while (!has("boots")) yield; setFlag("open");', "needs bow", /^incomplete-clause .* needs `boots`/],
    ['throwSwitch(); setFlag("open");', "sets switch", /^incomplete-clause .* sets `open`/],
    ['setFlag("first"); setFlag("open");', "", /^owned-flag game.ts:3/],
    ['\nwhile (hero.level < 2) yield;\nsetFlag("open");', "", /^assumed game.ts:4: .* set `open`$/],
    ['if (!has("boots")) setFlag("open");', "", /^assumed/],
    ['if (heroAt(12, 8)) setFlag("open");', "", /^assumed/],
    ['setFlag("open"); while (true) { if (hero.level > 1) say("hint"); yield; }', "", /^assumed .* stops repeating/],
    ['setFlag("open"); while (true) { if (heroAt(6, 2)) say("hint"); yield; }', "", /^endless-message/],
    ['while (true) { if (heroAt(6, 2) && !hasFlag("open")) { say("hint"); setFlag("open"); } yield; }', "", /^proved/],
    ['setFlag("open"); hero.health = 0;', "", /^assumed .* get past/],
  ])("%s %s", (body, clauses, expected) => {
    const options = `items: { boots, bow }, texts: { hint: "Hi" }, ${defineTestScript(body)}`;
    const yard = `script riddle ${clauses}\n${GATED_GOAL}`;
    expect(getVerdict({ options, home: "item boots at 8,2 as first", yard })).toMatch(expected);
  });

  test("a script that waits for `isCleared` needs the enemies' weapon", () => {
    const script = defineTestScript('while (!isCleared()) yield; setFlag("open");');
    const options = `items: { sword }, ${defineTestEnemy("")} ${script}`;
    const yard = `script riddle\nenemies foe\n${GATED_GOAL}`;
    expect(getVerdict({ options, yard })).toMatch(/^unreachable .*requires sword/);
    expect(getVerdict({ options, yard, home: "item sword at 8,2 as first" })).not.toMatch(/^unreachable/);
  });

  test.each(["let count = 0;", "const memory = ram({ count: u8 });"])(
    "the author's state is unknown: %s",
    (declarations) => {
      const count = declarations.startsWith("let") ? "count" : "memory.count";
      const options = defineTestScript(`if (${count} === 0) setFlag("open"); ${count} = 1;`);
      expect(getVerdict({ declarations, options, yard: `script riddle\n${GATED_GOAL}` })).toMatch(/^assumed/);
    },
  );

  test("a script with too many paths is rejected", () => {
    const tests = Array.from({ length: 24 }, (_, column) => `if (heroAt(${column}, 2)) playSound("door");`);
    expect(getVerdict({ options: defineTestScript(tests.join("")), home: "script riddle" })).toMatch(
      /^script-too-complex/,
    );
  });
});

describe("enemies that must be defeated", () => {
  test.each([
    ["while (true) { self.invulnerable = !self.invulnerable; yield* wait(90); }", "", /^proved/],
    ["self.x = 40; self.y = 16;", "", /^proved/],
    ['while (true) { self.invulnerable = !has("bow"); yield; }', "", /^proved/],
    ['while (true) { self.invulnerable = !has("bombs"); yield; }', "", /^unreachable .*requires bombs/],
    ["self.invulnerable = true;", "", /^undefeatable-enemy game.ts:3: .* invulnerable/],
    ["self.x = 0; self.y = 80;", "", /^undefeatable-enemy .* in a wall/],
    ["self.y = 0;", "", /^undefeatable-enemy .* in a wall/],
    ["self.x = 104; self.y = 16;", "", /^undefeatable-enemy .* cut off/],
    ["", 'needs: "boots",', /^undefeatable-enemy .* needs the boots/],
    ["", 'needs: "bow",', /^proved/],
    ["", 'needs: "bow", health: 30,', /^assumed .* 20 uses/],
    ["yield* wait(9); self.invulnerable = true;", "", /^assumed/],
    ["while (true) { self.x = hero.x; yield; }", "", /^proved/],
    ["while (true) { self.health = 9; yield; }", "", /^assumed/],
    ["self.invulnerable = true; yield* wait(99); self.health = 0;", "", /^assumed/],
    ["while (true) { for (const other of enemies) other.invulnerable = true; yield; }", "", /^assumed/],
    ["while (true) { summon(self); yield; }", 'summons: "foe",', /^assumed .* summoned/],
  ])("%s %s", (body, enemyOptions, expected) => {
    const options = `items: { boots, bow, bombs }, startsWith: ["boots", "bow"], ${defineTestEnemy(body, enemyOptions)}`;
    const yard = "enemies foe\ndoor at 20,5-21,5 until cleared\ngoal at 26,2";
    expect(getVerdict({ options, yard })).toMatch(expected);
  });

  test.each([
    ['setFlag("open");', "", /^proved/],
    ['yield* wait(60); setFlag("open");', "as second", /^assumed .* before it is defeated/],
    ['while (!isCleared()) yield; setFlag("open");', "", /^unreachable/],
    ['while (self.health > 0) yield; setFlag("open");', "", /^unreachable/],
  ])("an enemy's flag: %s %s", (body, clause, expected) => {
    expect(getVerdict({ options: defineTestEnemy(body), yard: `enemies foe ${clause}\n${GATED_GOAL}` })).toMatch(
      expected,
    );
  });
});

describe("items", () => {
  const [LOCK, CRACK] = ["locked", "cracked"].map((gate) => `${gate} at 20,5-21,5 as open\ngoal at 26,2`);
  test.each([
    ["items: { silver: key }", "item silver at 8,2 as first", LOCK, /^proved/],
    ['items: { key }, startsWith: ["key"]', "", LOCK, /^proved/],
    ["items: { key: { ...key, opensLocks: false } }", "item key at 8,2 as first", LOCK, /^unreachable/],
    ['items: { tnt: bombs }, startsWith: ["tnt"]', "", CRACK, /^proved/],
    ['items: { bombs: bow }, startsWith: ["bombs"]', "", CRACK, /^unreachable .* opens cracked walls/],
    ['items: { bombs, bow }, pause: false, startsWith: ["bow", "bombs"]', "", CRACK, /^proved/],
    ['items: { bombs, bow }, pause: false, startsWith: ["bombs", "bow"]', "", CRACK, /^unselectable-item/],
    ['items: { bombs, bow }, pause: false, startsWith: ["bombs"]', "item bow at 8,2 as first", CRACK, /^unselectable/],
    [
      'items: { flute: { sprite: "bow", *use() { if (heroAt(6, 2)) setFlag("open"); } } }',
      "item flute at 8,2 as first",
      GATED_GOAL,
      /^proved/,
    ],
    [
      'items: { gem: { sprite: "bow", take() { setFlag("open"); } } }',
      "item gem at 8,2 as first",
      GATED_GOAL,
      /^proved/,
    ],
    [
      'items: { gem: { sprite: "bow", take() { if (random() < 9) setFlag("open"); } } }',
      "",
      GATED_GOAL,
      /^pickup-effect/,
    ],
    [
      'items: { gem: { sprite: "bow", *use() { while (true) yield; } } }, startsWith: ["gem"]',
      "",
      undefined,
      /never ends/,
    ],
    [
      'items: { gem: { sprite: "bow", *use() { aim(60); arm(1, 16); yield; } } }, startsWith: ["gem"]',
      "",
      CRACK,
      /^assumed/,
    ],
    ["items: { torch: lantern }", "dark", undefined, /^proved/],
  ])("%s", (options, home, yard, expected) => {
    expect(getVerdict({ options, home, yard })).toMatch(expected);
  });
});

test.each([
  ["self.kind = 1;", /^internal-field game.ts:3: `enemy.kind` is internal/],
  ["if (self.kind) yield;", /^internal-field/],
  ["enemies[1].brain = wait(3);", /^internal-field game.ts:3: `enemy.brain`/],
  ["hero.action = wait(3);", /^internal-field .* `hero.action`/],
  ["hero.action.next();", /^internal-field/],
  ["self.stun = 9;", /^internal-field .* read-only/],
  ["hero.keys = 0;", /^internal-field .* `hero.keys` is read-only/],
  ["const target = hero; target.x = 0;", /^internal-field .* `hero.x`/],
  ["step(hero, 1);", /^scenario-write .* `hero.[xy]`/],
  ["while (true) { hurtHero(9, 0); yield; }", /^assumed .* get past/],
  ["hero.maxHealth = 0;", /^assumed .* get past/],
  ["hero.health = hero.maxHealth; hurtHero(1, 0);", /^proved/],
  ["step(self, 5);", /^speed-range game.ts:3: the speed is 5/],
  ["move(self, 0, random() & 7);", /^speed-range .* can be 0 to 7/],
  ["fly(-1);", /^speed-range/],
  ["for (let speed = 0; speed <= 4; speed++) { step(self, speed); yield; }", /^proved/],
  ["step(self, Math.min(hero.level, 4)); if (isEnemy(enemies[1]) && self.stun === 0) hero.attack = 1;", /^proved/],
])("access to the engine: %s", (body, expected) => {
  expect(getVerdict({ options: defineTestEnemy(body), home: "enemies foe" })).toMatch(expected);
});
