import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import * as diagnostics from "../diagnostics.ts";
import { getPackagePath } from "../installation.ts";
import { writeFiles } from "../write-files.ts";
import { personaliseTemplate } from "./template-identity.ts";

/** Files that the target directory may already have. An existing one is kept, and is not a conflict. */
const SCAFFOLD_FILES = ["package.json", "tsconfig.json", "README.md", ".gitignore", ".npmrc"];

/** npm omits `.gitignore` from a package, so a template's is generated. */
const GITIGNORE = "node_modules/\nbuild/\n";

const toPosixPath = (path: string): string => path.split(sep).join("/");

/**
 * Returns the toady2600 dependency of a new game in `directory`: the specifier that this package was installed from, or
 * else the path of this package.
 */
function getDependencySpecifier(directory: string): string {
  const createFileSpecifier = (path: string): string => `file:${toPosixPath(relative(directory, path))}`;
  const parentManifestPath = getPackagePath("..", "..", "package.json");
  if (basename(getPackagePath("..")) !== "node_modules" || !existsSync(parentManifestPath))
    return createFileSpecifier(getPackagePath());
  const { dependencies, devDependencies } = JSON.parse(readFileSync(parentManifestPath, "utf8"));
  const specifier: string | undefined = dependencies?.toady2600 ?? devDependencies?.toady2600;
  if (!specifier) return createFileSpecifier(getPackagePath());
  return specifier.startsWith("file:")
    ? createFileSpecifier(resolve(dirname(parentManifestPath), specifier.slice("file:".length)))
    : specifier;
}

/** Returns the `.npmrc` without which npm 12 rejects the dependency `specifier`, if it needs one. */
export function createNpmConfig(specifier: string): string | undefined {
  if (/^(git[+:@]|(github|gitlab|bitbucket|gist):|[\w.-]+\/[\w.-]+(#|$))|\.git(#|$)/.test(specifier))
    return "allow-git=root\n";
  return /^https?:/.test(specifier) ? "allow-remote=root\n" : undefined;
}

function readTemplateFiles(directory: string, template: string): Map<string, string | Uint8Array> {
  const templateDirectory = getPackagePath("templates", template);
  const files = new Map<string, string | Uint8Array>([[".gitignore", GITIGNORE]]);
  for (const name of readdirSync(templateDirectory, { recursive: true, encoding: "utf8" }).map(toPosixPath).sort()) {
    const path = join(templateDirectory, name);
    if (!/^(build|node_modules)\//.test(name) && lstatSync(path).isFile()) files.set(name, readFileSync(path));
  }
  personaliseTemplate(files, basename(resolve(directory)));
  const manifest = JSON.parse(String(files.get("package.json")));
  const specifier = getDependencySpecifier(resolve(directory));
  const npmConfig = createNpmConfig(specifier);
  if (npmConfig) files.set(".npmrc", npmConfig);
  manifest.devDependencies = { toady2600: specifier, ...manifest.devDependencies };
  return files.set("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Returns true if `path` exists, even as a dangling link. If `lstat` fails, the later write reports the error. */
function isExistingPath(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

export function runInitCommand(directory: string, template = "starter"): void {
  const files = readTemplateFiles(directory, template);
  const existingNames = [...files.keys()].filter((name) => isExistingPath(join(directory, name)));
  const conflictingNames = existingNames.filter((name) => !SCAFFOLD_FILES.includes(name));
  if (conflictingNames.length > 0)
    throw new CompileError([diagnostics.createWouldOverwriteDiagnostic(directory, conflictingNames)]);

  const newFiles = [...files].filter(([name]) => !existingNames.includes(name));
  writeFiles(Object.fromEntries(newFiles.map(([name, content]) => [join(directory, name), content])));

  console.log(`Wrote the ${template} game (${newFiles.length} files) to ${directory}`);
  if (existingNames.length > 0) console.log(`Kept the existing ${existingNames.join(", ")}`);
  if (existingNames.includes("package.json"))
    console.log("The game's tests and type check require: npm install -D vitest typescript");
  const shellArgument = /^[\p{L}\p{N}_./\\:-]+$/u.test(directory) ? directory : `"${directory}"`;
  console.log(`\nPlay it:  npx toady2600 play ${shellArgument}\nEdit it:  npx toady2600 studio ${shellArgument}`);
}
