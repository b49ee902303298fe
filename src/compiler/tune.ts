/**
 * Iterative compilation. A pass can only estimate its gain, which depends on the passes after it and on register
 * allocation. So a small program is compiled several times, each with one decision reversed, and the machine code is
 * compared.
 */
import type { Cost } from "./analysis/cost.ts";
import type { CostModel } from "./cost-model.ts";

export interface Configuration {
  readonly costModel: CostModel;
  readonly checked: boolean;
  /** Whether the checks of a `checked` compilation are deleted from its machine code. */
  readonly stripsChecks?: boolean;
}

export interface TrialResult extends Cost {
  /** Whether a run-time check remains in the code. */
  readonly hasCheck: boolean;
}

/** Compiles a copy of the program, and measures its machine code. */
export type TrialCompiler = (configuration: Configuration) => TrialResult;

/** The limit on the total size of the trials of one search, in bytes of code, to which their time is proportional. */
const MAX_TRIAL_BYTES = 8000;
/** The fixed cost of a trial, in the same unit. */
const TRIAL_OVERHEAD_BYTES = 40;
const MAX_ROUNDS = 2;

/** The decision for a wider instruction search. It is slow, so it is tried last, and only on a small program. */
export const WIDE_SEARCH_KEY = "widen the search";
const MAX_WIDE_SEARCH_BYTES = 600;

/** Estimates are inexact, so a new unchecked compilation may take only this share of the checked one's cycles. */
const MAX_UNCHECKED_CYCLE_RATIO = 0.96;

interface Variant extends Omit<Configuration, "costModel"> {
  readonly bytesPerCycle: number;
  readonly overrides: ReadonlyMap<string, boolean>;
}

interface Trial extends Variant, TrialResult {
  /** Every decision that the compilation made, in order. */
  readonly decisions: ReadonlyMap<string, boolean>;
}

const overrideDecision = (variant: Variant, key: string, result: boolean): Variant => ({
  ...variant,
  overrides: new Map(variant.overrides).set(key, result),
});

/** Returns the variant of `configuration` that gave the best trial. */
export function tuneConfiguration({ costModel, checked }: Configuration, compileTrial: TrialCompiler): Configuration {
  const createConfiguration = (variant: Variant, decisions?: Map<string, boolean>): Configuration => ({
    checked: variant.checked,
    stripsChecks: variant.stripsChecks,
    costModel: {
      ...costModel,
      bytesPerCycle: variant.bytesPerCycle,
      decide(key, isRecommended): boolean {
        const result = variant.overrides.get(key) ?? isRecommended;
        decisions?.getOrInsert(key, result);
        return result;
      },
    },
  });
  const runTrial = (variant: Variant): Trial => {
    const decisions = new Map<string, boolean>();
    return { ...variant, ...compileTrial(createConfiguration(variant, decisions)), decisions };
  };

  /** A hill climb from `start`, which prefers any trial within `maxCycles` to one that is not. */
  const findBestTrial = (start: Variant, maxCycles = Infinity): Trial => {
    const computeScore = ({ cycles, bytes }: Trial): number =>
      costModel.cycleWeight * Math.log(cycles) + Math.log(bytes) + Math.max(0, cycles - maxCycles) * MAX_TRIAL_BYTES;
    let best = runTrial(start);
    let remainingBytes = MAX_TRIAL_BYTES;
    const tryVariant = (variant: Variant): void => {
      const trial = runTrial(variant);
      remainingBytes -= trial.bytes + TRIAL_OVERHEAD_BYTES;
      if (computeScore(trial) < computeScore(best)) best = trial;
    };
    // The exchange rate at which the passes' estimates agree with the score.
    tryVariant({ ...best, bytesPerCycle: (costModel.cycleWeight * best.bytes) / best.cycles });
    // A decision is tried again only if another has changed since its last trial.
    const lastBaselines = new Map<string, Trial>();
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const triedKeys = new Set([WIDE_SEARCH_KEY]);
      while (remainingBytes > best.bytes) {
        const next = best.decisions.entries().find(([key]) => !triedKeys.has(key) && lastBaselines.get(key) !== best);
        if (!next) break;
        const [key, result] = next;
        tryVariant(overrideDecision(best, key, !result));
        triedKeys.add(key);
        lastBaselines.set(key, best);
      }
    }
    if (best.bytes <= MAX_WIDE_SEARCH_BYTES) tryVariant(overrideDecision(best, WIDE_SEARCH_KEY, true));
    return best;
  };

  // An unchecked build starts from the checked one, so that it is not slower.
  const best = findBestTrial({ checked: true, bytesPerCycle: costModel.bytesPerCycle, overrides: new Map() });
  if (checked || !best.hasCheck) return createConfiguration(best);
  const start = overrideDecision({ ...best, checked, overrides: best.decisions }, WIDE_SEARCH_KEY, false);
  const stripped = runTrial({ ...best, stripsChecks: true });
  const maxCycles = Math.min(stripped.cycles, MAX_UNCHECKED_CYCLE_RATIO * best.cycles);
  const unchecked = findBestTrial(start, maxCycles);
  return createConfiguration(unchecked.cycles <= maxCycles ? unchecked : stripped);
}
