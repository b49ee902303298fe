import { existsSync, globSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { posix, sep } from "node:path";
import { parse } from "@babel/parser";
import { traverseFast } from "@babel/types";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";

/** Each layer of `src` may import only itself and the layers before it. */
const LAYERS = [
  "diagnostics",
  "lang",
  "m6502",
  "compiler",
  "linker",
  "vcs",
  "assets",
  "sound",
  "toolchain",
  "emulator",
  "vcs-engine",
  "adventure/world",
  "adventure/display",
  "adventure/schema",
  "adventure/runtime",
  "adventure/tables",
  "adventure/features",
  "adventure",
  "adventure/debug",
  "adventure/bot",
  "index.ts",
  "service",
  "cli",
  "web",
];

/** Effect derivation analyses the features, and a feature contributes effects, so the two form one layer. */
const SHARED_LAYERS = { "adventure/effects": "adventure/features" };

/** The globals that only one layer may use. */
const RESTRICTED_GLOBALS = {
  cli: ["process", "Buffer", "__dirname"],
  web: "window document navigator location localStorage requestAnimationFrame AudioContext ImageData".split(" "),
};

/** The recursive descent over the syntax tree is mutually recursive. */
const RECURSIVE_DIRECTORY = "src/compiler/lower/";

function getLayer(path) {
  const parts = path.split("/").slice(1);
  const directory = parts[0] === "adventure" && parts.length > 2 ? `adventure/${parts[1]}` : parts[0];
  const layer = SHARED_LAYERS[directory] ?? directory;
  return LAYERS.includes(layer) ? layer : undefined;
}

/** Returns the import specifiers, type imports included, and the string literals that are paths of source files. */
function listReferences(path, text) {
  const specifiers = [];
  const pathStrings = [];
  const plugins = path.endsWith("x") ? ["typescript", "jsx"] : ["typescript"];
  traverseFast(parse(text, { sourceType: "module", plugins }), (node) => {
    if (node.source?.type === "StringLiteral") specifiers.push(node.source.value);
    const literal = node.type === "TemplateElement" ? node.value.raw : node.type === "StringLiteral" ? node.value : "";
    const sourcePath = literal.replace(/^(src\/)?/, "src/");
    if (/^src\/\w[\w/-]*\/[\w.-]*$/.test(sourcePath) && existsSync(sourcePath)) pathStrings.push(sourcePath);
  });
  return { specifiers, pathStrings };
}

/** esbuild's `define` replaces a name only where it is a global. */
function usesGlobal(path, text, names) {
  if (!names.some((name) => text.includes(name))) return false;
  const define = Object.fromEntries(names.map((name) => [name, "FORBIDDEN_GLOBAL"]));
  return transformSync(text, { loader: path.endsWith("x") ? "tsx" : "ts", define }).code.includes("FORBIDDEN_GLOBAL");
}

const resolveRelative = (path, specifier) => posix.join(posix.dirname(path), specifier);

function listGameViolations(path, text) {
  const gameDirectory = `${path.split("/").slice(0, 2).join("/")}/`;
  const isAllowed = (specifier) =>
    specifier.startsWith(".")
      ? resolveRelative(path, specifier).startsWith(gameDirectory)
      : ["toady2600", "toady2600/vcs"].includes(specifier) || path.endsWith(".test.ts");
  return listReferences(path, text).specifiers.filter((specifier) => !isAllowed(specifier));
}

function listSourceViolations(path, text) {
  const layer = getLayer(path);
  if (!layer) return ["a directory that is not in LAYERS"];
  const isBelow = (target) => {
    const targetLayer = target.startsWith("src/") && getLayer(target);
    if (!targetLayer || (layer === "web" && targetLayer === "cli")) return false;
    return LAYERS.indexOf(targetLayer) <= LAYERS.indexOf(layer);
  };
  const isAllowed = (specifier) => {
    if (specifier.startsWith(".")) return isBelow(resolveRelative(path, specifier));
    if (specifier.startsWith("node:") || builtinModules.includes(specifier)) return layer === "cli";
    return !specifier.startsWith("toady2600");
  };
  const { specifiers, pathStrings } = listReferences(path, text);
  return [
    ...specifiers.filter((specifier) => !isAllowed(specifier)),
    ...pathStrings.filter((target) => !isBelow(target)),
    ...Object.entries(RESTRICTED_GLOBALS).flatMap(([owner, names]) =>
      owner !== layer && usesGlobal(path, text, names) ? `a global of src/${owner}` : [],
    ),
  ];
}

const listViolations = (path, text) =>
  (path.startsWith("src/") ? listSourceViolations : listGameViolations)(path, text).map((use) => `${path} uses ${use}`);

/** Returns one cycle for each back edge of a depth-first search. Edges inside `RECURSIVE_DIRECTORY` may form cycles. */
function findCycles(sources) {
  const getNode = (path) => (path.startsWith(RECURSIVE_DIRECTORY) ? RECURSIVE_DIRECTORY : path);
  const edges = [...sources].flatMap(([path, text]) =>
    listReferences(path, text)
      .specifiers.filter((specifier) => specifier.startsWith("."))
      .map((specifier) => ({ from: getNode(path), to: getNode(resolveRelative(path, specifier)) })),
  );
  const edgesByNode = Map.groupBy(
    edges.filter(({ from, to }) => from !== RECURSIVE_DIRECTORY || to !== from),
    ({ from }) => from,
  );
  const visited = new Set();
  const cycles = [];
  function visitNode(node, ancestors) {
    if (ancestors.includes(node)) cycles.push([...ancestors.slice(ancestors.indexOf(node)), node].join(" -> "));
    if (visited.has(node)) return;
    visited.add(node);
    for (const { to } of edgesByNode.get(node) ?? []) visitNode(to, [...ancestors, node]);
  }
  for (const node of edgesByNode.keys()) visitNode(node, []);
  return cycles;
}

function readSources(root) {
  const paths = globSync(`${root}/**/*.{ts,tsx}`, { exclude: ["**/node_modules"] });
  expect(paths).not.toEqual([]);
  return new Map(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(path, "utf8")]));
}

