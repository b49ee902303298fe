/** Derives the effects of a game's scripts from their lowered code, and proves the game winnable with them. */

import type { Program } from "../../compiler/ir/types.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import type { EffectKindsByScript } from "../schema/feature.ts";
import type { GameTables } from "../schema/tables.ts";
import type { Condition, GameEffects, GameSymbols, ProofAssumption, Requirement, World } from "../world/index.ts";
import { getConditionKey } from "../world/proof/requirements.ts";
import { checkWinnability } from "../world/proof/winnable.ts";
import { analyseRooms } from "../world/spawn/safety.ts";
import type { RoomArena } from "./arenas.ts";
import { addCounterSources, listPickupChanges, listThresholdAssumptions } from "./counter-sources.ts";
import { type EngineModule, isFlagQuery, parseQuery } from "./effect-model.ts";
import { listEnemyTypes, listFights, type RoomContext } from "./fights.ts";
import { checkFlagOwners, listPickupFlags, listScriptEffects } from "./flag-effects.ts";
import { checkEndlessMessages, listHindrances, type ScriptRole } from "./hindrances.ts";
import { checkObjectApiUse, listObjectScripts } from "./object-scripts.ts";
import { deriveObjectEffects, type RoomObjectEffects, removeHazards } from "./objects.ts";
import { type GameContext, getFlagCondition, getRoomScript, type StoryFacts } from "./room-context.ts";
import { analyseScripts, type ScriptAnalysis, throwIfAny } from "./script-analysis.ts";
import { checkSpawnPosition, listScriptSpawns } from "./spawns.ts";
import { checkStoryScripts, derivePrologue } from "./story-checks.ts";
import { isCounterQuery } from "./story-model.ts";
import { computeQueueLength } from "./text-queue.ts";
import { checkSelectable, listUsableItems } from "./weapons.ts";

export interface GameToProve {
  /** The result of `lowerScripts`. */
  readonly program: Program;
  /** Its tables are bound to `tables`. */
  readonly engine: EngineModule;
  readonly game: GameDefinition;
  readonly cast: GameSymbols;
  readonly world: World;
  readonly tables: GameTables;
}

export interface GameProof {
  /** The game's symbols, with the derived effects. */
  readonly cast: GameSymbols;
  /** What the proof of winnability takes as true without having proved it. */
  readonly assumptions: readonly ProofAssumption[];
  /** Without it, the timing scenarios assume that any script can have any effect. */
  readonly effectKinds?: EffectKindsByScript;
}

/** Returns the keys of the conditions that the statements of `rooms`, or `scripts`, depend on. */
function listTestedConditions(
  context: GameContext,
  rooms: World["rooms"],
  scripts: Iterable<ScriptAnalysis>,
): Set<string> {
  const conditions = [
    ...rooms.flatMap(({ gates }) => gates.map((gate) => (gate.kind === "door" ? gate.until : undefined))),
    ...rooms.flatMap(({ objects }) => objects.map(({ after }) => after)),
    ...rooms.flatMap(({ customObjects }) => customObjects.flatMap(({ after, until }) => [after, until])),
    ...[...scripts]
      .flatMap(({ queries }) => queries)
      .map((query) => (isFlagQuery(query) ? getFlagCondition(context, parseQuery(query)[0]) : undefined)),
  ];
  return new Set(conditions.filter((condition) => condition !== undefined).map(getConditionKey));
}

function collectStoryFacts({ storyApi }: EngineModule, scripts: readonly ScriptAnalysis[]): StoryFacts {
  const counterQueries = scripts.flatMap(({ queries }) => queries.filter(isCounterQuery));
  const counters = counterQueries.length > 0 ? storyApi.listCounters() : [];
  return {
    counters: counters.map(({ name, initial, max }) => ({ name, initial, max })),
    testedCounters: new Set(counterQueries.map((query) => parseQuery(query)[0])),
    gifts: storyApi.gifts.resources,
    destinations: storyApi.destinations.resources,
    spawns: storyApi.scriptSpawns.resources,
    spawnsByRoom: new Map(),
  };
}

