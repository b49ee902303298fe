import { join } from "node:path";
import { loadGame } from "../../adventure/build.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import { anyEngine } from "../../service/engines.ts";
import { loadProject } from "../../toolchain/load-project.ts";
import { vcsEngine } from "../../vcs-engine/engine.ts";
import { renderAreaPng } from "../area-map.ts";
import { createNotAnAdventureDiagnostic } from "../diagnostics.ts";
import { openProjectDirectory } from "../project-files.ts";
import { writeFiles } from "../write-files.ts";

export function runMapCommand(root: string, flags: { readonly out?: string; readonly spawns?: boolean }): void {
  const files = openProjectDirectory(root);
  if (vcsEngine.isGame(loadProject(files, anyEngine).game))
    throw new CompileError([createNotAnAdventureDiagnostic("map")]);
  const { tables } = loadGame(files);
  const outputDirectory = flags.out ?? join(root, "build", "map");
  const images = Object.fromEntries(
    tables.world.areas.map(({ name }, areaIndex) => [
      join(outputDirectory, `${name}.png`),
      renderAreaPng(tables, areaIndex, !!flags.spawns),
    ]),
  );
  writeFiles(images);
  for (const path of Object.keys(images)) console.log(`Wrote ${path}`);
}
