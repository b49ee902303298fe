/** Records a game's saves, and checks that those of its earlier releases still load and can be won. */
import type { Diagnostic } from "../../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import { LIMITS } from "../limits.ts";
import type { World } from "../model.ts";
import { hasAllBits, isMove, type SearchState, type TransitionSystem } from "../proof/transitions.ts";
import {
  createIncompatibleSavesDiagnostic,
  createSaveSearchLimitDiagnostic,
  createStrandedSaveDiagnostic,
} from "./diagnostics.ts";
import { type CurrentGraph, containsAll, createBitSet } from "./graphs.ts";
import { LOCK_FILE, type ReleasedFlag, type ReleasedSaves } from "./lock.ts";
import { proveSavesWinnable } from "./save-proof.ts";

export function listFlagRoles({ flags, rooms }: World): ReleasedFlag[] {
  const roles = new Map<number | undefined, string>();
  for (const { name, roster, gates, objects, customObjects } of rooms) {
    roles.set(roster.flag, `enemies in ${name}`);
    for (const { sets, item, name: objectName } of customObjects)
      if (sets?.kind === "flag") roles.set(sets.flag, `${item ?? objectName} in ${name}`);
    for (const setter of [...gates, ...objects])
      if ("flag" in setter) roles.set(setter.flag, `${setter.kind === "item" ? setter.item : setter.kind} in ${name}`);
  }
  return flags.map(({ id, name }) => ({ id, name, role: roles.get(id) ?? "" }));
}

/** A flag may change its name or its role in one release, but not both: that is a new flag with an old number. */
function checkFlagIds(world: World, releases: readonly ReleasedSaves[], current: ReleasedSaves): Diagnostic[] {
  const releasedFlags = releases.flatMap(({ flags }) => flags);
  return current.flags.flatMap(({ id, name, role }, index) => {
    const { source } = world.flags[index];
    const predecessor = releasedFlags.findLast((flag) => flag.id === id);
    if (predecessor && predecessor.name !== name && predecessor.role !== role) {
      return createIncompatibleSavesDiagnostic(
        source,
        `flag ${name} has the number ${id}, which released saves use for the flag ${predecessor.name}`,
        `Remove the number, so that the build assigns an unused one. If it is the same flag, rename it in ${LOCK_FILE} too.`,
      );
    }
    const namesake = releases[releases.length - 1].flags.find((flag) => flag.name === name);
    if (!namesake || namesake.id === id) return [];
    const cause = `flag ${name} has the number ${id}, but its number in released saves is ${namesake.id}`;
    return createIncompatibleSavesDiagnostic(
      source,
      cause,
      `Write \`flag ${name}\` or \`flag ${namesake.id} ${name}\`.`,
    );
  });
}

/** Returns the cause and the fix of each change to the `saves` option that would lose the data of `released`. */
function listOptionConflicts(released: ReleasedSaves, current: ReleasedSaves): [string, string][] {
  const conflicts: [string, string][] = [];
  if (released.name !== current.name)
    conflicts.push([
      `saves.name is "${current.name}", but released saves have "${released.name}"`,
      "Restore the name.",
    ]);
  if (released.saveKey !== current.saveKey && released.saveKey !== "false") {
    const cause = `saves.saveKey is ${current.saveKey}, but it was released as ${released.saveKey}`;
    conflicts.push([cause, "Restore the option, so that the game finds its players' saves."]);
  }
  // The engine's own fields, whose names have no block prefix, are clamped to their current ranges.
  for (const { name, min, max } of released.layout.fields.filter((field) => field.name.includes("."))) {
    const field = current.layout.fields.find((candidate) => candidate.name === name);
    if (field?.min === min && field.max >= max) continue;
    conflicts.push([
      `released saves hold \`${name}\` from ${min} to ${max}, but ${field ? `its range is ${field.min} to ${field.max}` : "saves.state does not list it"}`,
      `Keep it in saves.state, with a minimum of ${min} and a maximum of at least ${max}.`,
    ]);
  }
  return conflicts;
}

