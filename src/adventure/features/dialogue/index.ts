/** Messages and menus that suspend a script until the player closes them. */
import { buildTime, int, ram, type Script } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { display, INK, KEY_BITS, TEXT_COLUMNS } from "../../display/index.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { MIN_DISPLAY_FRAMES, showText } from "../../runtime/screens/text.ts";
import { createInvalidOptionError } from "../../schema/diagnostics.ts";
import { createArrayRule, createRule, STRING_RULE } from "../../schema/option-rules.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { game, RoomEvent, room, Screen } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { ARGUMENT_PLACEHOLDER, MAX_ARGUMENT } from "../../tables/text-numbers.ts";
import { argumentUses, textArgument } from "../text-numbers/index.ts";

const MAX_OPTIONS = 6;

const OPTIONS_RULE = createArrayRule(
  MAX_OPTIONS,
  createRule(
    `a string of 1 to ${TEXT_COLUMNS} characters`,
    (value) => STRING_RULE.isValid(value) && String(value).length <= TEXT_COLUMNS,
  ),
);

const messages = createResourceList<{ readonly text: string; readonly options?: readonly string[] }>("messages");

/** `option` is the index of the highlighted option, and after the menu has closed, of the selected one. */
export const menu = ram({ option: int(0, MAX_OPTIONS - 1) });

export const getDialogueTables = defineTables("dialogue", ({ textRegistry }) => {
  const textIndexes = messages.resources.map(({ text, options }) =>
    textRegistry.addText(text, Screen.Redraw, undefined, options),
  );
  const menus = messages.resources.flatMap(({ options }, index) => {
    const text = textRegistry.screens.findIndex(
      ({ next }, screen) => screen >= textIndexes[index] && next !== Screen.Text,
    );
    return options ? { text, lastOption: options.length - 1 } : [];
  });
  return { textIndexes, menus, maxOptionCount: Math.max(0, ...menus.map(({ lastOption }) => lastOption + 1)) };
});

export const getMessageIndex = buildTime((text: string, options?: readonly string[]): number => {
  if (!STRING_RULE.isValid(text)) throw createInvalidOptionError("this call", "the text", text, STRING_RULE.expected);
  if (options !== undefined && !(OPTIONS_RULE.isValid(options) && options.length > 1))
    throw createInvalidOptionError(
      "askChoice",
      "the list of options",
      options,
      `${OPTIONS_RULE.expected}, and at least 2`,
    );
  const index = messages.request({ text, options });
  return (isFeatureUsed("dialogue") && getDialogueTables().textIndexes[index]) || 0;
});

const hasArgument = buildTime((text: string): boolean => {
  const isUsed = text.toLowerCase().includes(`{${ARGUMENT_PLACEHOLDER}}`);
  if (isUsed) argumentUses.request(true);
  return isUsed;
});

/** Returns false if another text, or a room transition, has already been requested in this frame. */
export function tryOpenMessage(text: number): boolean {
  if (game.screen !== Screen.Play) return false;
  // A pending contact could kill the hero before the script resumes. It is detected again after the message.
  if (room.event >= RoomEvent.Contact) room.event = RoomEvent.None;
  showText(text);
  return true;
}

/** No script runs while a text is open, so the script resumes when it has closed, and before the room is drawn. */
export function* showIndexedMessage(text: number): Script {
  while (!tryOpenMessage(text)) yield;
  yield;
}

export const readSelectedOption = (optionCount: number): number => Math.min(menu.option, optionCount - 1);

/** Shows `text`, and returns when the player has closed it. `{number}` in the text shows `number`, from 0 to 255. */
export function* showMessage(text: string, number = 0): Script {
  while (!tryOpenMessage(getMessageIndex(text))) yield;
  if (hasArgument(text)) textArgument.value = Math.min(Math.max(number, 0), MAX_ARGUMENT);
  yield;
}

/** Shows `text` above 2 to 6 `options`, and returns the index of the one that the player selects. */
export function* askChoice(text: string, options: readonly string[]): Script<number> {
  yield* showIndexedMessage(getMessageIndex(text, options));
  return readSelectedOption(options.length);
}

const YES_NO = ["Yes", "No"];

/** Shows `text` above "Yes" and "No", and returns whether the player selects "Yes". */
export function* askYesNo(text: string): Script<boolean> {
  return (yield* askChoice(text, YES_NO)) === 0;
}

function updateMenu(lastOption: number, pressedKeys: number): void {
  if (game.screenCounter === MIN_DISPLAY_FRAMES) menu.option = 0;
  else if (pressedKeys & (KEY_BITS.up | KEY_BITS.down)) {
    if (pressedKeys & KEY_BITS.up) menu.option = menu.option === 0 ? lastOption : menu.option - 1;
    else menu.option = menu.option < lastOption ? menu.option + 1 : 0;
    playOptionalSound("choose");
  }
  for (let option = 0; option < getDialogueTables().maxOptionCount; option++)
    display.cells[option] = option === menu.option ? INK.bright : INK.dim;
}

function updateOpenMenu(pressedKeys: number): void {
  for (const { text, lastOption } of getDialogueTables().menus) {
    if (text !== game.text) continue;
    updateMenu(lastOption, pressedKeys);
    return;
  }
}

export const dialogue = defineFeature({
  name: "dialogue",
  isUsed: () => messages.resources.length > 0,
  state: { menu },
  tables: getDialogueTables,
  timing: { writers: [tryOpenMessage] },
  hooks: { onTextUpdate: updateOpenMenu },
});
