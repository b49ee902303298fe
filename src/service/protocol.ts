/** The JSON messages that the commands and the web pages exchange. */

import type { DebugMap } from "../adventure/debug/debug-map.ts";
import type { GameSymbols, World } from "../adventure/world/index.ts";
import type { Assets } from "../assets/model.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import type { FaultMap } from "../emulator/fault-map.ts";
import type { Meter } from "../toolchain/meters.ts";
import type { Report } from "../toolchain/report.ts";
import type { Tv } from "../vcs/tv.ts";
import type { Controller } from "../vcs-engine/target.ts";

/** The contents of the player page's `#cartridge` element. */
export interface EmbeddedCartridge {
  readonly title: string;
  readonly tv: Tv;
  /** The ROM image, in base64. */
  readonly rom: string;
  readonly faults?: FaultMap;
  /** Undefined unless the game uses a SaveKey. `signature` is the start of each of its 0.1.0 records, in base64. */
  readonly saves?: { readonly name: string; readonly signature: string };
  /** Whether the game may read the right port, paddles and the switches, which an adventure does not. */
  readonly hasOtherControls?: boolean;
  /** The device in each port. */
  readonly controllers?: readonly Controller[];
  /** Set by `play`, whose port can change between runs. */
  readonly sharesSavesBetweenPorts?: boolean;
}

/**
 * A change to the file `path`, applied only if its stored text equals `before`. Null means that the file does not
 * exist.
 */
export interface FileChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** The stored text of the room, sprite and music files. A later snapshot has a greater `time`. */
export interface ProjectSnapshot {
  readonly title: string;
  readonly time: number;
  readonly files: Readonly<Record<string, string>>;
}

export interface SaveResult {
  readonly snapshot: ProjectSnapshot;
  /** The paths whose stored text differed from `before`. If this is not empty, no file was written. */
  readonly conflicts: readonly string[];
}

/** An error or a warning. */
export interface Problem {
  readonly isError: boolean;
  /** The diagnostic, formatted as for the terminal. */
  readonly text: string;
  readonly source?: SourceLocation;
}

export interface StudioCartridge extends EmbeddedCartridge {
  readonly meters: readonly Meter[];
  /** The worst-case cycles of each timing window, for each screen and room. */
  readonly cycleBounds: Report["time"]["scenarios"];
  /** The change to the lock file that records this build as a release. Only a full build of an adventure has one. */
  readonly releaseRecord?: FileChange;
  /** Undefined unless the game is an adventure. */
  readonly debugMap?: DebugMap;
  /** Sprite names, keyed by item name. */
  readonly itemSprites: Readonly<Record<string, string>>;
}

/** A failed build has no `cartridge`, and has `symbols` and `world` only if they could be loaded. */
export interface BuildResult {
  readonly problems: readonly Problem[];
  readonly symbols?: GameSymbols;
  readonly world?: World;
  /** The sprites and music of a game that is not an adventure. */
  readonly assets?: Assets;
  readonly cartridge?: StudioCartridge;
  /** True if `cartridge` has the new rooms and sprites but no timing proof. A full build follows. */
  readonly isPreview?: boolean;
  /** The `rom` of the preview that was built from the same files. */
  readonly previewRom?: string;
  readonly milliseconds: number;
}

/** The parts of a `BuildResult` that are available after linking, before the timing proof. */
export interface LinkResult extends Pick<BuildResult, "problems" | "symbols" | "world" | "assets"> {
  readonly cartridge: Omit<StudioCartridge, "meters" | "cycleBounds">;
}

export type PreviewResult = LinkResult & Pick<BuildResult, "milliseconds">;

/** An event that the build service sends to each subscriber. */
export type StudioEvent =
  | { readonly kind: "files"; readonly snapshot: ProjectSnapshot }
  | { readonly kind: "building" }
  | { readonly kind: "built"; readonly result: BuildResult };