/** Returns the steps that remain blocked after the hero in `state` has done everything possible. */
function listBlockedSteps(system: TransitionSystem, state: SearchState): { source: SourceLocation; text: string }[] {
  const { state: endState } = system.saturateState(state, () => true);
  const reached = system.findReachableNodes(endState);
  const locks = system.actionEdges.filter(({ keyDelta }) => keyDelta < 0);
  return [...system.graph.moveEdges, ...system.graph.actionEdges].flatMap((edge) => {
    if (!reached[edge.from] || hasAllBits(endState.bits, edge.needs) || (isMove(edge) && reached[edge.to])) return [];
    const { room, description, source, needs } = edge;
    const missingBit = needs.find((bit) => !endState.bits[bit]) as number;
    const requirement = locks.some(({ setsBits }) => setsBits[0] === missingBit)
      ? "a key"
      : system.graph.bitNames[missingBit];
    return { source, text: `In ${room.name}, ${description} (${source.file}:${source.line}): requires ${requirement}` };
  });
}

function checkSavesWinnable(world: World, released: ReleasedSaves, graph: CurrentGraph): Diagnostic[] {
  const releaseNumber = world.releases.findIndex(({ saves }) => saves === released) + 1;
  const result = proveSavesWinnable(released.graph, graph);
  const startSource = world.rooms[world.start.room].source;
  if (result.kind !== "stranded")
    return result.kind === "proved"
      ? []
      : [createSaveSearchLimitDiagnostic(startSource, releaseNumber, LIMITS.searchStates)];
  const flagNames = released.flags
    .filter(({ id }) => containsAll(result.flags, createBitSet([id])))
    .map(({ name }) => name);
  const blockedSteps = listBlockedSteps(graph.system, result.state);
  return [
    createStrandedSaveDiagnostic(blockedSteps[0]?.source ?? startSource, releaseNumber, [
      `Flags of the save: ${flagNames.join(", ") || "none"}`,
      `Keys: ${result.state.keyCount}. Respawn point: ${released.layout.checkpoints[result.checkpoint]}`,
      ...[...new Set(blockedSteps.map(({ text }) => text))].slice(0, 8),
    ]),
  ];
}

/** `current` is undefined for a game without saves. Conflicts in the `saves` option are reported at `optionSource`. */
export function checkReleases(
  world: World,
  current: { readonly saves: ReleasedSaves; readonly graph: CurrentGraph } | undefined,
  optionSource: SourceLocation,
): Diagnostic[] {
  const allReleases = world.releases.flatMap(({ saves }) => saves ?? []);
  const latest = allReleases.at(-1);
  if (!latest) return [];
  if (!current) {
    const fix = `Restore the option. To remove saving from the game, delete ${LOCK_FILE}.`;
    return [
      {
        ...createIncompatibleSavesDiagnostic(optionSource, "the game was released with `saves`, but has none", ""),
        fix,
      },
    ];
  }
  const { saves, graph } = current;
  if (saves.version < latest.version) {
    const cause = `saves.version is ${saves.version}, but it was released as ${latest.version}`;
    return [createIncompatibleSavesDiagnostic(optionSource, cause, `Set it to ${latest.version}.`)];
  }
  if (saves.version > latest.version) return [];
  const releases = allReleases.filter(({ version }) => version === saves.version);
  const conflicts = [
    ...listOptionConflicts(latest, saves).map((conflict) =>
      createIncompatibleSavesDiagnostic(optionSource, ...conflict),
    ),
    ...checkFlagIds(world, releases, saves),
  ];
  if (conflicts.length > 0) return conflicts;
  const distinctReleases = new Map(releases.map((release) => [JSON.stringify(release.graph), release]));
  return distinctReleases
    .values()
    .flatMap((release) => checkSavesWinnable(world, release, graph))
    .take(1)
    .toArray();
}
