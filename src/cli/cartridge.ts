import type { Cartridge } from "../adventure/build.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { buildGame, type GameBuild, isAdventure } from "../service/engines.ts";
import type { BuildOptions } from "../toolchain/index.ts";
import type { SchemeOption } from "../vcs/cartridge-schemes.ts";
import type { Tv } from "../vcs/tv.ts";
import type { CodeFlags } from "./commands/compile.ts";
import { createNotAnAdventureDiagnostic } from "./diagnostics.ts";
import { formatTerminalDiagnostic } from "./format-error.ts";
import { openProjectDirectory } from "./project-files.ts";

export interface GameFlags extends CodeFlags {
  readonly tv: Tv;
  readonly scheme?: SchemeOption;
}

export const getBuildOptions = ({
  tv,
  scheme,
  optimize,
  unchecked,
}: GameFlags): BuildOptions & { readonly tv: Tv } => ({
  tv,
  scheme,
  optimize,
  checked: !unchecked,
});

/** Builds the game in `root` with the command-line `flags`, and prints its warnings to standard error. */
export function buildFromDirectory(root: string, flags: GameFlags, isConfined = false): GameBuild {
  const cartridge = buildGame(openProjectDirectory(root, isConfined), getBuildOptions(flags));
  for (const warning of cartridge.warnings) console.error(`warning: ${formatTerminalDiagnostic(warning, root)}\n`);
  return cartridge;
}

/** Like `buildFromDirectory`, for a `command` that applies only to adventures. */
export function buildAdventure(command: string, root: string, flags: GameFlags): Cartridge {
  const build = buildFromDirectory(root, flags);
  if (isAdventure(build)) return build;
  throw new CompileError([createNotAnAdventureDiagnostic(command)]);
}
