/** The definitions in game.ts and enemies/: plain data and scripts, validated by the `define` functions. */

import type { Script } from "../../lang/public.ts";
import { parseSchemeOption, SCHEME_OPTIONS, type SchemeOption } from "../../vcs/cartridge-schemes.ts";
import { MAX_HEALTH } from "../display/index.ts";
import { LIMITS } from "../world/index.ts";
import type { Counter } from "./counters.ts";
import { defineObject, type ObjectDefinition } from "./object-definition.ts";
import {
  BLOCK_RULE,
  BOOLEAN_RULE,
  COUNTER_RULE,
  createArrayRule,
  createIntegerRule,
  createNumberRule,
  createRecordRule,
  createRule,
  DEFINITION_RULE,
  FUNCTION_RULE,
  GENERATOR_RULE,
  isRecord,
  makeOptional,
  type OptionRule,
  STRING_RULE,
  validateOptions,
} from "./option-rules.ts";
import {
  ENDING_RULE,
  type Ending,
  HUD_RULE,
  type HudElement,
  type PauseOptions,
  validateScreenOptions,
} from "./screen-options.ts";
import type { Enemy } from "./script-access.ts";
import { MAX_AMMO, MAX_ENEMY_HEALTH, MAX_EXPERIENCE, MAX_LEVEL, MAX_STAT } from "./state.ts";
import { defineTerrain, type TerrainDefinition } from "./terrain-definition.ts";

export interface EnemyDefinition {
  /** A sprite name in sprites/. The sprite's size determines the enemy's hitbox. */
  readonly sprite: string;
  /** Initial health. A sword hit subtracts 1 plus `hero.attack`. */
  readonly health: number;
  /** Contact damage to the hero. */
  readonly damage: number;
  /** Experience awarded on defeat. The default is 1. */
  readonly experience?: number;
  /** If true, a hit causes no knockback and does not suspend `behave`. */
  readonly boss?: boolean;
  /** Projectile damage to the hero. Required if `behave` calls `shoot`. */
  readonly shot?: number;
  /** The name of the enemy that `summon` spawns. */
  readonly summons?: string;
  /** The names of one or two enemies that spawn at its position on defeat. */
  readonly leaves?: readonly string[];
  /** The name of the only equipment that can damage it. */
  readonly needs?: string;
  /** The behaviour script. It is resumed once per frame, and runs to its next `yield`. */
  behave(self: Enemy): Script;
}

export interface ItemDefinition {
  readonly sprite: string;
  /**
   * `equipment`, the default, is permanent and listed on the pause screen. An `upgrade` is permanent, and a game may
   * contain many instances of one. A `supply` is consumed on pickup, so enemies can drop it.
   */
  readonly kind?: "equipment" | "upgrade" | "supply";
  /** Each pickup opens one locked door. `kind` must be `upgrade`, which is then its default. */
  readonly opensLocks?: boolean;
  /** Dark rooms are lit while the hero owns this equipment. */
  readonly lightsRooms?: boolean;
  /** If any equipment has this trait, the hero can swing a sword only while owning one. */
  readonly isSword?: boolean;
  /** The message shown on pickup. */
  readonly text?: string;
  /** The ammunition capacity. If omitted, uses are unlimited. */
  readonly ammo?: number;
  /** The names of additional sprites that `use` passes to `showProp`. */
  readonly props?: readonly string[];
  /** Adds `amount` to `counter` on pickup. */
  readonly adds?: { readonly counter: Counter; readonly amount: number };
  /** Called on pickup. For equipment and upgrades, it is called again whenever a save is restored. */
  take?(): void;
  /** The script that starts when the fire button is held with this equipment selected. */
  use?(): Script;
}

export interface HeroOptions {
  /** The walking speed in pixels per frame, from 0.25 to 2. The default is 1. */
  readonly speed?: number;
  /** The initial stats. The defaults are 8, 0 and 0. */
  readonly health?: number;
  readonly attack?: number;
  readonly defence?: number;
  /** The names of the sprites that the actions pass to `showProp`. */
  readonly props?: readonly string[];
  /** The script that a press of fire starts. The default is `swingSword`. */
  primaryAction?(): Script;
  /** The script that the second button starts. Holding fire also does, unless a usable item is selected. */
  secondaryAction?(): Script;
}

export interface SaveOptions {
  /** Identifies this game's saves. Changing it invalidates existing saves. */
  readonly name: string;
  /** Saves of any other version are rejected. The default is 1. */
  readonly version?: number;
  /** The game's own `ram` blocks and pools that saves hold, by a name that must not change after a release. */
  readonly state?: Readonly<Record<string, object>>;
  /** The first of two SaveKey EEPROM pages, or false for passwords only. The default is in the scratch area. */
  readonly saveKey?: number | false;
}

