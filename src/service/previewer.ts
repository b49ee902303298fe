/**
 * Builds preview cartridges after rooms or sprites change. The game is compiled once, with code that does not depend on
 * the room tables; each later change is only relinked. A preview has no range checks and no proofs.
 */

import { type LinkedGame, loadCode } from "../adventure/build.ts";
import { bindGame, createAdventureProgram, type GameCode, readAssetFiles } from "../adventure/engine.ts";
import type { Program } from "../compiler/ir/types.ts";
import {
  markPatchableTables,
  PADDING_SENTINEL,
  type ProgramFingerprint,
  patchTables,
} from "../compiler/patchable-tables.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { type LinkedProgram, linkProgram } from "../linker/link.ts";
import type { CartridgeScheme } from "../m6502/target.ts";
import { compileProgram, lowerProgram } from "../toolchain/compile.ts";
import { type BuildOptions, SchemeMismatchError } from "../toolchain/engine.ts";
import type { ProjectFiles } from "../toolchain/project.ts";

export class Previewer {
  private readonly game: GameCode;
  private readonly options: BuildOptions;
  private padding: number | undefined = PADDING_SENTINEL;
  private firstScheme: CartridgeScheme | undefined;
  private readonly fingerprintText: string;
  /** The most recent link result. */
  private linked: LinkedProgram;

  /** Throws a `CompileError`. */
  constructor(files: ProjectFiles, options: BuildOptions) {
    this.game = loadCode(files);
    this.options = { ...options, checked: false };
    try {
      [this.fingerprintText, this.linked] = this.compileGame(files);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      // Table-independent code may not fit in the ROM. Sprites and signs remain patchable without the padding.
      this.padding = undefined;
      [this.fingerprintText, this.linked] = this.compileGame(files);
    }
  }

  /**
   * Returns undefined if the assets in `files` require different code. Does not reload the TypeScript. Throws a
   * `CompileError`.
   */
  createPreview(files: ProjectFiles): LinkedGame | undefined {
    const { game, fingerprint } = this.lowerGame(files);
    if (fingerprint.text !== this.fingerprintText) return undefined;
    const code = patchTables(this.linked.code, fingerprint);
    const target = game.program.createTarget(this.linked.target.scheme);
    // The kernels' scanline check is left to the full build.
    this.linked = linkProgram(() => code, { ...target, beam: undefined }, this.linked.bankSelection);
    return { ...game, linked: this.linked };
  }

  private lowerGame(files: ProjectFiles): {
    game: Omit<LinkedGame, "linked">;
    ir: Program;
    fingerprint: ProgramFingerprint;
  } {
    const game = bindGame(this.game, readAssetFiles(files), this.padding, this.firstScheme);
    const program = createAdventureProgram(game, this.options);
    const ir = lowerProgram(game.loader, program);
    return { game: { ...game, program }, ir, fingerprint: markPatchableTables(ir) };
  }

  private compileGame(files: ProjectFiles): [fingerprintText: string, linked: LinkedProgram] {
    const { game, ir, fingerprint } = this.lowerGame(files);
    try {
      const linked = compileProgram(() => ir, game.program, this.options);
      this.firstScheme = linked.target.scheme;
      return [fingerprint.text, linked];
    } catch (error) {
      if (!(error instanceof SchemeMismatchError)) throw error;
      this.firstScheme = error.scheme;
      return this.compileGame(files);
    }
  }
}
