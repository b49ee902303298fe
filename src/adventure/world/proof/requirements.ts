/** What a game's scripts let the hero do, in the terms of the winnability proof. */
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import type { Condition, GameEffects, GameSymbols, Requirement, ScriptEffect, Transaction, World } from "../model.ts";
import type { RoomAnalysis } from "../spawn/safety.ts";

export const NO_REQUIREMENT: Requirement = { items: [], conditions: [], assumptions: [] };

export const NO_TRANSACTION: Transaction = { flags: [], isRepeatable: false, items: [], deltas: [] };

export const requireItems = (items: readonly string[]): Requirement => ({ ...NO_REQUIREMENT, items });

export const requireAssumption = (claim: string, source: SourceLocation): Requirement => ({
  ...NO_REQUIREMENT,
  assumptions: [{ claim, source }],
});

export const getConditionKey = (condition: Condition): string =>
  condition.kind === "flag" ? `flag ${condition.flag}` : condition.kind;

export const listSetConditions = ({ sets, transaction }: ScriptEffect): Condition[] =>
  sets ? [sets] : (transaction?.flags ?? []).map((flag) => ({ kind: "flag", flag }));

/** Returns whether `second` is redundant beside `first`: it asks for at least as much, and is no more certain. */
const isImpliedBy = (first: Requirement, second: Requirement): boolean =>
  first.items.every((item) => second.items.includes(item)) &&
  first.conditions.every((condition) => second.conditions.map(getConditionKey).includes(getConditionKey(condition))) &&
  (first.minimums ?? []).every((minimum, counter) => minimum <= (second.minimums?.[counter] ?? 0)) &&
  (first.assumptions.length === 0 || second.assumptions.length > 0);

export const removeRedundantAlternatives = (alternatives: readonly Requirement[]): Requirement[] =>
  alternatives.filter(
    (candidate, index) =>
      !alternatives.some(
        (other, otherIndex) => isImpliedBy(other, candidate) && (otherIndex < index || !isImpliedBy(candidate, other)),
      ),
  );

const combineMinimums = (first?: readonly number[], second?: readonly number[]): readonly number[] | undefined =>
  first && second ? first.map((minimum, counter) => Math.max(minimum, second[counter])) : (first ?? second);

/** Each of `parts` lists alternatives. Returns the alternatives that satisfy one of each part. */
export const combineRequirements = (...parts: readonly (readonly Requirement[])[]): Requirement[] =>
  parts.reduce<Requirement[]>(
    (combined, alternatives) =>
      removeRedundantAlternatives(
        combined.flatMap((first) =>
          alternatives.map((second) => ({
            usedItem: first.usedItem ?? second.usedItem,
            items: [...new Set([...first.items, ...second.items])],
            conditions: [...first.conditions, ...second.conditions],
            minimums: combineMinimums(first.minimums, second.minimums),
            assumptions: [...first.assumptions, ...second.assumptions],
          })),
        ),
      ),
    [NO_REQUIREMENT],
  );

/** Returns the effects that the room files and `symbols` declare, for a world that is checked without a game's code. */
export function getDeclaredEffects(
  { rooms }: World,
  analyses: readonly RoomAnalysis[],
  symbols?: GameSymbols,
): GameEffects {
  const blastItems = Object.entries(symbols?.items ?? {}).filter(([, item]) => item.opensCrackedWalls);
  return {
    blasts: blastItems.map(([name]) => ({ ...requireItems([name]), usedItem: name })),
    pickupFlags: {},
    rooms: rooms.map(({ roster, script }, index) => {
      const region = analyses[index].combatRegion;
      const weapons = [...roster.needs, ...roster.enemyTypes.flatMap((name) => symbols?.enemies[name].needs ?? [])];
      return {
        fights: region === undefined ? [] : [{ ...requireItems(weapons), region }],
        scriptEffects: (script?.sets ?? []).map((sets) => ({
          ...requireItems(script?.needs ?? []),
          sets,
          source: script?.source ?? roster.source,
          description: `satisfy the script ${script?.name}`,
        })),
      };
    }),
  };
}