export interface GameDefinition {
  /** Shown on the title screen, unless sprites/ defines a `picture` named `title`. */
  readonly title: string;
  /** The hero's health in a new game. The default is 8. */
  readonly health?: number;
  readonly hero?: HeroOptions;
  /** Keyed by the names that room files use. */
  readonly enemies: Readonly<Record<string, EnemyDefinition>>;
  /** The most enemies in one room, from 1 to 8. The default is 4. */
  readonly maxEnemies?: number;
  /** If true, the default, enemies in slots `n` and `n + 4` update on alternate frames while both are alive. */
  readonly alternateEnemyUpdates?: boolean;
  readonly items?: Readonly<Record<string, ItemDefinition>>;
  readonly objects?: Readonly<Record<string, ObjectDefinition>>;
  readonly terrain?: Readonly<Record<string, TerrainDefinition>>;
  /** The names of the initial items. If no item has `isSword`, the hero always has a sword. */
  readonly startsWith?: readonly string[];
  /** Up to 8 supply names. A defeated enemy drops each entry with probability 1/8. */
  readonly drops?: readonly string[];
  /** The experience required for each level after the previous one. A level adds 1 to `hero.maxHealth`. */
  readonly levels?: readonly number[];
  /** Room scripts. One starts whenever the hero enters a room that names it. */
  readonly scripts?: Readonly<Record<string, () => Script>>;
  /** The messages that scripts pass to `say`, by name. */
  readonly texts?: Readonly<Record<string, string>>;
  /** Results of `defineCounter`, by the names that texts and saves use. */
  readonly counters?: Readonly<Record<string, Counter>>;
  /** Runs in the first room of a new game, but not of a restored save. Input is locked until it ends. */
  onNewGame?(): Script;
  /** Starts whenever the hero enters a room, and stops when the hero leaves it. */
  onRoomEnter?(): Script;
  /** Runs when the hero has respawned after a death. Input is locked until it ends. */
  onDeath?(): Script;
  /** Called in every frame in which the room's enemies move. */
  onFrame?(): void;
  /** Called when `enemy` is defeated, unless it leaves a successor. */
  onDefeat?(enemy: Enemy): void;
  readonly ending?: Ending;
  /** The elements of the HUD, from left to right. The default is the health bar, a counter with an icon, and the item. */
  readonly hud?: readonly HudElement[];
  /** False omits the pause screen, and therefore item selection and saving. */
  readonly pause?: boolean | PauseOptions;
  readonly saves?: SaveOptions;
  /** The game's own `ram` blocks and pools that a new game does not reset, such as a high score. */
  readonly keepOnNewGame?: readonly object[];
  /** The bank-switching scheme. The default, "auto", is F4SC, or the next larger scheme that holds the game. */
  readonly scheme?: SchemeOption;
}

export const MAX_COUNTER = 9999;

export const defineEnemy = (enemy: EnemyDefinition): EnemyDefinition =>
  validateOptions("defineEnemy", enemy, {
    sprite: STRING_RULE,
    health: createIntegerRule(1, MAX_ENEMY_HEALTH),
    damage: createIntegerRule(0, MAX_HEALTH),
    experience: makeOptional(createIntegerRule(0, MAX_EXPERIENCE)),
    boss: makeOptional(BOOLEAN_RULE),
    shot: makeOptional(createIntegerRule(1, MAX_HEALTH)),
    summons: makeOptional(STRING_RULE),
    leaves: makeOptional(createArrayRule(2, STRING_RULE)),
    needs: makeOptional(STRING_RULE),
    behave: GENERATOR_RULE,
  });

export function defineItem(item: ItemDefinition): ItemDefinition {
  const kinds: unknown[] = ["equipment", "upgrade", "supply"];
  const createConditionalRule = (isAllowed: boolean, allowedRule: OptionRule, expected: string): OptionRule =>
    makeOptional(isAllowed ? allowedRule : createRule(expected, () => false));
  const kind = item?.kind ?? (item?.opensLocks ? "upgrade" : "equipment");
  const createKindRule = (requiredKind: string, allowedRule: OptionRule): OptionRule =>
    createConditionalRule(kind === requiredKind, allowedRule, `undefined, unless \`kind\` is "${requiredKind}"`);
  if (isRecord(item?.adds))
    validateOptions("defineItem adds", item.adds, { counter: COUNTER_RULE, amount: createIntegerRule(1, MAX_COUNTER) });
  return validateOptions("defineItem", item, {
    sprite: STRING_RULE,
    kind: makeOptional(createRule('"equipment", "upgrade" or "supply"', (value) => kinds.includes(value))),
    opensLocks: createKindRule("upgrade", BOOLEAN_RULE),
    lightsRooms: createKindRule("equipment", BOOLEAN_RULE),
    isSword: createKindRule("equipment", BOOLEAN_RULE),
    text: createConditionalRule(item?.kind !== "supply", STRING_RULE, 'undefined, because `kind` is "supply"'),
    ammo: createConditionalRule(!!item?.use, createIntegerRule(1, MAX_AMMO), "undefined, unless the item has a `use`"),
    props: makeOptional(createArrayRule(8, STRING_RULE)),
    adds: makeOptional(DEFINITION_RULE),
    take: makeOptional(FUNCTION_RULE),
    use: createKindRule("equipment", GENERATOR_RULE),
  });
}

