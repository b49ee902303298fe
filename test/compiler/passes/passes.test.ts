import { describe, expect, test } from "vitest";
import { createEffectsLookup, listCalls, sortCallGraphPostorder } from "../../../src/compiler/analysis/calls.ts";
import { findLoops } from "../../../src/compiler/analysis/loops.ts";
import { RangeAnalysis } from "../../../src/compiler/analysis/ranges.ts";
import { COST_MODELS } from "../../../src/compiler/cost-model.ts";
import { listValues } from "../../../src/compiler/ir/graph.ts";
import { boundLocals } from "../../../src/compiler/passes/bound-locals.ts";
import { eliminateCommonSubexpressions } from "../../../src/compiler/passes/common-subexpressions.ts";
import { removeDeadCode } from "../../../src/compiler/passes/dead-code.ts";
import { inlineCalls } from "../../../src/compiler/passes/inline.ts";
import { legaliseOperations } from "../../../src/compiler/passes/legalise.ts";
import { hoistInvariants } from "../../../src/compiler/passes/loop-invariants.ts";
import { mergeBlocks } from "../../../src/compiler/passes/merge-blocks.ts";
import { removeUnusedParameters } from "../../../src/compiler/passes/parameters.ts";
import { duplicateReturns, mergeReturns } from "../../../src/compiler/passes/returns.ts";
import { reverseLoops } from "../../../src/compiler/passes/reverse-loops.ts";
import { scheduleOperations } from "../../../src/compiler/passes/schedule.ts";
import { splitScripts } from "../../../src/compiler/passes/scripts.ts";
import {
  convertSelectsToCarry,
  duplicateIndexedStores,
  foldIntoPredecessors,
  hoistCommonShifts,
} from "../../../src/compiler/passes/selects.ts";
import { simplifyFunc } from "../../../src/compiler/passes/simplify.ts";
import { forwardStores } from "../../../src/compiler/passes/store-forwarding.ts";
import { convertSwitchesToTables } from "../../../src/compiler/passes/switch-tables.ts";
import { createTableStore, tabulateChains } from "../../../src/compiler/passes/tabulate.ts";
import { tabulateSlice } from "../../../src/compiler/passes/tabulate-slices.ts";
import { threadJumps } from "../../../src/compiler/passes/thread-jumps.ts";
import { unrollLoop } from "../../../src/compiler/passes/unroll.ts";
import { lowerSnippet, prepareFunction, runPass } from "../../support/compiler/pass.ts";

const RAW = { prepared: false };
const listLoopOps = (func) => [...findLoops(func)[0].blocks].flatMap(({ code }) => code.map(({ op }) => op));
const threadAndPrepare = (func) => {
  threadJumps(func, COST_MODELS.balanced, new RangeAnalysis(func));
  prepareFunction(func);
};

describe("bound-locals", () => {
  const listOverflowChecks = (body, declarations) =>
    listValues(runPass((func) => boundLocals([func]), body, declarations, RAW).func).filter(
      ({ fault }) => fault?.kind === "overflow",
    );

  test("a sum is bounded by its loop's trip count, including through a call", () => {
    expect(listOverflowChecks("let sum = 0; for (let i = 0; i < 8; i++) sum += m.row[i]; m.word = sum;")).toEqual([]);
    expect(
      listOverflowChecks(
        "let sum = 0; for (let i = 0; i < 8; i++) sum = next(sum) & 63; m.word = sum;",
        "const next = (n) => n + 3;",
      ),
    ).toEqual([]);
  });

  test("an unbounded counter is limited to 16 bits with an overflow check", () => {
    const [check] = listOverflowChecks("let n = 0; while (m.a !== 0) { m.a--; n++; } m.b = n;");
    expect(check.bounds).toEqual({ lo: 0, hi: 65535 });
  });

  test("a result that JavaScript would round is rejected", () => {
    const program = lowerSnippet("m.a = m.word * m.word * m.word * m.word;");
    prepareFunction(program.entries[0]);
    expect(() => boundLocals(program.entries)).toThrow(
      expect.objectContaining({ diagnostics: [expect.objectContaining({ code: "number-too-large" })] }),
    );
  });
});

