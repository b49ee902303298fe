/** Errors in what a game's scripts do to the engine and to the world. */
import type { Range } from "../../compiler/ir/types.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";

const createDiagnostic = (code: string, source: SourceLocation, cause: string, fix: string): Diagnostic => ({
  code,
  source,
  cause,
  fix,
});

const SWITCH_BEHAVIOUR_FIX =
  "To change an enemy's behaviour, test a flag or your own `ram` field in its `behave`, and branch with `yield*`.";
const MOVE_HERO_FIX = "To move the hero, use `warp` or `walkHeroTo`, or push with `hurtHero`.";

const ACCESS_FIXES: Readonly<Record<string, string>> = {
  "enemy.brain": SWITCH_BEHAVIOUR_FIX,
  "enemy.behaviourScript": SWITCH_BEHAVIOUR_FIX,
  "enemy.kind": "Test a slot with `isEnemy(slot)`. Change a type with `leaves`, or add an enemy with `summon`.",
  "enemy.animation": "Use `wear(self, sprite, pose)`.",
  "enemy.stun": "Use `self.invulnerable` to ignore hits, and `wait` to pause.",
  "hero.x": MOVE_HERO_FIX,
  "hero.y": MOVE_HERO_FIX,
  "hero.keys": "Give an item `opensLocks: true`. To award it from a script, use `giveItem`.",
  "counter.value": "Use `addToCounter(counter, amount)` or `setCounter(counter, value)`.",
  "hero.ammo": "Use `restock(amount)`.",
  "hero.item": "Use `has(item)`.",
};

/** `name` is `hero.FIELD` or `enemy.FIELD`. */
export const createInternalFieldDiagnostic = (source: SourceLocation, name: string, isReadable: boolean): Diagnostic =>
  createDiagnostic(
    "internal-field",
    source,
    isReadable
      ? `\`${name}\` is read-only in scripts: the proofs do not cover a write to it`
      : `\`${name}\` is internal to the engine: the proofs do not cover a script that uses it`,
    ACCESS_FIXES[name] ?? "Keep the value in your own `ram` field.",
  );

export const createScenarioWriteDiagnostic = (source: SourceLocation, name: string): Diagnostic =>
  createDiagnostic(
    "scenario-write",
    source,
    `this call writes \`${name}\`, which the proofs assume that scripts do not change`,
    "Remove the call, or pass it the kind of argument that docs/engine.md lists.",
  );

export const createSpeedRangeDiagnostic = (source: SourceLocation, { lo, hi }: Range, allowed: Range): Diagnostic =>
  createDiagnostic(
    "speed-range",
    source,
    `the speed ${lo === hi ? `is ${lo}` : hi - lo < Infinity ? `can be ${lo} to ${hi}` : "has no known bounds"}; ` +
      `expected ${allowed.lo} to ${allowed.hi}, because more could pass through a wall`,
    `Move in several calls, or bound the value with \`Math.min(Math.max(value, ${allowed.lo}), ${allowed.hi})\`.`,
  );

export const createScriptComplexityDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "script-too-complex",
    source,
    "this script has too many paths for its effects to be derived",
    "Put `yield` between its conditions, or test fewer flags and tiles in one frame.",
  );

export const createOwnedFlagDiagnostic = (source: SourceLocation, flag: string, owner: SourceLocation): Diagnostic =>
  createDiagnostic(
    "owned-flag",
    source,
    `the script sets the flag ${flag}, which records the progress of ${owner.file}:${owner.line}; that could strand the hero`,
    "Set a separate flag, and make doors and items depend on it with `until` and `after`.",
  );

export const createUnsetConditionDiagnostic = (source: SourceLocation, script: string, name: string): Diagnostic =>
  createDiagnostic(
    "never-set",
    source,
    `the script ${script} is declared to set \`${name}\`, but no input makes it do so in this room`,
    `Call ${name === "switch" ? "`throwSwitch()`" : `\`setFlag("${name}")\``} on a path that the hero can trigger, and check that each \`heroAt\` tile is floor.`,
  );

