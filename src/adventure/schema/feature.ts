/** The part of a feature that the runtime and the proofs read. tables/feature.ts adds table generation. */
import type { CallModel } from "../../compiler/effects/model.ts";
import type { Assumption } from "../../lang/scenario.ts";
import type { Hooks } from "./hooks.ts";

/** A room whose timing scenarios are being generated. */
export interface ScenarioRoom {
  readonly index: number;
  /** For each enemy slot, the indexes of the enemy types that it can hold. */
  readonly slotTypes: readonly (readonly number[])[];
  /** Returns whether a script that can run in the room has an effect of `kind`. */
  canHaveEffect(kind: string): boolean;
}

/** The kinds of effect that each of a game's scripts can have, by its function. */
export type EffectKindsByScript = ReadonlyMap<unknown, ReadonlySet<string>>;

export interface FeatureTiming {
  /** Returns constraints on the feature's state that hold whenever a frame starts in `room`. They tighten the bound. */
  listAssumptions?(room: ScenarioRoom): Assumption[];
  /** The only functions through which a script may write constrained state. Each must preserve the assumptions. */
  readonly writers?: readonly object[];
}

export interface FeatureProof {
  /** The feature's script API functions, each with the model that replaces it in effect derivation. */
  readonly callModels?: ReadonlyMap<object, CallModel>;
  /** Is lowered but never linked. Directly calls each script that the feature runs, so that the proof analyses it. */
  startScripts?(): void;
}

/** A variable that saves hold, as its offset from `min`. */
export interface SavedField {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readOffset(): number;
  writeOffset(offset: number): void;
}

/** The sprites that a feature draws itself. Each `animation` indexes `AnimationTables.unbanked`. */
export interface FeatureSprites<Tables = object> {
  /** Returns every animation that the room at `index` can show. Those that it starts with have a position. */
  listRoomSprites(tables: Tables, index: number): { animation: number; position?: { x: number; y: number } }[];
  /** In a game with several sprite banks, returns `tables` with each animation replaced by the result of `relocate`. */
  relocateSprites(
    tables: Tables,
    relocate: (animation: number, roomIndex: number) => { animation: number; frameBase: number },
  ): Tables;
}

export interface FeatureBehaviour {
  /** The name of its directory in features/. */
  readonly name: string;
  readonly hooks?: Partial<Hooks>;
  readonly sprites?: FeatureSprites;
  readonly timing?: FeatureTiming;
  readonly proof?: FeatureProof;
}

/** The features that one game uses. */
export interface UsedFeatures {
  readonly features: readonly FeatureBehaviour[];
  readonly tablesByName: ReadonlyMap<string, object>;
  readonly getHook: <Name extends keyof Hooks>(name: Name) => Hooks[Name];
}

/** The kind of an effect that only the timing scenarios read: the launch of a projectile. */
export const FIRE_EFFECT = "fire";
