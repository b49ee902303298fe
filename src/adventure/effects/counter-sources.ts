/** The gains that the hero can get again and again: respawning pickups, drops, and scripts that no flag limits. */
import { listItems } from "../schema/item-traits.ts";
import { convertPointToTile } from "../world/geometry.ts";
import type { CounterSource, GameEffects, ProofAssumption, ScriptEffect, Transaction } from "../world/index.ts";
import { NO_REQUIREMENT, NO_TRANSACTION } from "../world/proof/requirements.ts";
import { listFights, type RoomContext } from "./fights.ts";
import { canReenterRoom, type GameContext } from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { summariseTransition } from "./transactions.ts";

/** The least change in each counter, and the counters that can gain more. */
export type CounterChange = Required<Pick<Transaction, "deltas" | "surplusCounters">>;

type RoomEffects = GameEffects["rooms"][number];

/** Returns the change that holds for every transition of `script`. */
function summariseScript(
  context: GameContext,
  script: ScriptAnalysis,
  transitions = script.states[0].transitions,
): CounterChange {
  const summaries = transitions.map((transition) => summariseTransition(context, transition));
  const deltas = context.story.counters.map((_, counter) =>
    Math.min(...summaries.map((summary) => summary.deltas[counter])),
  );
  const hasSurplus = (counter: number): boolean =>
    summaries.some((summary) => summary.surplusCounters.includes(counter) || summary.deltas[counter] > deltas[counter]);
  return { deltas, surplusCounters: [...deltas.keys()].filter(hasSurplus) };
}

/** Returns what picking up each item does to the counters, by item name. */
export function listPickupChanges(context: GameContext): Record<string, CounterChange> {
  const { items, getItemIndex } = context.tables.items;
  return Object.fromEntries(
    listItems(context.game).map(([name]) => [
      name,
      summariseScript(context, context.getScript(items[getItemIndex(name)].take)),
    ]),
  );
}

/** Returns a source for each counter that `change` can raise. `canRepeat` is whether the hero is certain to be able to. */
function createSources(
  { deltas, surplusCounters }: CounterChange,
  canRepeat: boolean,
  details: Omit<CounterSource, "counter" | "isRenewable">,
): CounterSource[] {
  const hasCost = deltas.some((delta) => delta < 0);
  return deltas.flatMap((delta, counter) =>
    delta > 0 || surplusCounters.includes(counter)
      ? { ...details, counter, isRenewable: canRepeat && delta > 0 && !hasCost }
      : [],
  );
}

const omitGains = ({ deltas, surplusCounters }: CounterChange): CounterChange => ({
  deltas: deltas.map((delta) => Math.min(delta, 0)),
  surplusCounters,
});

/** Returns a loss of `deltas` that can happen at any time, if they have one. */
function createLoss(
  deltas: readonly number[],
  details: Pick<ScriptEffect, "source" | "description" | "assumptions">,
): ScriptEffect[] {
  const transaction = { ...NO_TRANSACTION, isRepeatable: true, deltas: deltas.map((delta) => Math.min(delta, 0)) };
  return deltas.some((delta) => delta < 0) ? [{ ...NO_REQUIREMENT, ...details, transaction }] : [];
}

function listEnemyChanges(
  context: RoomContext,
  pickups: Record<string, CounterChange>,
): Required<Omit<RoomEffects, "fights">> {
  const { game, world, index, getScript } = context;
  const { roster } = world.rooms[index];
  const defeatChange = game.onDefeat && summariseScript(context, getScript(game.onDefeat));
  const dropChanges = [...new Set(game.drops)].flatMap((drop) =>
    Object.entries(pickups).flatMap(([name, change]) => (name.toLowerCase() === drop.toLowerCase() ? change : [])),
  );
  const changes = roster.enemyTypes.length > 0 ? [...dropChanges, ...(defeatChange ? [defeatChange] : [])] : [];
  const details = { origin: "enemies", source: roster.source, description: "defeat the enemies repeatedly" } as const;
  const surpluses = changes.flatMap((change) => createSources(change, false, { ...NO_REQUIREMENT, ...details }));
  // A room that need not be cleared may have an enemy that cannot be defeated. It is then no source.
  const fights = surpluses.length > 0 && roster.flag === undefined ? listFights({ ...context, errors: [] }) : [];
  const refills = fights
    .filter(({ region, assumptions }) => assumptions.length === 0 && canReenterRoom(context, index, region))
    .flatMap((fight) => changes.flatMap((change) => createSources(change, true, { ...fight, ...details })));
  const assumptions = [{ claim: "the hero can avoid what defeating these enemies costs", source: roster.source }];
  return {
    counterSources: [...surpluses, ...refills],
    scriptEffects: changes.flatMap(({ deltas }) => createLoss(deltas, { ...details, assumptions })),
  };
}

