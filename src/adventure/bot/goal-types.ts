import type { GraphEdge } from "../world/proof/graph.ts";
import type { NavigationGrid } from "./distance-field.ts";
import type { StateReader } from "./state-reader.ts";

export interface Goal {
  readonly step: GraphEdge;
  /** Returns true in the frame in which the goal is achieved, but not necessarily afterwards. */
  isDone(reader: StateReader): boolean;
  /** The index of the equipment that the goal requires. */
  readonly item?: number;
  /** Undefined for a fight or a puzzle, which has no fixed destination. */
  readonly navigator?: Navigator;
  /** If true, the inputs that achieve it must be searched for. */
  readonly isPuzzle?: boolean;
}

export interface Navigator {
  getDistance(reader: StateReader, grid: NavigationGrid): number;
  chooseInput(reader: StateReader, grid: NavigationGrid): number;
}