describe("simplify and algebra", () => {
  test("a check is removed only if a condition or a mask proves it", () => {
    expect(
      runPass(
        (func) => simplifyFunc(func),
        "const i = m.a; if (i < 8) m.row[i] = 1; m.row[i & 7] = 2;",
        "",
        RAW,
      ).countOperations("check"),
    ).toBe(0);
    expect(
      runPass((func) => simplifyFunc(func), "const i = m.a; if (i < 9) m.row[i] = 1;", "", RAW).countOperations(
        "check",
      ),
    ).toBe(1);
  });

  test("an infeasible branch is removed", () => {
    expect(runPass((func) => simplifyFunc(func), "if (m.small > 7) m.a = 1;", "", RAW).countOperations("store")).toBe(
      0,
    );
  });

  test("a distance test becomes one unsigned comparison only if the difference cannot wrap", () => {
    expect(runPass(() => {}, "m.c = Math.abs((m.a >> 1) - (m.b >> 1)) <= 5 ? 1 : 0;").countOperations("abs")).toBe(0);
    expect(runPass(() => {}, "m.c = Math.abs(m.a - m.b) <= 5 ? 1 : 0;").countOperations("abs")).toBe(1);
  });

  test("division by a power of two becomes a shift, and opposite shifts become a mask", () => {
    const { countOperations } = runPass(() => {}, "m.b = Math.floor(m.a / 8) * 8; m.c = m.a % 4;");
    expect(["floorDiv", "rem", "mul", "shr", "and"].map(countOperations)).toEqual([0, 0, 0, 0, 2]);
  });
});

test("dead-code keeps side effects and removes unused operations", () => {
  const { countOperations } = runPass(removeDeadCode, "const unused = m.a * m.b; m.small = m.c;", "", RAW);
  expect(["mul", "check", "store"].map(countOperations)).toEqual([0, 1, 1]);
});

test("merge-blocks merges straight-line code, and keeps the headers of nested loops separate", () => {
  expect(
    runPass(mergeBlocks, "if (m.a) {} m.b = 1; do m.c = 2; while (false);", "", RAW).countOperations("branch"),
  ).toBe(0);
  const nested = "let i = 0; do { do m.a >>= 1; while (m.a & 1); } while (++i < 3);";
  expect(findLoops(runPass(mergeBlocks, nested).func)).toHaveLength(2);
});

test("common-subexpressions reuses only a dominating operation", () => {
  expect(
    runPass(eliminateCommonSubexpressions, "const a = m.a; m.b = a * 3; if (m.c) m.c = a * 3;").countOperations("mul"),
  ).toBe(1);
  expect(
    runPass(eliminateCommonSubexpressions, "const a = m.a; if (m.c) m.c = a * 3; m.b = a * 3;").countOperations("mul"),
  ).toBe(2);
});

describe("store-forwarding", () => {
  const runStoreForwarding = (body, declarations) =>
    runPass((func) => forwardStores(func, createEffectsLookup()), body, declarations);

  test("a stored value is not reloaded, and a dead store is removed", () => {
    expect(["load", "store"].map(runStoreForwarding("m.a = 1; m.a = m.b; m.c = m.a;").countOperations)).toEqual([1, 2]);
  });

  test("a store that may alias the cell, or a call that writes it, forces a new load", () => {
    expect(runStoreForwarding("m.a = m.row[2]; m.row[m.small] = 0; m.b = m.row[2];").countOperations("load")).toBe(3);
    expect(
      runStoreForwarding("m.b = m.a; bump(); m.c = m.a;", "function bump() { m.a++; }").countOperations("load"),
    ).toBe(2);
  });
});

describe("thread-jumps", () => {
  test("a boolean that is used only as a condition is removed", () => {
    expect(
      runPass(threadAndPrepare, "const both = m.a > 3 && m.b > 3; if (both) m.c = 1;").countOperations("phi"),
    ).toBe(0);
  });

  test("a counted loop is rotated to test at its latch", () => {
    const [loop] = findLoops(runPass(threadAndPrepare, "for (let i = 0; i < 8; i++) m.row[i] = i;").func);
    expect(loop.latches.map(({ terminator }) => terminator.kind)).toEqual(["branch"]);
  });
});

