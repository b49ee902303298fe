/** Builds `dist`: the command line, the libraries, their declarations and the web pages. */
import { execFile } from "node:child_process";
import { globSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { promisify } from "node:util";
import { type BuildOptions, build, type Metafile } from "esbuild";
import { normaliseSourceText } from "../src/compiler/load/parse.ts";
import { createParseCache } from "../src/compiler/load/parse-cache.ts";
import { getLibraryFileName } from "../src/diagnostics/source-location.ts";

const LIBRARY_ENTRIES = { index: "src/index.ts", vcs: "src/vcs-engine/index.ts", testing: "src/cli/testing.ts" };
const COMMAND_ENTRIES = { cli: "src/cli/launch.ts", worker: "src/cli/studio/worker.ts" };

/** The roots of the modules that the compiler loads in a build. */
const ENGINE_ENTRIES = ["src/index.ts", "src/vcs-engine/index.ts", ...globSync("src/*/program.ts")];

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

function writeOutput(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

function readLicenceNotice(directory: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  const licenceFile = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
  const text = readFileSync(join(directory, licenceFile ?? "README.md"), "utf8");
  const licence = licenceFile ? text : (text.split(/^#*\s*licen[cs]e.*$/im)[1] ?? "");
  return `${name} ${version} (${license})\n\n${licence.trim()}\n`;
}

/** Returns the licences of the packages that a bundle includes. */
function collectLicenceNotices({ inputs }: Metafile): string {
  const directories = Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(directories)].sort().map(readLicenceNotice).join("\n----\n\n");
}

async function createBundle(options: BuildOptions): Promise<{ files: Map<string, string>; notices: string }> {
  const { outputFiles, metafile } = await build({
    bundle: true,
    format: "esm",
    outdir: "dist",
    legalComments: "none",
    ...options,
    write: false,
    metafile: true,
  });
  return {
    files: new Map(outputFiles.map(({ path, text }) => [path, text])),
    notices: collectLicenceNotices(metafile),
  };
}

/** Entry points that are bundled together share their modules, so the libraries share one engine. Returns the notices. */
async function buildForNode(entryPoints: Record<string, string>): Promise<string> {
  const { files, notices } = await createBundle({
    entryPoints,
    splitting: true,
    platform: "node",
    target: "node26",
    external: [...Object.keys(dependencies), "crypto"],
  });
  for (const [path, text] of files) writeOutput(path, text);
  return notices;
}

/** Writes a page with its style, script and licences inlined. */
async function buildPage(name: string, script: string): Promise<void> {
  const directory = `src/web/${name}`;
  const entryPoints = [`${directory}/${script}`, `${directory}/page.css`];
  const { files, notices } = await createBundle({ entryPoints, minify: true, target: "es2024" });
  const page = readFileSync(`${directory}/page.html`, "utf8")
    .replace("<!--style-->", () => `<style>${files.get(resolve("dist/page.css"))}</style>`)
    .replace("<!--script-->", () => `<script type="module">${files.get(resolve("dist/page.js"))}</script>`);
  writeOutput(`dist/web/${name}.html`, `${page}<!--\n${notices.replaceAll("-->", "->")}-->\n`);
}

async function writeParseCache(): Promise<void> {
  const { metafile } = await build({
    entryPoints: ENGINE_ENTRIES,
    bundle: true,
    packages: "external",
    outdir: "dist",
    write: false,
    metafile: true,
  });
  for (const file of Object.keys(metafile.inputs)) {
    const path = posix.relative("src", file);
    const text = normaliseSourceText(readFileSync(file, "utf8"));
    writeOutput(`dist/prepared/${path}.json`, createParseCache(getLibraryFileName(path), text));
  }
}

rmSync("dist", { recursive: true, force: true });
const [notices] = await Promise.all([
  buildForNode(COMMAND_ENTRIES),
  buildForNode(LIBRARY_ENTRIES),
  buildPage("player", "page.ts"),
  buildPage("studio", "page.tsx"),
  promisify(execFile)(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.declarations.json"]),
]);
writeOutput("dist/NOTICES.txt", notices);
await writeParseCache();
