/** The flags of the save data: the id of each name, and the statement that sets each flag. */

import { addUniqueEntry, parseInteger, parseName, type Token } from "../../../assets/lines.ts";
import { type DiagnosticCollector, throwParseError } from "../../../diagnostics/collector.ts";
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import {
  createInvalidNameDiagnostic,
  createMissingFlagDiagnostic,
  createOverLimitDiagnostic,
  createSharedFlagDiagnostic,
  createUnknownNameDiagnostic,
} from "../diagnostics.ts";
import { LIMITS } from "../limits.ts";
import type { Flag } from "../model.ts";
import type { Release } from "../releases/lock.ts";
import type { RoomStatement } from "./parse.ts";

export class FlagTable {
  private readonly byName = new Map<string, Flag>();
  private readonly byId = new Map<number, Flag>();
  /** Every id that a recorded release has used. */
  private readonly releasedIds: ReadonlySet<number>;
  private readonly owners = new Map<string, { readonly kind: string; readonly source: SourceLocation }>();

  constructor(statements: readonly RoomStatement[], releases: readonly Release[], collector: DiagnosticCollector) {
    const releasedFlags = releases.flatMap(({ saves }) => saves?.flags ?? []);
    const idsByName = new Map(releasedFlags.map(({ name, id }) => [name, id]));
    this.releasedIds = new Set(releasedFlags.map(({ id }) => id));
    // Statements with a number come first, so that no assigned id collides with one.
    const sortedStatements = statements.toSorted((a, b) => b.values.length - a.values.length);
    collector.mapWithRecovery(sortedStatements, ({ values, source }) => {
      const [token, idToken] = values.toReversed();
      const id = idToken
        ? parseInteger(idToken, "the flag id", 0, LIMITS.flags - 1)
        : (idsByName.get(token.text) ?? this.nextFreeId);
      if (id === undefined)
        throwParseError(
          createOverLimitDiagnostic(source, "flags", Math.max(statements.length, LIMITS.flags + 1), LIMITS.flags),
        );
      const flag = { id, name: parseName(token), source };
      if (flag.name === "cleared" || flag.name === "switch") throwParseError(createInvalidNameDiagnostic(token));
      addUniqueEntry(this.byName, flag.name, flag, `the flag ${flag.name}`);
      addUniqueEntry(this.byId, flag.id, flag, `flag id ${flag.id}`);
    });
  }

  get sortedFlags(): Flag[] {
    return [...this.byId.values()].sort((a, b) => a.id - b.id);
  }

  /**
   * An unused lower id may belong to a deleted flag in old saves, so it is suggested only if the maximum id is in use.
   */
  private get nextFreeId(): number | undefined {
    const nextId = Math.max(-1, ...this.byId.keys(), ...this.releasedIds) + 1;
    return nextId < LIMITS.flags
      ? nextId
      : [...new Array(LIMITS.flags).keys()].find((id) => !this.byId.has(id) && !this.releasedIds.has(id));
  }

  /** Returns the clause of a hint that declares the flag `name`. */
  private describeDeclaration(name: string): string {
    const id = this.nextFreeId;
    return id === undefined
      ? `free a flag: all ${LIMITS.flags} flag numbers are in use`
      : `add the line \`flag ${id} ${name}\` (the number is optional)`;
  }

  resolveFlagId(token: Token): number {
    const flag = this.byName.get(token.text);
    if (flag) return flag.id;
    const hint = `To define it, ${this.describeDeclaration(token.text)}.`;
    return throwParseError(createUnknownNameDiagnostic(token, "flag", [...this.byName.keys()], hint));
  }

  /**
   * Records the setter of a flag. Only switches and scripts may share one: key and item counts are derived from the
   * rest.
   */
  claimFlag(token: Token, kind: string): number {
    const id = this.resolveFlagId(token);
    const owner = this.owners.get(token.text);
    if (owner && (owner.kind !== "switch" || kind !== "switch")) {
      throwParseError(
        createSharedFlagDiagnostic(token.source, token.text, owner.source, this.describeDeclaration("NAME")),
      );
    }
    this.owners.set(token.text, { kind, source: token.source });
    return id;
  }

  /** Claims the flag of the statement's `as` clause, if it has one. */
  claimOptionalFlag({ clauses, keyword }: RoomStatement): { flag?: number } {
    return clauses.as ? { flag: this.claimFlag(clauses.as[0], keyword) } : {};
  }

  claimRequiredFlag(statement: RoomStatement, description: string): number {
    return (
      this.claimOptionalFlag(statement).flag ??
      throwParseError(createMissingFlagDiagnostic(statement.source, description, this.describeDeclaration("NAME")))
    );
  }
}
