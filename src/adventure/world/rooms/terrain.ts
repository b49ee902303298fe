/** Resolves `terrain NAME` statements, which place the definitions of `defineTerrain`. */
import { parseColour } from "../../../assets/colours.ts";
import { throwParseError } from "../../../diagnostics/collector.ts";
import { createInvalidStatementDiagnostic } from "../diagnostics.ts";
import type { TerrainPatch } from "../model.ts";
import { type IndexedRoom, type NameScope, resolveName, resolveRectangles } from "./contents.ts";
import type { RoomStatement } from "./parse.ts";

const parseTerrainColour = ({ colour = "", source }: Pick<TerrainPatch, "colour" | "source">): number =>
  parseColour({ text: colour.toLowerCase(), isQuoted: false, source });

/** A statement with `needs` in place of a name is a gate. */
export function parseTerrainPatches(statement: RoomStatement, room: IndexedRoom, scope: NameScope): TerrainPatch[] {
  const { keyword, values, clauses, source } = statement;
  if (keyword !== "terrain") return [];
  if (values.length > 0 === !!clauses.needs) {
    const cause = "`terrain` requires either a name or the `needs` clause";
    throwParseError(createInvalidStatementDiagnostic(source, cause, "terrain lava at ~, or terrain at ~ needs boots"));
  }
  if (clauses.needs) return [];
  const definitions = scope.symbols && (scope.symbols.terrain ?? {});
  const hint = "Register new terrain in the `terrain` of game.ts.";
  const name = resolveName(values[0], "terrain", definitions && Object.keys(definitions), hint);
  const { damage, pit, immuneWith, colour } = definitions?.[name] ?? {};
  if (colour) parseTerrainColour({ colour, source });
  return resolveRectangles(statement, room).map((cells) => ({ name, cells, source, damage, pit, immuneWith, colour }));
}

/** The playfield has one colour in each row, so a terrain's colour also applies to the walls beside it. */
export const applyTerrainColours = (colours: readonly number[], patches: readonly TerrainPatch[]): number[] =>
  colours.map((rowColour, row) => {
    const patch = patches.find(({ colour, cells }) => colour && row >= cells.row && row < cells.row + cells.rows);
    return patch ? parseTerrainColour(patch) : rowColour;
  });