function validateHeroOptions(hero: HeroOptions, { health, pause, items = {} }: GameDefinition): void {
  const isItemAlwaysSelected = pause === false && Object.values(items).some(({ use }) => use);
  validateOptions("defineGame hero", hero, {
    speed: makeOptional(createNumberRule(0.25, 2)),
    health: makeOptional(
      health === undefined
        ? createIntegerRule(1, MAX_HEALTH)
        : createRule("undefined, because the game has a `health` option", () => false),
    ),
    attack: makeOptional(createIntegerRule(0, MAX_STAT)),
    defence: makeOptional(createIntegerRule(0, MAX_STAT)),
    props: makeOptional(createArrayRule(8, STRING_RULE)),
    primaryAction: makeOptional(GENERATOR_RULE),
    secondaryAction: makeOptional(
      isItemAlwaysSelected
        ? createRule("undefined, because with `pause: false` one button cannot reach both it and an item", () => false)
        : GENERATOR_RULE,
    ),
  });
}

export function defineGame(game: GameDefinition): GameDefinition {
  validateOptions("defineGame", game, {
    title: STRING_RULE,
    health: makeOptional(createIntegerRule(1, MAX_HEALTH)),
    hero: makeOptional(DEFINITION_RULE),
    enemies: createRecordRule(DEFINITION_RULE),
    maxEnemies: makeOptional(createIntegerRule(1, LIMITS.enemiesInRoom)),
    alternateEnemyUpdates: makeOptional(BOOLEAN_RULE),
    items: makeOptional(createRecordRule(DEFINITION_RULE)),
    objects: makeOptional(createRecordRule(DEFINITION_RULE)),
    terrain: makeOptional(createRecordRule(DEFINITION_RULE)),
    startsWith: makeOptional(createArrayRule(8, STRING_RULE)),
    drops: makeOptional(createArrayRule(8, STRING_RULE)),
    levels: makeOptional(createArrayRule(MAX_LEVEL - 1, createIntegerRule(1, MAX_EXPERIENCE))),
    scripts: makeOptional(createRecordRule(GENERATOR_RULE)),
    texts: makeOptional(createRecordRule(STRING_RULE)),
    counters: makeOptional(createRecordRule(COUNTER_RULE)),
    onNewGame: makeOptional(GENERATOR_RULE),
    onRoomEnter: makeOptional(GENERATOR_RULE),
    onDeath: makeOptional(GENERATOR_RULE),
    onFrame: makeOptional(FUNCTION_RULE),
    onDefeat: makeOptional(FUNCTION_RULE),
    ending: makeOptional(ENDING_RULE),
    hud: makeOptional(HUD_RULE),
    pause: makeOptional(
      game?.saves
        ? createRule("true or an object, because `saves` is set", (value) => value === true || isRecord(value))
        : createRule("true, false or an object", (value) => BOOLEAN_RULE.isValid(value) || isRecord(value)),
    ),
    saves: makeOptional(DEFINITION_RULE),
    keepOnNewGame: makeOptional(createArrayRule(256, BLOCK_RULE)),
    scheme: makeOptional(createRule(`one of ${SCHEME_OPTIONS.join(", ")}`, (value) => !!parseSchemeOption(value))),
  });
  validateScreenOptions(game);
  Object.values(game.enemies).forEach(defineEnemy);
  Object.values(game.items ?? {}).forEach(defineItem);
  if (game.hero) validateHeroOptions(game.hero, game);
  Object.values(game.objects ?? {}).forEach(defineObject);
  Object.values(game.terrain ?? {}).forEach(defineTerrain);
  if (game.saves) {
    const pageRule = createIntegerRule(1, 510);
    validateOptions("defineGame saves", game.saves, {
      name: STRING_RULE,
      version: makeOptional(createIntegerRule(1, 31)),
      state: makeOptional(createRecordRule(BLOCK_RULE)),
      saveKey: makeOptional(
        createRule(
          `false, or ${pageRule.expected}, because page 0 holds the system settings`,
          (value) => value === false || pageRule.isValid(value),
        ),
      ),
    });
  }
  return game;
}
