/** Diagnostics for a game that the bot cannot finish. */
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { GAME_SOURCE } from "../../toolchain/load-project.ts";
import type { Room } from "../world/index.ts";
import type { GraphEdge } from "../world/proof/graph.ts";

export const createStuckDiagnostic = (
  { room, description, source, action }: GraphEdge,
  frame: number,
  reason: string,
): Diagnostic => ({
  code: "bot-stuck",
  cause: `the bot is stuck in room ${room.name} at frame ${frame}, trying to ${description}: ${reason}`,
  fix:
    action?.kind === "script"
      ? "Check that the script sets the flag on this line using only the items in `needs`. The bot searches movement, waiting, the sword and each item."
      : "Play the room to check that this step is possible. If it requires an item, declare the item with `needs`.",
  source,
});

export const createNoRouteDiagnostic = ({ name, source }: Room, frame: number): Diagnostic => ({
  code: "bot-lost",
  cause: `the bot is stuck in room ${name} at frame ${frame}: no remaining objective is reachable`,
  fix: "Check that no script moves the hero, removes keys or sets a flag that its `script` line does not declare.",
  source,
});

export const createHangDiagnostic = ({ name, source }: Room, frame: number): Diagnostic => ({
  code: "bot-hung",
  cause: `the cartridge hung (no VSYNC) in room ${name}, at frame ${frame} or soon after`,
  fix: "Build without --unchecked, so that a range check reports the source location of an out-of-range value.",
  source,
});

export const createUnconfirmedWinDiagnostic = (): Diagnostic => ({
  code: "bot-not-confirmed",
  cause: "the bot won, but running its replay from power-on does not win",
  fix: "This is a bug in toady2600. Please report it, with the game.",
  source: GAME_SOURCE,
});
