/** toady.lock.json: what later builds must know about the saves of each release of a game. */
import type { DiagnosticCollector } from "../../../diagnostics/collector.ts";
import type { CounterModel, CounterRule } from "../proof/counters.ts";
import { createInvalidLockDiagnostic } from "./diagnostics.ts";

export const LOCK_FILE = "toady.lock.json";
const LOCK_FORMAT = 1;

/** The order of a save's bits: the flags by id, then the field bits. A later release only appends to each list. */
export interface SaveLayout {
  /** A 16-bit hash of the first release's layout. It seeds the checksums, so a save of another layout is rejected. */
  readonly hash: number;
  /** Whether the game may have saves that toady2600 0.1 wrote. */
  readonly readsLegacySaves: boolean;
  /** The name of each respawn point, by its saved number. */
  readonly checkpoints: readonly string[];
  readonly fields: readonly { readonly name: string; readonly min: number; readonly max: number }[];
  /** The field name of each field bit. A field's bits are in ascending order of significance. */
  readonly bits: readonly string[];
  /** A save of at least `minLength` symbols has the first `bitCount` field bits. The last match applies. */
  readonly formats: readonly { readonly minLength: number; readonly bitCount: number }[];
  /** The number of 5-bit symbols in a save, excluding check symbols. */
  readonly length: number;
}

export interface ReleasedFlag {
  readonly id: number;
  readonly name: string;
  /** What sets the flag, such as "item key in cellar". */
  readonly role: string;
}

/** The winnability proof's graph. A bit below `LIMITS.flags` is a flag id. */
export interface ReleasedGraph {
  readonly initialBits: readonly number[];
  readonly initialKeyCount: number;
  /** The node of each entry of `SaveLayout.checkpoints`. The first is the start. */
  readonly checkpointNodes: readonly number[];
  readonly moves: readonly { readonly from: number; readonly to: number; readonly needs: readonly number[] }[];
  readonly actions: readonly {
    readonly from: number;
    readonly needs: readonly number[];
    readonly setsBits: readonly number[];
    readonly keyDelta: number;
    readonly counterRule?: CounterRule;
    readonly isRepeatable?: boolean;
  }[];
  /** Omitted if no script tests a counter. */
  readonly counters?: readonly CounterModel[];
  /** Each sets the respawn point to an entry of `SaveLayout.checkpoints`. */
  readonly stairs: readonly { readonly from: number; readonly needs: readonly number[]; readonly checkpoint: number }[];
  readonly goals: readonly { readonly from: number; readonly needs: readonly number[] }[];
}

export interface ReleasedSaves {
  readonly name: string;
  readonly version: number;
  /** The `saveKey` option as text: a page number, "false" or "unset". */
  readonly saveKey: string;
  readonly layout: SaveLayout;
  readonly flags: readonly ReleasedFlag[];
  readonly graph: ReleasedGraph;
}

export interface Release {
  readonly title: string;
  readonly saves?: ReleasedSaves;
}

/** An example of the type, against which a lock file's structure is checked. */
const EXAMPLE_SAVES: ReleasedSaves = {
  ...{ name: "", version: 0, saveKey: "", flags: [{ id: 0, name: "", role: "" }] },
  layout: {
    ...{ hash: 0, readsLegacySaves: false, checkpoints: [""], bits: [""], length: 0 },
    fields: [{ name: "", min: 0, max: 0 }],
    formats: [{ minLength: 0, bitCount: 0 }],
  },
  graph: {
    ...{ initialBits: [0], initialKeyCount: 0, checkpointNodes: [0] },
    moves: [{ from: 0, to: 0, needs: [0] }],
    actions: [{ from: 0, needs: [0], setsBits: [0], keyDelta: 0 }],
    stairs: [{ from: 0, needs: [0], checkpoint: 0 }],
    goals: [{ from: 0, needs: [0] }],
  },
};

function checkStructure(value: unknown, example: unknown, path: string): void {
  if (Array.isArray(example) && Array.isArray(value)) {
    for (const [index, element] of value.entries()) checkStructure(element, example[0], `${path}[${index}]`);
  } else if (typeof value !== typeof example || Array.isArray(example)) {
    throw new TypeError(`${path} is missing or has the wrong type`);
  } else if (typeof example === "object") {
    for (const [key, member] of Object.entries(Object(example)))
      checkStructure(Object(value)[key], member, `${path}.${key}`);
  }
}

/** Returns the releases in `text`, oldest first. `text` is undefined if the game has no lock file. */
export function parseLock(text: string | undefined, collector: DiagnosticCollector): Release[] {
  if (text === undefined) return [];
  try {
    const { format, releases }: { format: number; releases: Release[] } = JSON.parse(text.trim());
    if (format !== LOCK_FORMAT) throw new TypeError(`format is ${format}; expected ${LOCK_FORMAT}`);
    checkStructure(releases, [{ title: "" }], "releases");
    for (const [index, { saves }] of releases.entries()) {
      if (saves === undefined) continue;
      const path = `releases[${index}].saves`;
      checkStructure(saves, EXAMPLE_SAVES, path);
      const rules = saves.graph.actions.flatMap(({ counterRule }) => counterRule ?? []);
      checkStructure(saves.graph.counters ?? [], [{ name: "", initial: 0, max: 0 }], `${path}.graph.counters`);
      checkStructure(rules, [{ minimums: [0], deltas: [0], maximums: [0] }], `${path}.graph counter rules`);
    }
    return releases;
  } catch (error) {
    collector.addError(createInvalidLockDiagnostic(LOCK_FILE, (error as Error).message));
    return [];
  }
}

/** Returns JSON in which each flag, edge and list of scalars has one line. */
export const formatLock = (releases: readonly Release[]): string =>
  `${JSON.stringify({ format: LOCK_FORMAT, releases }, null, 2).replace(
    /\[\n[^[\]{}]*\]|\{\n *"(id|name|from|minLength)"[^{}]*\}/g,
    (text) => text.replace(/\n */g, " "),
  )}\n`;
