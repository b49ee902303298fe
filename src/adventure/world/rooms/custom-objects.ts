/** Resolves `object` statements, which place the definitions of `defineObject`. */
import { throwParseError } from "../../../diagnostics/collector.ts";
import { createInvalidStatementDiagnostic } from "../diagnostics.ts";
import { SIDES } from "../geometry.ts";
import type { Condition, CustomObject, EntryPoint, Side } from "../model.ts";
import {
  type IndexedRoom,
  type NameScope,
  parseCondition,
  parseSignText,
  resolveItem,
  resolveName,
  resolveRoom,
} from "./contents.ts";
import type { RoomStatement } from "./parse.ts";
import { resolvePoint, resolvePoints } from "./tile-map.ts";

function resolveDestination({ clauses, source }: RoomStatement, room: IndexedRoom, scope: NameScope): EntryPoint {
  if (!clauses.arrive) {
    const example = "object pad at p to cellar arrive 4,5";
    throwParseError(createInvalidStatementDiagnostic(source, "`to` requires the `arrive` clause", example));
  }
  const destination = clauses.to ? resolveRoom(clauses.to[0], scope) : room;
  return { room: destination.index, ...resolvePoint(destination.tileMap, clauses.arrive[0]) };
}

/** The flag of an object that holds an item records that pickup alone. Any other object shares it like a switch. */
function claimCondition(statement: RoomStatement, item: string | undefined, scope: NameScope): Condition | undefined {
  const [token] = statement.clauses.as ?? [];
  if (item && scope.symbols?.items[item].isPersistent)
    return { kind: "flag", flag: scope.flags.claimRequiredFlag(statement, `the ${item} that this object holds`) };
  if (token?.text === "switch") return { kind: "switch" };
  return token && { kind: "flag", flag: scope.flags.claimFlag(token, item ? "item" : "switch") };
}

export function parseCustomObjects(statement: RoomStatement, room: IndexedRoom, scope: NameScope): CustomObject[] {
  const { keyword, values, clauses, source } = statement;
  if (keyword !== "object") return [];
  const definitions = scope.symbols && (scope.symbols.objects ?? {});
  const hint = "Register new objects in the `objects` of game.ts.";
  const name = resolveName(values[0], "object", definitions && Object.keys(definitions), hint);
  const traits = definitions?.[name];
  const item = clauses.holds && resolveItem(clauses.holds[0], scope);
  const commonFields = {
    ...{ ...traits, name, source, item },
    sprite:
      clauses.sprite && resolveName(clauses.sprite[0], "sprite", scope.sprites, "Define new sprites in sprites/."),
    facing: clauses.facing && (resolveName(clauses.facing[0], "side", SIDES, "") as Side),
    after: clauses.after && parseCondition(clauses.after[0], room, scope),
    until: clauses.until && parseCondition(clauses.until[0], room, scope),
    text: clauses.says && parseSignText(statement),
    to: (clauses.to ?? clauses.arrive) && resolveDestination(statement, room, scope),
  };
  const conflictingClause = ["as", "holds", "says", "arrive", "after", "until"].find(
    (clause) =>
      clauses[clause] && (traits?.pushable || (traits?.activatedByBlock && clause !== "as" && clause !== "says")),
  );
  if (conflictingClause) {
    const cause = `object ${name} is part of a block puzzle, so it cannot have the \`${conflictingClause}\` clause`;
    throwParseError(createInvalidStatementDiagnostic(source, cause, `object ${name} at 12,5`));
  }
  const defaultCondition = traits?.activatedByBlock ? ({ kind: "switch" } as const) : undefined;
  return (clauses.at ?? [])
    .flatMap((token) => resolvePoints(room.tileMap, token))
    .map((point) => ({ ...commonFields, ...point, sets: claimCondition(statement, item, scope) ?? defaultCondition }));
}
