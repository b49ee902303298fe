/** The requirements of a move into a region that overlaps obstacles. */
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import type { Passage, Room } from "../model.ts";
import { listObstacles } from "../rooms/obstacles.ts";
import { combineRequirements, NO_REQUIREMENT } from "./requirements.ts";

export interface LabelledPassage extends Passage {
  /** Replaces the location and description of the move. */
  readonly label?: { readonly source: SourceLocation; readonly description: string };
}

const OPEN_PASSAGES = [NO_REQUIREMENT];

/**
 * Returns the ways to pass all the obstacles in `gateMask`, a mask of the room's region map. `passages` has the
 * alternatives for each obstacle; without it, every obstacle is a wall.
 */
export function listPassages(
  room: Room,
  passages: readonly (readonly Passage[])[] = [],
  gateMask = 0,
): readonly LabelledPassage[] {
  const obstacleMask = gateMask >> room.gates.length;
  if (obstacleMask === 0) return OPEN_PASSAGES;
  return listObstacles(room).reduce<readonly LabelledPassage[]>((combined, { source, description }, index) => {
    if (!(obstacleMask & (1 << index))) return combined;
    return combined.flatMap((first) =>
      (passages[index] ?? []).map((second) => ({
        ...combineRequirements([first], [second])[0],
        interactions: [...(first.interactions ?? []), ...(second.interactions ?? [])],
        label: { source, description: `pass the ${description}` },
      })),
    );
  }, OPEN_PASSAGES);
}
