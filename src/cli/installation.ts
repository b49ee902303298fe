/** The location and manifest of the running package, whether it runs from `src` or from `dist`. */
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

interface Manifest {
  readonly version: string;
  readonly description: string;
}

const manifestPath: string = createRequire(import.meta.url).resolve("toady2600/package.json");

export const packageManifest: Manifest = JSON.parse(readFileSync(manifestPath, "utf8"));

export const getPackagePath = (...segments: string[]): string => join(dirname(manifestPath), ...segments);

/** Returns the names of the directories in templates/. */
export const listTemplates = (): string[] =>
  readdirSync(getPackagePath("templates"))
    .filter((name) => !name.startsWith("."))
    .sort();
