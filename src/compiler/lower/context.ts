/** The state shared by all functions of one program during one round of lowering. */
import type { Node } from "@babel/types";
import type { Func, Region, ScriptField } from "../ir/types.ts";
import type { ModuleLoader } from "../load/index.ts";
import type { ProgramFacts } from "./facts.ts";
import type { Instance } from "./instances.ts";
import { RegionTable } from "./regions.ts";
import type { StorageLayout } from "./storage.ts";
import { SymbolTable } from "./symbols.ts";

export class LoweringContext {
  readonly loader: ModuleLoader;
  readonly symbols: SymbolTable;
  readonly regions: RegionTable;
  /** Keyed by signature. */
  readonly instances = new Map<string, Instance>();
  /** Script bodies, which are lowered after the code that starts them. */
  readonly pendingScripts: Instance[] = [];
  readonly scripts = new Map<Region, ScriptField>();
  /** The symbols that the entry functions must have. */
  readonly entryNames = new Map<unknown, string>();
  readonly facts: ProgramFacts;
  readonly storageLayouts = new Map<string, StorageLayout>();
  /** Expressions whose value is iterated once, immediately. */
  readonly streamedNodes = new Set<Node>();
  /** Expressions whose value is not used. */
  readonly discardedNodes = new Set<Node>();
  /** The library's enum objects, such as `Facing`. Reading a missing member of one is an error. */
  readonly enums = new Set<unknown>();
  /** Set if the program calls `resetUndeclaredState`. */
  resetFunc?: Func;
  /** Keyed by their code. */
  readonly externalFuncs = new Map<string, Func>();
  /** The state that assembly can access. */
  readonly exportedRegions: Region[] = [];
  /** See `ProgramRoots.allowsExternalCode`. */
  allowsExternalCode = false;

  constructor(loader: ModuleLoader, reserved: Iterable<string>, facts: ProgramFacts) {
    this.loader = loader;
    this.facts = facts;
    this.symbols = new SymbolTable(reserved);
    this.regions = new RegionTable(this.symbols);
  }
}
