/** Resolves the statements that follow one room's tile map. */

import { parseColour } from "../../../assets/colours.ts";
import { parseInteger, parseName, parseString, type Token } from "../../../assets/lines.ts";
import { throwParseError } from "../../../diagnostics/collector.ts";
import {
  createColourCountDiagnostic,
  createInvalidStatementDiagnostic,
  createOverLimitDiagnostic,
  createUnknownNameDiagnostic,
  createUnpairedStairsDiagnostic,
  createUnsatisfiableConditionDiagnostic,
} from "../diagnostics.ts";
import { mergeRectangles, ROWS } from "../geometry.ts";
import { LIMITS } from "../limits.ts";
import type {
  CellRectangle,
  Condition,
  EntryPoint,
  GameSymbols,
  Gate,
  RoomObject,
  RoomScript,
  Roster,
} from "../model.ts";
import type { FlagTable } from "./flags.ts";
import { findReturnStairs, findStatement, type ParsedRoom, type RoomStatement } from "./parse.ts";
import { resolveCells, resolvePoint, type TileMap } from "./tile-map.ts";

/** A parsed room with its index and its tile map. */
export interface IndexedRoom extends ParsedRoom {
  readonly index: number;
  readonly tileMap: TileMap;
}

/** The names that a statement can refer to. */
export interface NameScope {
  readonly rooms: ReadonlyMap<string, IndexedRoom>;
  readonly flags: FlagTable;
  /** The names of the flags that some statement sets. */
  readonly settableFlags: ReadonlySet<string>;
  readonly sprites: readonly string[];
  readonly symbols?: GameSymbols;
}

/** Returns the single value of the clause `name`, which the statement's grammar must require. */
export const getClauseValue = ({ clauses }: RoomStatement, name: string): Token =>
  (clauses[name] as readonly Token[])[0];

export function resolveName(
  token: Token,
  category: string,
  candidates: readonly string[] | undefined,
  hint: string,
): string {
  if (!candidates) return parseName(token);
  return (
    candidates.find((name) => name.toLowerCase() === token.text) ??
    throwParseError(createUnknownNameDiagnostic(token, category, candidates, hint))
  );
}

export const resolveItem = (token: Token, { symbols }: NameScope): string =>
  resolveName(token, "item", symbols && Object.keys(symbols.items), "Define new items in game.ts.");

/** Resolves an item of a `needs` clause. Only a persistent item is valid, because a consumable one can run out. */
function resolveRequiredItem(token: Token, scope: NameScope): string {
  const item = resolveItem(token, scope);
  if (!scope.symbols?.items[item].opensLocks && (scope.symbols?.items[item].isPersistent ?? true)) return item;
  return throwParseError(
    createInvalidStatementDiagnostic(
      token.source,
      `\`needs\` refers to the consumable item ${item}; expected a persistent item`,
      "needs boots",
    ),
  );
}

export const resolveRoom = (token: Token, { rooms }: NameScope): IndexedRoom =>
  rooms.get(token.text) ?? throwParseError(createUnknownNameDiagnostic(token, "room", [...rooms.keys()], ""));

export function parseWallColours({ values, source }: RoomStatement): number[] {
  const colours = values.flatMap((token) => {
    const [colour, ...repeatCounts] = token.text.split("*");
    const length = repeatCounts.length > 0 ? parseInteger(token, "the row count", 1, ROWS, repeatCounts.join("*")) : 1;
    return new Array<number>(length).fill(parseColour(token, colour));
  });
  if (colours.length === 1) return new Array<number>(ROWS).fill(colours[0]);
  return colours.length === ROWS ? colours : throwParseError(createColourCountDiagnostic(source, colours.length, ROWS));
}

export function parseRoster(statement: RoomStatement, scope: NameScope): Roster {
  const { values, clauses, source } = statement;
  if (values.length > LIMITS.enemiesInRoom) {
    throwParseError(createOverLimitDiagnostic(source, "enemies in this room", values.length, LIMITS.enemiesInRoom));
  }
  const candidates = scope.symbols && Object.keys(scope.symbols.enemies);
  return {
    enemyTypes: values.map((token) => resolveName(token, "enemy", candidates, "Register new enemies in game.ts.")),
    needs: (clauses.needs ?? []).map((token) => resolveRequiredItem(token, scope)),
    ...scope.flags.claimOptionalFlag(statement),
    source,
  };
}

export function parseRoomScript({ values, clauses, source }: RoomStatement, scope: NameScope): RoomScript {
  return {
    name: resolveName(values[0], "room script", scope.symbols?.scripts, "Register new scripts in game.ts."),
    sets: (clauses.sets ?? []).map((token) =>
      token.text === "switch" ? { kind: "switch" } : { kind: "flag", flag: scope.flags.claimFlag(token, "switch") },
    ),
    needs: (clauses.needs ?? []).map((token) => resolveRequiredItem(token, scope)),
    source,
  };
}

