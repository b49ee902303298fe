import type { SourceLocation } from "../diagnostics/source-location.ts";
import type { OptimisationLevel } from "./machine-code.ts";

/** The trade-off between cycles and bytes of an optimisation level. Passes read this, never the level's name. */
export interface CostModel {
  /** The code growth, in bytes, that is acceptable to save one cycle per execution of an entry function. */
  readonly bytesPerCycle: number;
  /** The relative growth that is acceptable for a relative saving: 2 accepts 2% more bytes for 1% fewer cycles. */
  readonly cycleWeight: number;
  /**
   * Returns whether to apply the optional transformation `key`, for which a pass's estimate gave `isRecommended`. Both
   * results must lead to correct code: `tune.ts` compiles with each, and keeps the better.
   */
  readonly decide: (key: string, isRecommended: boolean) => boolean;
}

const acceptRecommendation: CostModel["decide"] = (_, isRecommended) => isRecommended;

export const COST_MODELS: Record<OptimisationLevel, CostModel> = {
  size: { bytesPerCycle: 0.01, cycleWeight: 0.25, decide: acceptRecommendation },
  balanced: { bytesPerCycle: 0.5, cycleWeight: 2, decide: acceptRecommendation },
  speed: { bytesPerCycle: 300, cycleWeight: 30, decide: acceptRecommendation },
};

export const isProfitable = (costModel: CostModel, cyclesSaved: number, bytesAdded: number): boolean =>
  cyclesSaved * costModel.bytesPerCycle > bytesAdded;

/** Returns the key of a decision. Every inlined or unrolled copy of the code at `source` shares it. */
export const getDecisionKey = (transformation: string, source: SourceLocation | undefined): string =>
  `${transformation} ${source?.file}:${source?.line}:${source?.column}`;

/** Returns the model for code that runs `frequency` times as often. */
export const scaleCostModel = (costModel: CostModel, frequency: number): CostModel => ({
  ...costModel,
  bytesPerCycle: costModel.bytesPerCycle * frequency,
});
