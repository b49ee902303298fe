/** The parts of the world graph's action edges that concern counters, and items that are given or picked up. */
import type { CounterSource, GameEffects, GameSymbols, Transaction } from "../model.ts";
import { type CounterRule, createCounterRule, type GraphCounter } from "./counters.ts";

/** The change that an action edge makes to a search state. */
export interface StateChange {
  /** Unless the edge is repeatable, it applies only while the first of these is clear. */
  readonly setsBits: readonly number[];
  /** The change in the key count: 1 for a pickup, -1 for an unlock. */
  readonly keyDelta: number;
  readonly counterRule?: CounterRule;
  readonly isRepeatable?: boolean;
}

export class StateChangeFactory {
  readonly counters: readonly GraphCounter[];
  private readonly effects: GameEffects;
  private readonly symbols?: GameSymbols;
  private readonly getBit: (name: string) => number;

  /** `getBit` returns the state bit of a name, and allocates it if it is new. */
  constructor(effects: GameEffects, symbols: GameSymbols | undefined, getBit: (name: string) => number) {
    this.effects = effects;
    this.symbols = symbols;
    this.getBit = getBit;
    this.counters = (effects.counters ?? []).map((counter) => ({
      ...counter,
      surplusBit: getBit(`a surplus of ${counter.name}`),
      refillBit: getBit(`a refill of ${counter.name}`),
    }));
  }

  /** Includes the effects of picking up each of the transaction's items. */
  createTransaction({ flags, items, deltas, isRepeatable }: Transaction, minimums?: readonly number[]): StateChange {
    const { pickupFlags, pickupDeltas } = this.effects;
    const isKeyItem = (item: string): boolean => this.symbols?.items[item].opensLocks ?? false;
    const totalDeltas = this.counters.map((_, counter) =>
      items.reduce((sum, item) => sum + (pickupDeltas?.[item]?.[counter] ?? 0), deltas[counter] ?? 0),
    );
    const ownedItems = flags.length > 0 ? items.filter((item) => !isKeyItem(item)) : [];
    const counterRule = createCounterRule(this.counters, minimums, totalDeltas);
    return {
      setsBits: [...flags, ...ownedItems.map(this.getBit), ...items.flatMap((item) => pickupFlags[item] ?? [])],
      keyDelta: items.filter(isKeyItem).length,
      ...(counterRule && { counterRule }),
      ...(isRepeatable && { isRepeatable }),
    };
  }

  /**
   * A move cannot test a counter. It needs instead the bit that this change sets, which records that the counters once
   * reached `minimums`. Returns undefined if they are all 0.
   */
  createThreshold(minimums?: readonly number[]): StateChange | undefined {
    const counterRule = createCounterRule(this.counters, minimums);
    const amounts = this.counters.flatMap(({ name }, counter) =>
      minimums?.[counter] ? `${minimums[counter]} ${name}` : [],
    );
    return counterRule && { setsBits: [this.getBit(amounts.join(" and "))], keyDelta: 0, counterRule };
  }

  createSurplus({ counter }: CounterSource): StateChange {
    return { setsBits: [this.counters[counter].surplusBit], keyDelta: 0 };
  }

  createRefill({ counter, minimums }: CounterSource): StateChange {
    const deltas = this.counters.map(({ max }, index) => (index === counter ? max : 0));
    const counterRule = createCounterRule(this.counters, minimums, deltas);
    return { setsBits: [this.counters[counter].refillBit], keyDelta: 0, counterRule, isRepeatable: true };
  }
}
