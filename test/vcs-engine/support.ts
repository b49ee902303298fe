/** Builds small games of `toady2600/vcs` from text. */
import { createFileHost } from "../../src/cli/project-files.ts";
import { Atari } from "../../src/emulator/atari.ts";
import { readCell, writeCell } from "../../src/emulator/machine.ts";
import { buildProject } from "../../src/toolchain/index.ts";
import { vcsEngine } from "../../src/vcs-engine/engine.ts";

/** The rows and colours of each sprite, from the top. */
export const SPRITES = {
  ship: { rows: [0x18, 0x3c, 0x7e, 0xdb, 0x81], colours: [0x0e, 0x48, 0x1a, 0x88, 0x56] },
  bug: { rows: [0xc1, 0x7e, 0x43, 0xf0], colours: [0xca, 0xc8, 0xc6, 0x36] },
};

const SPRITE_TEXT = Object.entries(SPRITES)
  .flatMap(([name, { rows, colours }]) => [
    `sprite ${name}`,
    ...rows.map(
      (row, index) =>
        `${row.toString(2).padStart(8, "0").replaceAll("0", ".").replaceAll("1", "#")} $${colours[index].toString(16).padStart(2, "0")}`,
    ),
  ])
  .join("\n");

/** `code` follows a first line that imports everything as `v`. */
export function buildSource(code, options = {}, otherFiles = {}) {
  const files = {
    "game.ts": `import * as v from "toady2600/vcs";\n${code}`,
    "sprites/sprites.txt": SPRITE_TEXT,
    ...otherFiles,
  };
  return buildProject(
    { ...createFileHost("."), readProjectFile: (path) => files[path], paths: Object.keys(files) },
    vcsEngine,
    options,
  );
}

/** Returns the first diagnostic of a build that must fail. */
export function getDiagnostic(...args) {
  try {
    buildSource(...args);
  } catch (error) {
    if (!error.diagnostics) throw error;
    const [{ code, cause, source }] = error.diagnostics;
    return { code, cause, file: source.file, line: source.line };
  }
  throw new Error("the build succeeded");
}

/** Returns a console after its start-up, with access to variables by their names in the listing. */
export function powerOn(build, options = {}) {
  const atari = new Atari(build.bin, { batchedClock: true, undrivenBits: true, tv: build.report.tv, ...options });
  const findVariable = (name) => build.linked.code.variables.find((variable) => variable.name === name);
  atari.runFrame();
  return {
    atari,
    read: (name, index = 0) => readCell(atari, findVariable(name), index),
    write: (name, value, index = 0) => writeCell(atari, findVariable(name), index, value),
  };
}