function listPickupSources(context: RoomContext, pickups: Record<string, CounterChange>): CounterSource[] {
  const { world, analyses, index } = context;
  return world.rooms[index].objects.flatMap((origin) => {
    if (origin.kind !== "item") return [];
    const { item, flag, after, source } = origin;
    const region = analyses[index].regionMap.getRegionIndex(convertPointToTile(origin));
    const requirement = { ...NO_REQUIREMENT, conditions: after ? [after] : [] };
    const details = { ...requirement, origin, region, source, description: `take the ${item} repeatedly` };
    // The switch and the enemies reset too, so only a saved condition is certain to hold again.
    const canRepeat = flag === undefined && after?.kind !== "switch" && canReenterRoom(context, index, region);
    return createSources(flag === undefined ? pickups[item] : omitGains(pickups[item]), canRepeat, details);
  });
}

/** Returns `effects` with the room's counter sources, which replace each gain that a script can repeat. */
export function addCounterSources(
  context: RoomContext,
  pickups: Record<string, CounterChange>,
  effects: RoomEffects,
): RoomEffects {
  const { game, story, getScript } = context;
  const counterSources: CounterSource[] = [];
  const scriptEffects = effects.scriptEffects.flatMap((effect) => {
    const { transaction } = effect;
    if (!transaction) return effect;
    const parts = [transaction, ...transaction.items.map((item) => pickups[item])];
    const change = {
      deltas: story.counters.map((_, counter) => parts.reduce((sum, { deltas }) => sum + deltas[counter], 0)),
      surplusCounters: parts.flatMap(({ surplusCounters = [] }) => surplusCounters),
    };
    const isSource = transaction.isRepeatable && change.deltas.every((delta) => delta >= 0);
    counterSources.push(
      ...createSources(isSource ? change : omitGains(change), isSource, { ...effect, origin: effect }),
    );
    if (!isSource) return effect;
    return transaction.flags.length > 0 ? { ...effect, transaction: { ...transaction, items: [], deltas: [] } } : [];
  });
  if (story.counters.length === 0) return { ...effects, scriptEffects };

  const enemyChanges = listEnemyChanges(context, pickups);
  if (game.onDeath) {
    // The player can avoid dying, so its cost needs no assumption.
    const script = getScript(game.onDeath);
    const change = summariseScript(context, script, [...script.transitions]);
    const details = { ...NO_REQUIREMENT, source: script.source, description: "die" };
    scriptEffects.push(...createLoss(change.deltas, details));
    counterSources.push(
      ...createSources(
        {
          ...change,
          surplusCounters: script.transitions.flatMap((transition) => {
            const { deltas, surplusCounters } = summariseTransition(context, transition);
            return [...surplusCounters, ...deltas.keys().filter((counter) => deltas[counter] > 0)];
          }),
        },
        false,
        { ...details, origin: details },
      ),
    );
  }
  return {
    ...effects,
    scriptEffects: [...scriptEffects, ...enemyChanges.scriptEffects],
    counterSources: [...counterSources, ...enemyChanges.counterSources, ...listPickupSources(context, pickups)],
  };
}

/** The proof remembers that a counter once reached a minimum. For a move, that is exact only if it never decreases. */
export function listThresholdAssumptions(
  { world, story }: GameContext,
  { rooms, pickupDeltas = {} }: GameEffects,
): ProofAssumption[] {
  const changes = [
    ...Object.values(pickupDeltas),
    ...rooms.flatMap(({ scriptEffects }) => scriptEffects.map(({ transaction }) => transaction?.deltas ?? [])),
  ];
  return rooms.flatMap(({ fights, scriptEffects }, index) =>
    [
      ...fights.map((fight) => ({
        ...fight,
        source: world.rooms[index].roster.source,
        description: "defeat the enemies",
      })),
      ...scriptEffects.filter(({ sets, destination }) => destination || sets?.kind === "switch"),
    ].flatMap(({ minimums = [], source, description }) =>
      story.counters.flatMap(({ name }, counter) =>
        minimums[counter] > 0 && changes.some((deltas) => deltas[counter] < 0)
          ? { claim: `the hero has enough ${name} each time that it must ${description}`, source }
          : [],
      ),
    ),
  );
}