function deriveEffects(context: GameContext): {
  effects: GameEffects;
  assumptions: ProofAssumption[];
  queueLength: number;
  arenas: RoomArena[];
} {
  const { game, world, tables, getScript } = context;
  const errors: Diagnostic[] = [];
  const usableItems = listUsableItems(context);
  const roles = new Map<ScriptAnalysis, ScriptRole>();
  const addScript = (script: object, role: ScriptRole): ScriptAnalysis => {
    roles.set(getScript(script), role);
    return getScript(script);
  };
  const itemScripts = tables.items.items.map(({ take }) => addScript(take, "take"));
  for (const { script } of usableItems) roles.set(script, "use");
  itemScripts.push(...usableItems.map(({ script }) => script));
  const gameScripts = [game.onNewGame, game.onRoomEnter, game.onDeath, game.onFrame, game.onDefeat].flatMap((script) =>
    script ? addScript(script, "room") : [],
  );
  const scriptsByRoom = world.rooms.map(({ script }, index) => [
    ...itemScripts,
    ...gameScripts,
    ...listEnemyTypes(context, index).map(({ behave }) => addScript(behave, "enemy")),
    ...listObjectScripts(context, index).map((entry) => addScript(...entry)),
    ...(script ? [addScript(getRoomScript(context, index), "room")] : []),
  ]);
  const startRoom = world.start.room;
  const spawns = scriptsByRoom.flatMap((scripts, index) =>
    scripts
      .filter((script) => index === startRoom || !game.onNewGame || script !== getScript(game.onNewGame))
      .flatMap((script) => listScriptSpawns(context, script, index, gameScripts.includes(script))),
  );
  for (const [index, roomSpawns] of Map.groupBy(spawns, ({ room }) => room)) {
    context.story.spawnsByRoom.set(
      index,
      roomSpawns.map(({ spawn }) => context.story.spawns[spawn]),
    );
    scriptsByRoom[index].push(...listEnemyTypes(context, index).map(({ behave }) => addScript(behave, "enemy")));
    errors.push(...roomSpawns.flatMap((spawn) => checkSpawnPosition(context, spawn)));
  }
  throwIfAny([...checkFlagOwners(context, [...roles.keys()]), ...checkObjectApiUse(context, [...roles.keys()])]);

  const arenas: RoomArena[] = [];
  const exposureCache = new Map<string, Requirement[]>();
  const testedFlags = listTestedConditions(context, world.rooms, roles.keys());
  const isTested = (condition: Condition): boolean => testedFlags.has(getConditionKey(condition));
  const storyChecks = checkStoryScripts(context, roles, isTested);
  const prologue = derivePrologue(context, isTested, storyChecks.errors);
  throwIfAny(storyChecks.errors);
  const pickupChanges = listPickupChanges(context);
  const objectEffects: RoomObjectEffects[] = [];
  const rooms = world.rooms.map((room, index) => {
    const roomContext: RoomContext = {
      ...context,
      index,
      usableItems,
      errors,
      arenas,
      exposureCache,
      scripts: scriptsByRoom[index],
    };
    const testedLocally = listTestedConditions(context, [room], scriptsByRoom[index]);
    const isRelevant = (condition: Condition): boolean =>
      (condition.kind === "flag" ? testedFlags : testedLocally).has(getConditionKey(condition));
    const objects = deriveObjectEffects(roomContext, isRelevant);
    const scriptEffects = [...listScriptEffects(roomContext, isRelevant), ...objects.scriptEffects];
    const mustBeCleared =
      context.analyses[index].combatRegion !== undefined ||
      [...scriptEffects, ...objects.effects].some(({ conditions }) =>
        conditions.some(({ kind }) => kind === "cleared"),
      );
    objectEffects.push(objects);
    return addCounterSources(roomContext, pickupChanges, {
      scriptEffects,
      fights: mustBeCleared ? listFights(roomContext) : [],
    });
  });

  const crackedWall = world.rooms.flatMap(({ gates }) => gates).find(({ kind }) => kind === "cracked");
  const blastItems = usableItems.filter(({ blasts }) => crackedWall && blasts.length > 0);
  if (crackedWall) errors.push(...checkSelectable(blastItems, crackedWall.source));
  const blasts = blastItems.flatMap((item) =>
    item.replacedBy ? [] : item.blasts.map((blast) => ({ ...blast, usedItem: item.name })),
  );
  for (const [script, role] of roles)
    if (role !== "use" && role !== "take") errors.push(...checkEndlessMessages(script));
  const pickupFlags = listPickupFlags(context, errors);
  throwIfAny(errors);

  const pickupDeltas = Object.fromEntries(Object.entries(pickupChanges).map(([name, { deltas }]) => [name, deltas]));
  const effects = {
    rooms,
    objects: objectEffects,
    blasts,
    pickupFlags,
    pickupDeltas,
    prologue,
    counters: context.story.counters,
  };
  const assumptions = [
    ...storyChecks.assumptions,
    ...listThresholdAssumptions(context, effects),
    ...rooms.flatMap(({ counterSources = [] }) =>
      counterSources.flatMap((source) => (source.isRenewable ? source.assumptions : [])),
    ),
    ...[...rooms.flatMap(({ scriptEffects, fights }) => [...scriptEffects, ...fights]), ...blasts].flatMap(
      (requirement) => requirement.assumptions,
    ),
    ...objectEffects.flatMap((objects) => objects.assumptions),
    ...[...roles].flatMap(([script, role]) => listHindrances(script, role)),
  ];
  const queueLength = Math.max(
    ...scriptsByRoom.map((scripts) => computeQueueLength(scripts, (script) => roles.get(script))),
  );
  return { effects, assumptions, queueLength, arenas };
}

/** Throws a `CompileError`. */
export function proveGame({ program, engine, game, cast, world, tables }: GameToProve): GameProof {
  const analyses = analyseRooms(world, cast);
  const scripts = analyseScripts(program, engine);
  const story = collectStoryFacts(engine, [...scripts.values()]);
  const { effects, assumptions, queueLength, arenas } = deriveEffects({
    game,
    world,
    tables,
    analyses,
    getScript: (script) => scripts.get(script) as ScriptAnalysis,
    story,
  });
  for (const [index, spawns] of story.spawnsByRoom)
    for (const spawn of spawns)
      engine.storyApi.roomSpawns.request({ room: world.rooms[index].name, spawn: story.spawns.indexOf(spawn) });
  for (const arena of arenas) engine.arenas.request(arena);
  if (queueLength > 0) engine.storyApi.queueLengths.request(queueLength);
  const symbols = { ...cast, effects };
  throwIfAny(checkWinnability(world, analyses, symbols));
  const effectsWithoutHazards = removeHazards(world, effects);
  if (effectsWithoutHazards) throwIfAny(checkWinnability(world, analyses, { ...cast, effects: effectsWithoutHazards }));
  const distinctAssumptions = new Map(
    assumptions.map(({ claim, source: { file, line, column } }) => [
      `${file} ${line} ${claim}`,
      { claim, source: { file, line, column } },
    ]),
  );
  const effectKinds = new Map(scripts.entries().map(([script, { effects }]) => [script, new Set(effects.keys())]));
  return { cast: symbols, effectKinds, assumptions: [...distinctAssumptions.values()] };
}
