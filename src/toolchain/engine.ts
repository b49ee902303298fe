/** The interface between the toolchain and an engine, which turns a game's definition into a program. */
import type { ExternalStorage } from "../compiler/external-state.ts";
import type { ModuleLoader } from "../compiler/load/index.ts";
import type { OptimisationLevel } from "../compiler/machine-code.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import type { Field } from "../lang/index.ts";
import type { Scenario } from "../lang/scenario.ts";
import type { CartridgeScheme, Target } from "../m6502/target.ts";
import type { SchemeOption } from "../vcs/cartridge-schemes.ts";
import type { Tv } from "../vcs/tv.ts";
import type { ProjectFiles } from "./project.ts";

export interface BuildOptions {
  readonly tv?: Tv;
  /** Overrides `CartridgeProgram.scheme`. */
  readonly scheme?: SchemeOption;
  readonly optimize?: OptimisationLevel;
  /** False omits the range checks. */
  readonly checked?: boolean;
}

export interface BuildContext {
  readonly files: ProjectFiles;
  /** Has run the game's modules. Only functions and state that this loader has loaded can be compiled. */
  readonly loader: ModuleLoader;
  readonly options: BuildOptions;
  /** The first scheme for "auto" to try, after a `SchemeMismatchError`. */
  readonly firstScheme?: CartridgeScheme;
}

/** Thrown by `createTarget` if `scheme` needs other compiled code. The build then creates the program again for it. */
export class SchemeMismatchError extends Error {
  override readonly name = "SchemeMismatchError";
  readonly scheme: CartridgeScheme;

  constructor(scheme: CartridgeScheme) {
    super(`the program was created for a scheme with larger banks than ${scheme.name}`);
    this.scheme = scheme;
  }
}

/** The input to compiling, linking and the timing proof. */
export interface CartridgeProgram<Metadata = object> {
  /** The function for the entry of each of the target's timing windows, by symbol. */
  readonly entries: Readonly<Record<string, unknown>>;
  /** `ram` blocks and pools, in the order of their RAM allocation. Any others follow in declaration order. */
  readonly state: readonly object[];
  /** The blocks that the target's sections reference: field `x` of block `m` is the symbol `m_x`. */
  readonly exportedState: Readonly<Record<string, object>>;
  /** The blocks that the target's sections write, which must be allocated in zero page. */
  readonly zeroPageState: readonly object[];
  /** The blocks that must be allocated in the cartridge's RAM. */
  readonly cartridgeRamState?: readonly object[];
  /** Whether the code may access the hardware's registers and use decimal mode. */
  readonly allowsExternalCode?: boolean;
  /** The fields of `exportedState` that need no RAM of their own. */
  readonly externalState?: ReadonlyMap<Field, ExternalStorage>;
  /** The game's own `scheme` option. The default is "auto". */
  readonly scheme?: SchemeOption;
  /** The location of that option: see `findSchemeOption`. */
  readonly schemeSource?: SourceLocation;
  /** The schemes that "auto" tries, in order. If all of them have cartridge RAM, a scheme without it is rejected. */
  readonly defaultSchemes: readonly CartridgeScheme[];
  /**
   * Returns the assembly sections and the timing windows for `scheme`. A section whose `bank` is outside the scheme, on
   * either side, makes the build try the next scheme. Throws a `CompileError`.
   */
  readonly createTarget: (scheme: CartridgeScheme) => Target;
  /** Returns the states in which a timing window can start. */
  readonly listScenarios: () => Scenario[];
  /** The `fix` of the diagnostic for a timing window that exceeds its budget. */
  readonly overrunFix: string;
  readonly warnings: readonly Diagnostic[];
  /** The engine's own keys of report.json. */
  readonly metadata: Metadata;
}

export interface Engine<Game, Program extends CartridgeProgram = CartridgeProgram> {
  /** The function whose result game.ts must export, for diagnostics. */
  readonly definitionFunction: string;
  /** Modules that only run at build time, by file name. The loader uses them without parsing them. */
  readonly buildTimeModules?: Readonly<Record<string, object>>;
  /** Whether this engine builds `value`, the default export of game.ts. */
  isGame(value: unknown): value is Game;
  /** Returns the errors in the asset files that can be found when the game's code fails to load. */
  checkAssets?(files: ProjectFiles): readonly Diagnostic[];
  /** Returns a warning for each of the asset `paths` that the engine does not read. */
  listIgnoredFiles?(paths: readonly string[]): readonly Diagnostic[];
  /** Throws a `CompileError`. */
  createProgram(game: Game, context: BuildContext): Program;
}

/** Returns an engine that builds a game with `first` if that accepts it, and otherwise with `second`. */
export const combineEngines = <GameA, GameB, ProgramA extends CartridgeProgram, ProgramB extends CartridgeProgram>(
  first: Engine<GameA, ProgramA>,
  second: Engine<GameB, ProgramB>,
): Engine<GameA | GameB, ProgramA | ProgramB> => ({
  ...second,
  buildTimeModules: { ...first.buildTimeModules, ...second.buildTimeModules },
  isGame: (value): value is GameA | GameB => first.isGame(value) || second.isGame(value),
  // The game has not loaded, so its engine is unknown. Only the second engine reads rooms.
  checkAssets: (files) =>
    (files.paths.some((path) => /^rooms\//i.test(path)) ? second : first).checkAssets?.(files) ?? [],
  createProgram: (game, context) =>
    first.isGame(game) ? first.createProgram(game, context) : second.createProgram(game, context),
});