export function parseCondition(token: Token, room: IndexedRoom, scope: NameScope): Condition {
  if (token.text === "cleared") {
    return findStatement(room, "enemies")
      ? { kind: "cleared" }
      : throwParseError(createUnsatisfiableConditionDiagnostic(token, "the room has no enemies"));
  }
  // What a game's code sets is known only after its effects are derived. The proof then reports an unset condition.
  const hasCode = scope.symbols?.hasCode ?? !scope.symbols;
  if (token.text === "switch") {
    const isSetByScript = findStatement(room, "script")?.clauses.sets?.some(({ text }) => text === "switch");
    if (!hasCode && !isSetByScript && !findStatement(room, "switch"))
      throwParseError(createUnsatisfiableConditionDiagnostic(token, "the room has no switch"));
    return { kind: "switch" };
  }
  const flag = scope.flags.resolveFlagId(token);
  return hasCode || scope.settableFlags.has(token.text)
    ? { kind: "flag", flag }
    : throwParseError(createUnsatisfiableConditionDiagnostic(token, "no statement sets that flag"));
}

export const resolveRectangles = ({ clauses }: RoomStatement, { tileMap }: IndexedRoom): CellRectangle[] =>
  mergeRectangles([...new Set((clauses.at ?? []).flatMap((token) => resolveCells(tileMap, token)))]);

export function parseSignText(statement: RoomStatement): string {
  const text = parseString(getClauseValue(statement, "says"));
  if (text.length <= LIMITS.signCharacters) return text;
  const description = `characters in this ${statement.keyword}'s text`;
  return throwParseError(createOverLimitDiagnostic(statement.source, description, text.length, LIMITS.signCharacters));
}

export function parseGates(statement: RoomStatement, room: IndexedRoom, scope: NameScope): Gate[] {
  const { keyword, clauses, source } = statement;
  if (keyword !== "locked" && keyword !== "cracked" && keyword !== "door" && keyword !== "terrain") return [];
  if (keyword === "terrain" && !clauses.needs) return [];
  const rectangles = resolveRectangles(statement, room);
  const rule =
    keyword === "door"
      ? { kind: keyword, until: parseCondition(getClauseValue(statement, "until"), room, scope) }
      : keyword === "terrain"
        ? { kind: keyword, needs: resolveRequiredItem(getClauseValue(statement, "needs"), scope) }
        : {
            kind: keyword,
            flag: scope.flags.claimRequiredFlag(statement, keyword === "locked" ? "a locked door" : "a cracked wall"),
          };
  return rectangles.map((cells) => ({ ...rule, cells, source }));
}

export function parseRoomObject(statement: RoomStatement, room: IndexedRoom, scope: NameScope): RoomObject | undefined {
  const { keyword: kind, values, clauses, source } = statement;
  if (kind !== "item" && kind !== "switch" && kind !== "sign" && kind !== "stairs" && kind !== "goal") return undefined;
  const commonFields = {
    ...resolvePoint(room.tileMap, getClauseValue(statement, "at")),
    ...(clauses.after && { after: parseCondition(clauses.after[0], room, scope) }),
    ...(clauses.sprite && {
      sprite: resolveName(clauses.sprite[0], "sprite", scope.sprites, "Define new sprites in sprites/."),
    }),
    source,
  };
  switch (kind) {
    case "item": {
      const item = resolveItem(values[0], scope);
      const isPersistent = scope.symbols?.items[item].isPersistent;
      const flag = isPersistent
        ? { flag: scope.flags.claimRequiredFlag(statement, `this ${item} pickup`) }
        : scope.flags.claimOptionalFlag(statement);
      return { kind, item, ...flag, ...commonFields };
    }
    case "switch":
      return { kind, ...scope.flags.claimOptionalFlag(statement), ...commonFields };
    case "sign":
      return { kind, text: parseSignText(statement), ...commonFields };
    case "stairs":
      return { kind, to: resolveStairsDestination(statement, room, scope), ...commonFields };
    case "goal":
      return { kind, ...commonFields };
  }
}

/** If several stairs connect the same two rooms, they are paired in source order. */
function resolveStairsDestination(stairs: RoomStatement, from: IndexedRoom, scope: NameScope): EntryPoint {
  const to = resolveRoom(getClauseValue(stairs, "to"), scope);
  const positionToken =
    stairs.clauses.arrive?.[0] ??
    findReturnStairs(stairs, from, to)?.clauses.at?.[0] ??
    throwParseError(createUnpairedStairsDiagnostic(stairs.source, from.name, to.name));
  return { room: to.index, ...resolvePoint(to.tileMap, positionToken) };
}
