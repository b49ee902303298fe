import { test } from "vitest";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

const STATE = "export const m = ram({ a: u8, b: u8, n: int(0, 7), out: i16, list: array(6, u8) });";

const BODIES = {
  "if and else": "if (m.a < 10) m.out = 1; else if (m.a < m.b) m.out = 2; else m.out = 3;",
  "numbers as conditions": "if (m.a & 4) m.out++; if (!m.n) m.out += 2; if (m.a - m.b) m.out += 4; if (m.out) m.b = 0;",
  "short circuits skip their side effects":
    "if ((m.a++ > 99 && m.b++ > 99) || m.list[0]-- === 0) m.out = 5; m.n > 3 && m.out++;",
  "only the selected arm of ?: runs": "m.out = m.a > m.b ? m.a++ : m.n ? --m.b : -1;",
  "branches that compute a function of one value":
    "const x = (m.a >> 1) - 60; m.out = x < 0 ? (x % 3 === 0 ? -x : x >> 1) : x > 40 ? [4, 9, 1][x % 3] : x * 3;",
  "a store to a conditional index": "const x = m.b; m.list[m.a < 80 ? 0 : m.a < 160 ? 5 : 2] = x; m.out = m.list[5];",
  "a dense switch with fall-through": `switch (m.n) {
    case 0: m.out = 1; case 1: m.out += 2; break; case 2: case 3: m.out = 9; break;
    default: m.out = -1; case 5: m.out--; break; case 6: return; } m.a++;`,
  "a sparse switch":
    "switch (m.a) { case 0: m.b = 1; break; case 127: m.b = 2; break; case 128: m.b = 3; break; case 255: m.b = 4; }",
  "a switch on a signed word":
    "switch (m.out) { case -32768: m.b = 1; break; case -1: m.b = 2; break; case 255: m.b = 3; break; case 256: m.b = 4; break; default: m.b = 5; }",
  "continue inside a switch":
    "for (let i = 0; i < 6; i++) { switch (m.list[i] & 3) { case 0: continue; case 1: break; default: m.a++; } m.b += i; }",
  "for, ascending": "for (let i = 0; i < 6; i++) m.list[i] += i;",
  "for, down to zero": "for (let i = 5; i >= 0; i--) m.list[i] = m.a++;",
  "for, with a stride": "for (let i = -20; i <= 300; i += 40) m.out += i;",
  "for, over all 256 bytes": "let sum = 0; for (let i = 0; i < 256; i++) sum += i & m.a; m.out = sum;",
  "for, with a trip count that may be 0": "for (let i = 0; i < m.n; i++) m.out += m.a;",
  "for, with two counters":
    "for (let i = 0, j = 5; i < j; i++, j--) { const kept = m.list[i]; m.list[i] = m.list[j]; m.list[j] = kept; }",
  "the counter after its loop": "let i = 0; for (; i < 6; i++) if (m.list[i] > m.a) break; m.out = i;",
  "for...of over RAM": "let sum = 0; for (const item of m.list) sum += item; m.out = sum;",
  "for...of observes stores to later elements": "for (const item of m.list) { m.list[5] = item + 1; m.a = item; }",
  "for...of over a literal": "for (const step of [3, -200, 1000]) { if (m.a === 0) break; m.out += step; }",
  while: "let left = m.n; while (left > 0) { m.a += left; left--; }",
  "while, decrementing in the condition": "let left = m.n; while (left--) m.a += 3; m.out = left;",
  "while, shifting bits out": "let bits = m.a; m.b = 0; while (bits !== 0) { m.b += bits & 1; bits >>= 1; }",
  "do runs at least once": "let i = 0; do { m.b += i; if (m.a & 1) continue; m.out++; } while (++i < m.n);",
  "labelled loops": `rows: for (let i = 0; i < 6; i++) { for (let j = 0; j < i; j++) {
    if (m.list[j] > 200) continue rows; if (m.list[i] < 20) break rows; m.out++; } m.a++; }`,
  "a labelled block": "found: { if (m.a > 100) break found; m.b++; if (m.n) break found; m.out = 0; } m.a = 1;",
  "early return from a loop": "for (let i = 0; i < 6; i++) { if (m.list[i] < 60) return; m.out = i; } m.a = 0;",
  "locals that rotate in each iteration":
    "let p = m.a, q = m.b, r = 7; for (let i = 0; i < m.n; i++) { const kept = p; p = q; q = r; r = kept; } m.a = p; m.b = q; m.out = r;",
  "a local set on both paths": "let v: number; if (m.n > 2) v = -m.a; else v = m.b * 2; m.out = v;",
  "inner declarations shadow outer ones": "const v = m.a; { const v = m.b; m.out = v; } m.b = v;",
  "a boolean local": "let seen = false; for (const item of m.list) seen = seen || item > 230; m.a = seen ? 1 : 2;",
  "++ and -- as values, before wrapping": "m.out = m.a++ + ++m.b - m.list[1]-- - --m.list[2];",
  "assignments as values, before wrapping": "m.out = (m.a += 200) + (m.b = m.a * 2);",
  "operands are read left to right": "m.out = m.a - (m.a = m.b) + m.a; m.b += m.b++;",
  "an index is evaluated once, before the value": "let i = m.n & 3; m.list[i++] += 5; m.list[i] = i++; m.out = i;",
  "every compound assignment": `let v = m.a; v += m.b; v -= 3; v *= 5; v %= 1000; v <<= 2; v >>= 1; v &= 0x7fe; v >>>= 1; v |= m.n; v ^= m.b; m.out = v;
    m.a *= 3; m.b %= 7; m.list[0] <<= 2; m.list[1] >>= m.n; m.list[2] >>>= 1; m.list[3] &= v; m.list[4] |= v; m.list[5] ^= v;`,
  "logical assignment": "m.a ||= 9; m.b &&= m.a;",
  "a body too long for a branch": `for (let i = 0; i < m.n; i++) { if (m.a & 1) { ${"m.out += m.list[m.b & 3] - i; m.b += m.out >> 3;".repeat(8)} } m.a >>= 1; }`,
};

test.each(Object.entries(BODIES))("%s", (_, body) =>
  expectProgramSameAsNode(`${STATE}\nexport function run() { ${body} }`),
);