describe("reverse-loops", () => {
  const getLoopStep = (body) => {
    const { func } = runPass((entry) => {
      threadAndPrepare(entry);
      reverseLoops(entry, COST_MODELS.balanced, createEffectsLookup());
    }, body);
    return findLoops(func)[0].latches[0].terminator.args[0].args.find(({ op }) => op === "add").args[1].value;
  };

  test.each([
    ["for (let i = 0; i < 8; i++) m.row[i] += m.a;", -1],
    ["let sum = 0; for (let i = 0; i < 8; i++) sum += m.row[i]; m.word = sum;", -1],
    ["for (let i = 0; i < 5; i++) m.a = m.a * 3 + 1;", -1],
    ["for (let i = 0; i < 7; i++) m.row[i] = m.row[i + 1];", 1],
    ["for (let i = 0; i < 8; i++) m.a = m.row[i];", 1],
    ["let sum = 0; for (let i = 0; i < 8; i++) { sum += m.row[i]; m.row[i] = sum; }", 1],
  ])("`%s` steps by %i", (body, expected) => expect(getLoopStep(body)).toBe(expected));
});

test("loop-invariants hoists only invariant operations", () => {
  const runHoisting = (func) => hoistInvariants(func, COST_MODELS.speed, createEffectsLookup());
  expect(listLoopOps(runPass(runHoisting, "for (let i = 0; i < 8; i++) m.row[i] = m.a * 5;").func)).not.toContain(
    "mul",
  );
  expect(listLoopOps(runPass(runHoisting, "for (let i = 0; i < 8; i++) m.a = m.a * 5;").func)).toContain("mul");
});

test("unroll increases code size only if the cost model favours speed", () => {
  const listLoopsAfterUnrolling = (costModel) =>
    findLoops(
      runPass(
        (func) => unrollLoop(func, costModel, 1000),
        "for (let i = 0; i < 6; i++) m.row[i] += m.row[i + 1] ^ m.a;",
      ).func,
    );
  expect([COST_MODELS.speed, COST_MODELS.size].map((costModel) => listLoopsAfterUnrolling(costModel).length)).toEqual([
    0, 1,
  ]);
});

test("inline expands a single call site, and duplicates a large callee only for speed", () => {
  const helper = "function mix(n) { m.a = (m.a ^ n) + m.b; m.b = (m.b ^ m.a) + m.c; m.c += m.row[n & 7]; }";
  const countCallsAfterInlining = (costModel, count) =>
    runPass(
      (func) =>
        inlineCalls(func, {
          costModel,
          callFrequencies: new Map(),
          callSiteCounts: new Map([[listCalls(func)[0].callee, count]]),
          maxFunctionBytes: 1000,
        }),
      "mix(m.c);".repeat(count),
      helper,
    ).countOperations("call");
  expect([
    countCallsAfterInlining(COST_MODELS.size, 1),
    countCallsAfterInlining(COST_MODELS.size, 3),
    countCallsAfterInlining(COST_MODELS.speed, 3),
  ]).toEqual([0, 3, 0]);
});

test("unused parameters and return values are removed", () => {
  const { func } = runPass(
    (entry) => removeUnusedParameters(sortCallGraphPostorder([entry])),
    "put(m.a, m.b);",
    "function put(unused, n) { m.c = n; return unused; }",
  );
  const [{ callee, args }] = listCalls(func);
  expect([callee.returnsValue, callee.params.length, args.length]).toEqual([false, 1, 1]);
});

test("returns are merged, and duplicated again", () => {
  const countReturnsAfter = (...passes) => {
    const { func } = runPass(
      (entry) => passes.map((pass) => pass(listCalls(entry)[0].callee)),
      "m.a = pick();",
      "function pick() { if (m.b) return 1; if (m.c) return 5; return 9; }",
    );
    return listCalls(func)[0].callee.blocks.filter(({ terminator }) => terminator.kind === "return").length;
  };
  expect([countReturnsAfter(mergeReturns), countReturnsAfter(mergeReturns, duplicateReturns)]).toEqual([1, 3]);
});

describe("selects", () => {
  test("an operation on a select of constants is folded into each path", () => {
    const { countOperations } = runPass(
      (func) => foldIntoPredecessors(func) && prepareFunction(func),
      "m.a = (m.b ? 1 : 3) * 4 + 0;",
    );
    expect(countOperations("mul")).toBe(0);
  });

  test("a shift common to both arms is hoisted", () => {
    expect(
      runPass(hoistCommonShifts, "const a = m.a; if (a & 1) m.b = a >> 1; else m.c = a >> 1;").countOperations("shr"),
    ).toBe(1);
  });

  test("a select of consecutive integers needs no branch", () => {
    expect(
      runPass(
        (func) => convertSelectsToCarry(func) && prepareFunction(func),
        "m.a = m.b >= m.c ? 5 : 4;",
      ).countOperations("branch"),
    ).toBe(0);
  });
});

