/** The tables that map a save's bits to flags, fields, items and keys. */

import type { NameResolver } from "../../../assets/name-resolver.ts";
import { getSavedFlagIndex } from "../../runtime/flags.ts";
import type { GameDefinition, SaveOptions } from "../../schema/definitions.ts";
import { createLimitError } from "../../schema/diagnostics.ts";
import { FIRST_SAVED_CELL } from "../../schema/state.ts";
import type { TableContext } from "../../tables/feature.ts";
import { listCheckpoints, type World } from "../../world/index.ts";
import { MAX_SAVE_LENGTH } from "../save-key/driver.ts";
import { gifts } from "../shops/gifts.ts";
import { createPasswordScreen } from "./bands.ts";
import { LEGACY_FLAG_COUNT, SYMBOL_BITS } from "./bits.ts";
import { createCheckpointField, createStateFields } from "./fields.ts";
import { createPasswordFormat, createRecordFormat } from "./formats.ts";
import { appendMissingNames, createSaveLayout } from "./layout.ts";
import type { SaveTables } from "./table-types.ts";

/** The most field bits that one blank frame can pack or unpack. */
const MAX_FIELD_BITS = 64;

/** The most symbols and field bits, together, that one blank frame can pack and append check symbols to. */
const MAX_SHORT_SAVE_SIZE = 44;

function listGrantsAndLocks(
  game: GameDefinition,
  { rooms }: World,
  getItemIndex: NameResolver<number>,
): Pick<SaveTables, "grants" | "lockFlags"> {
  const grants = new Map(gifts.resources.map(({ flag, item }) => [flag, item]));
  for (const object of rooms.flatMap(({ objects }) => objects)) {
    if (object.kind !== "item" || object.flag === undefined || game.items?.[object.item].kind === "supply") continue;
    grants.set(getSavedFlagIndex(object.flag), getItemIndex(object.item));
  }
  for (const { item, sets } of rooms.flatMap(({ customObjects }) => customObjects))
    if (item && sets?.kind === "flag" && game.items?.[item].kind !== "supply")
      grants.set(getSavedFlagIndex(sets.flag), getItemIndex(item));
  const lockFlags = rooms.flatMap(({ gates }) =>
    gates.flatMap((gate) => (gate.kind === "locked" ? getSavedFlagIndex(gate.flag) : [])),
  );
  return { grants: [...grants].map(([flag, item]) => ({ flag, item })), lockFlags: [...new Set(lockFlags)] };
}

export function createSaveTables(context: TableContext): SaveTables {
  const { game, world, items, objects, features, menus } = context;
  const options = game.saves as SaveOptions;
  const { version = 1, state = {} } = options;
  const releases = world.releases.flatMap(({ saves }) => (saves?.version === version ? saves : []));
  const previous = releases.at(-1)?.layout;
  const flagIds = [world, ...releases].flatMap(({ flags }) => flags.map(({ id }) => id));
  const flagCount = Math.max(-1, ...flagIds) + 1;

  const points = listCheckpoints(world);
  const checkpoints = appendMissingNames(previous?.checkpoints ?? [], points.keys());
  const checkpointIndexes = checkpoints.map((name) => {
    const point = points.get(name) ?? world.start;
    return objects.checkpoints.findIndex(({ room, x, y }) => room === point.room && x === point.x && y === point.y);
  });
  const stateFields = Object.entries(state).flatMap(([name, block]) => createStateFields(name, block));
  const fields = [
    ...features.flatMap((feature) => feature.listSavedFields?.(context) ?? []),
    createCheckpointField(checkpointIndexes),
    ...stateFields,
  ].filter(({ min, max }) => min < max);
  // toady2600 0.1 required `version`, so a game without it has no legacy saves.
  const readsLegacySaves = options.version !== undefined && world.releases.every(({ saves }) => !saves);
  const ranges = fields.map(({ name, min, max }) => ({ name, min, max }));
  const layout = createSaveLayout({ checkpoints, fields: ranges, readsLegacySaves }, flagCount, previous);
  const { bits, length } = layout;
  if (bits.length > MAX_FIELD_BITS) throw createLimitError("bits of saved state", bits.length, MAX_FIELD_BITS);
  if (length > MAX_SAVE_LENGTH)
    throw createLimitError("bits of flags and saved state", flagCount + bits.length, SYMBOL_BITS * MAX_SAVE_LENGTH - 1);

  const passwordFormat = createPasswordFormat(options, layout);
  const savedCellCount = passwordFormat.xorMaskBytes.length;
  const { grants, lockFlags } = listGrantsAndLocks(game, world, items.getItemIndex);
  return {
    ...passwordFormat,
    ...createRecordFormat(options, layout),
    ...{ version, layout, fields, grants, lockFlags },
    unusedLegacyFlags: [...new Array(LEGACY_FLAG_COUNT).keys()]
      .filter((id) => !flagIds.includes(id))
      .map(getSavedFlagIndex),
    flagCellCount: FIRST_SAVED_CELL + savedCellCount,
    lastSavedCell: savedCellCount - 1,
    fieldBits: fields.flatMap(({ name }, field) =>
      [...bits.keys()]
        .filter((position) => bits[position] === name)
        .map((position, bit) => ({ position, field, mask: 1 << bit }))
        .reverse(),
    ),
    firstFieldBit: SYMBOL_BITS * length - 1 - bits.length,
    legacyBitCount: [...bits, ""].findIndex((name) => name !== "level"),
    isLongSave: length + bits.length > MAX_SHORT_SAVE_SIZE,
    restoresInSteps: grants.length + lockFlags.length > LEGACY_FLAG_COUNT || bits.length > 24,
    passwordScreen: menus.screens.push(createPasswordScreen(passwordFormat)) - 1,
  };
}