test.each(["src", "games", "templates"])("the imports of %s respect the layers", (root) => {
  expect([...readSources(root)].flatMap(([path, text]) => listViolations(path, text))).toEqual([]);
});

test("src has no import cycle outside the lowering's recursive descent", () => {
  expect(findCycles(readSources("src"))).toEqual([]);
});

test.each([
  ["src/compiler/select/a.ts", 'import type { A } from "../../vcs/a.ts";'],
  ["src/toolchain/a.ts", 'export * from "../adventure/a.ts";'],
  ["src/toolchain/a.ts", 'await import("../index.ts");'],
  ["src/toolchain/a.ts", 'loader.import("adventure/program.ts");'],
  ["src/lang/a.ts", 'type A = import("../m6502/a.ts").A;'],
  ["src/adventure/runtime/a.ts", 'import type { A } from "../tables/a.ts";'],
  ["src/adventure/runtime/a.ts", 'import "../features/index.ts";'],
  ["src/adventure/tables/a.ts", 'import "../features/signs/index.ts";'],
  ["src/service/a.ts", 'import "node:fs";'],
  ["src/web/a.ts", 'import "path";'],
  ["src/web/a.ts", 'import "../cli/a.ts";'],
  ["src/emulator/a.ts", "process.exit();"],
  ["src/cli/a.ts", "document.title;"],
  ["src/extra/a.ts", ""],
  ["src/adventure/extra/a.ts", ""],
  ["games/a/game.ts", 'import "../../src/adventure/a.ts";'],
  ["games/a/game.ts", 'import "toady2600/testing";'],
])("%s may not contain %s", (path, text) => expect(listViolations(path, text)).toHaveLength(1));

test("a local variable may have a restricted global's name", () =>
  expect(listViolations("src/toolchain/a.ts", "export const f = (window) => window.cycles;")).toEqual([]));

test.each([
  ["src/linker", 1],
  ["src/compiler/lower", 0],
])("two files of %s that import each other's types are %i forbidden cycles", (directory, cycleCount) => {
  const sources = new Map([
    [`${directory}/a.ts`, 'import type { B } from "./b.ts";'],
    [`${directory}/b.ts`, 'import type { A } from "./a.ts";'],
  ]);
  expect(findCycles(sources)).toHaveLength(cycleCount);
});