test("switch-tables converts a switch only if its arms differ in constants alone", () => {
  const countSwitches = (defaultBody) =>
    runPass(
      (func, program) => convertSwitchesToTables(func, createTableStore(program.createUniqueName)),
      `switch (m.small) { case 0: m.a = 9; break; case 1: case 4: m.a = 3; break; default: ${defaultBody}; }`,
    ).countOperations("switch");
  expect([countSwitches("m.a = 1"), countSwitches("m.b = 1")]).toEqual([0, 1]);
});

test("tabulate converts an expensive function of a small value to a table", () => {
  const countRemainders = (body) =>
    runPass(
      (func, program) =>
        tabulateChains(func, COST_MODELS.balanced, createTableStore(program.createUniqueName), 1000) ??
        prepareFunction(func),
      body,
    ).countOperations("rem");
  expect([countRemainders("m.a = (m.small * 11) % 7;"), countRemainders("m.a = m.word % 7;")]).toEqual([0, 1]);
});

test("tabulate-slices replaces branches on one small value, and no others", () => {
  const isReplaced = (body, costModel = COST_MODELS.speed) => {
    const pass = (func, program) => tabulateSlice(func, costModel, createTableStore(program.createUniqueName), 1000);
    return runPass(pass, body).func.blocks.every(({ terminator }) => terminator.kind !== "branch");
  };
  const folded = "const x = m.a >> 2; m.b = x < 20 ? x : x < 40 ? 39 - x : 7;";
  expect([isReplaced(folded), isReplaced(folded, COST_MODELS.balanced)]).toEqual([true, false]);
  expect(isReplaced("m.b = m.a >> 2 < 20 ? m.c : 39;")).toBe(false);
  expect(isReplaced("const x = m.word; m.b = x >> 2 < 20 ? x >> 3 : 39;")).toBe(false);
  expect(isReplaced("const x = m.a; let y = 3; if (x >> 2 < 20) { y = x >> 3; m.c = 1; } m.b = y;")).toBe(false);
});

test("a store with a selected constant index is duplicated on each path, unless a load precedes it", () => {
  const countStores = (body) =>
    runPass((func) => duplicateIndexedStores(func, COST_MODELS.speed), body).countOperations("store");
  expect(countStores("const x = m.b; const i = m.a ? 1 : 4; m.row[i] = x;")).toBe(2);
  expect(countStores("const x = m.b; const i = m.a ? 1 : 4; const y = m.row[1]; m.row[i] = x; m.c = y;")).toBe(2);
});

test("legalise leaves only operations that have byte-level forms", () => {
  const { countOperations } = runPass(
    legaliseOperations,
    "m.a = Math.abs(m.signed) + Math.max(m.b - 1, 0) + Math.trunc(m.signed / 3) + (m.signed % 5); m.small = m.c;",
  );
  expect(["abs", "max", "truncDiv", "check"].map(countOperations)).toEqual([0, 0, 0, 0]);
});

test("schedule sinks an operation to the only path that uses it", () => {
  const { func } = runPass(
    (entry) => scheduleOperations(entry, createEffectsLookup()),
    "const sum = m.a + m.b; if (m.c) m.word = sum;",
  );
  expect(func.blocks[0].code.map(({ op }) => op)).not.toContain("add");
});

test("scripts spill only values that are live across a yield, to shared bytes", () => {
  const scripts = `const s = pool(2, { task: script });
    function* one() { const temporary = m.a * 2; m.b = temporary; for (let i = 3; i > 0; i--) { m.c = i; yield; } }
    function* two() { const first = m.a; yield; m.b = first; const second = m.b; yield; m.c = second; }`;
  const runSplitScripts = (func, program) => {
    splitScripts(program, new Set(sortCallGraphPostorder([func])));
    program.scripts.length = 0;
  };
  const { program } = runPass(
    runSplitScripts,
    "for (const e of s) if (e.task.next().done) e.task = m.a & 1 ? one() : two();",
    scripts,
  );
  expect(program.state.filter(({ name }) => name.startsWith("s_")).map(({ name }) => name)).toEqual([
    "s_task",
    "s_task_local0",
  ]);
});
