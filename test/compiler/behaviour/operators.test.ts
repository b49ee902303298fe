import { describe, test } from "vitest";
import { i8, i16, int, u8, u16 } from "../../../src/lang/index.ts";
import { expectSameAsNode } from "../../support/compiler/expect.ts";

const createInfixFormatter = (operator) => (a, b) => `${a} ${operator} ${b}`;
const OPERATORS = [
  ..."+ - * % & | ^ < <= > >= === !== && ||".split(" ").map(createInfixFormatter),
  (a, b) => `Math.floor(${a} / ${b})`,
  (a, b) => `Math.trunc(${a} / ${b})`,
  (a, b) => `Math.min(${a}, ${b})`,
  (a, b) => `Math.max(${a}, ${b})`,
];
const SHIFTS = ["<<", ">>", ">>>"];

describe.each(OPERATORS.map((formatExpression) => [formatExpression("a", "b"), formatExpression]))(
  "%s",
  (_, formatExpression) => {
    test("on every pair of bytes", () =>
      expectSameAsNode({ a: u8, b: u8 }, formatExpression("a", "b"), { everyInput: true }));

    test("on signed and 16-bit operands, in both orders", () => {
      for (const [a, b] of [
        [u8, i8],
        [i8, i8],
        [u16, i8],
        [i16, int(-300, 300)],
        [int(0, 159), u8],
      ]) {
        expectSameAsNode({ a, b }, [formatExpression("a", "b"), formatExpression("b", "a")]);
      }
    });

    test("with a constant on either side", () => {
      const formatBothOrders = (constants) =>
        constants.flatMap((constant) => [
          formatExpression("a", `(${constant})`),
          formatExpression(`(${constant})`, "a"),
        ]);
      expectSameAsNode({ a: u8 }, formatBothOrders([1, 3, 128, 255, -1]));
      expectSameAsNode({ a: i8 }, formatBothOrders([2, 7, -128]));
      expectSameAsNode({ a: u16 }, formatBothOrders([10, 256]));
      expectSameAsNode({ a: i16 }, formatBothOrders([4, -1000]));
    });
  },
);

describe.each(SHIFTS)("a %s b", (operator) => {
  test("on every byte and count", () =>
    expectSameAsNode({ a: u8, b: int(0, 15) }, `a ${operator} b`, { everyInput: true }));

  test.each(Object.entries({ u8, i8, u16, i16 }))("on %s", (_, a) => {
    expectSameAsNode({ a, b: int(0, 15) }, `a ${operator} b`);
    expectSameAsNode(
      { a },
      [0, 1, 3, 4, 6, 7, 8, 9, 15].map((count) => `a ${operator} ${count}`),
    );
  });

  test("takes its count modulo 32", () =>
    expectSameAsNode({ a: u8, b: u8 }, [`(a ${operator} b) & 255`, `a ${operator} 33`]));
});

test.each(Object.entries({ u8, i8, u16, i16 }))("unary operators on %s", (_, a) =>
  expectSameAsNode({ a }, [
    "-a",
    "+a",
    "~a",
    "!a",
    "!!a",
    "Math.abs(a)",
    "Math.sign(a)",
    "a ? 7 : 9",
    "a + a",
    "a - a",
    "a < 0",
    "a > 0",
  ]),
);

test("a difference keeps its sign", () => expectSameAsNode({ a: u8, b: u8 }, "a - b < -3", { everyInput: true }));
test("an absolute difference does not wrap around", () =>
  expectSameAsNode({ a: u8, b: u8 }, "Math.abs(a - b) <= 5", { everyInput: true }));
test("an absolute difference of screen positions", () =>
  expectSameAsNode({ a: int(0, 159), b: int(0, 159) }, "Math.abs(a - b) <= 5", { everyInput: true }));
test("a sum keeps its ninth bit", () =>
  expectSameAsNode({ a: u8, b: u8, c: u8 }, [
    "(a + b) >> 1",
    "a + b > c",
    "a + b + c",
    "a + b === c + 256",
    "a + 8 < b - c",
  ]));
test("a product of two words keeps its low 16 bits", () => expectSameAsNode({ a: u16, b: u16 }, "(a * b) & 0xffff"));
test("shifts carry bits between bytes", () =>
  expectSameAsNode({ a: u8, b: u8 }, [
    "((a & 7) << 2) | (b >> 6)",
    "(a << 8) | b",
    "((a << 8) | b) >> 3",
    "(a << 4) | (a >> 4)",
    "(a << 24) >> 24",
  ]));
test("min and max take any number of operands", () =>
  expectSameAsNode({ a: u8, b: i8, c: u8 }, ["Math.min(a, b, c)", "Math.max(a, b, 9, c)"]));
test("conditions are values", () =>
  expectSameAsNode({ a: u8, b: i8 }, [
    "(a > 9) === (b > 9)",
    "a > 9 && !(b < 0)",
    "a < 3 || b === -1 || a === b",
    "a > 9 ? b > 0 : b < 0",
  ]));