/** `clause` omits `name`, which the script's code at `codeSource` sets or needs. */
export const createIncompleteClauseDiagnostic = (
  source: SourceLocation,
  clause: "sets" | "needs",
  name: string,
  codeSource: SourceLocation,
): Diagnostic =>
  createDiagnostic(
    "incomplete-clause",
    source,
    `the script ${clause} \`${name}\` (${codeSource.file}:${codeSource.line}), which its \`${clause}\` clause omits`,
    `Add \`${name}\` to the clause, or remove the clause: the build derives it from the code.`,
  );

export const createPickupEffectDiagnostic = (source: SourceLocation, item: string): Diagnostic =>
  createDiagnostic(
    "pickup-effect",
    source,
    `item "${item}": \`take\` may set a flag only unconditionally, in equipment or an upgrade, and may not throw the switch`,
    "Make the door or item depend on the pickup's own `as` flag, or set the flag in a room script.",
  );

export const createUndefeatableEnemyDiagnostic = (
  source: SourceLocation,
  enemy: string,
  room: string,
  reason: string,
): Diagnostic =>
  createDiagnostic(
    "undefeatable-enemy",
    source,
    `room ${room} must be cleared, but enemy "${enemy}" cannot be defeated: ${reason}`,
    "Let the hero reach and damage it, or remove what depends on `cleared` in that room.",
  );

export const createUnselectableItemDiagnostic = (source: SourceLocation, item: string, other: string): Diagnostic =>
  createDiagnostic(
    "unselectable-item",
    source,
    `this needs the item ${item}, but with \`pause: false\` it cannot be selected once the hero has ${other}`,
    `Remove \`pause: false\`, or give only one item a \`use\`.`,
  );

export const createEndlessMessageDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "endless-message",
    source,
    "this message is shown again in the frame after it closes, so the hero can never move",
    "After the message, end the script or wait for the condition to change, as in `while (heroAt(4, 5)) yield;`.",
  );

/** The script `role` does something that the winnability proof cannot model there. */
export const createMisplacedEffectDiagnostic = (
  source: SourceLocation,
  role: string,
  action: string,
  fix: string,
): Diagnostic =>
  createDiagnostic("misplaced-effect", source, `${role} may not ${action}: the proofs do not cover that`, fix);

export const createEndlessCutsceneDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "endless-cutscene",
    source,
    "after this call, the script can end or run for ever with input locked or the screen black",
    "Call `unlockInput()` and `yield* fadeIn()` on every path.",
  );

export const createUnlockedWalkDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "unlocked-walk",
    source,
    "`walkHeroTo` can be called while the player controls the hero",
    "Call `lockInput()` before it, and `unlockInput()` afterwards.",
  );

export const createInactiveObjectDiagnostic = (source: SourceLocation, object: string): Diagnostic =>
  createDiagnostic(
    "never-activated",
    source,
    `nothing activates object ${object}, so its \`as\`, \`holds\`, \`says\` and \`to\` clauses have no effect`,
    "Call `activateObject()` in its `onTouch` or `onHit`, on a path that the hero can trigger, or remove the clauses.",
  );

export const createObjectApiDiagnostic = (source: SourceLocation): Diagnostic =>
  createDiagnostic(
    "no-object",
    source,
    "`activateObject` and `isObjectActive` are available only in an object's `onTouch` and `onHit`",
    "Give the object's statement an `as FLAG` clause, and use `setFlag` and `hasFlag` here.",
  );

export const createUnsolvablePuzzleDiagnostic = (
  source: SourceLocation,
  room: string,
  stateLimit?: number,
): Diagnostic =>
  createDiagnostic(
    "unsolvable-puzzle",
    source,
    stateLimit
      ? `room ${room}: the search for pushes that cover these plates exceeded ${stateLimit} states`
      : `room ${room}: no sequence of pushes puts a block on each of these plates`,
    stateLimit
      ? "Use fewer blocks, or add walls that limit where they can go."
      : "Give each plate a block and the hero room to stand behind it. A block stays off the room's outer tiles, and the solution may not cross a gate or a hazard.",
  );

export const createBlockedSpawnDiagnostic = (source: SourceLocation, enemy: string, room: string): Diagnostic =>
  createDiagnostic(
    "blocked-spawn",
    source,
    `this call can spawn enemy "${enemy}" in a wall or a gate of room ${room}`,
    "Choose a cell at which the whole enemy is on the floor, or test the room with `isInRoom`.",
  );
