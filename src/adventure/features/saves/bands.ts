/** The layout of the password screen. */
import { type Band, TEXT_COLUMNS, type TextScreen } from "../../display/index.ts";
import { COLOURS, createPlaceholders, createTextBand } from "../../tables/text-screens.ts";
import { PAGE_LENGTH, PASSWORD_CELL } from "./password.ts";
import { PASSWORD_CELLS } from "./password-screen.ts";
import type { PasswordFormat } from "./table-types.ts";

/** A password that is longer than a line has a prefix such as "1/2". */
export const createPasswordBand = (length: number, pageCount: number): Band =>
  createTextBand(
    pageCount > 1 ? `_/${pageCount} ${createPlaceholders(PAGE_LENGTH)}` : createPlaceholders(length),
    COLOURS.gold,
    PASSWORD_CELL,
  );

export const createPasswordScreen = ({ entryLength, pageCount }: PasswordFormat): TextScreen => [
  createTextBand("PASSWORD", COLOURS.blue),
  { kind: "gap", lineCount: 12 },
  createPasswordBand(entryLength, pageCount),
  createTextBand(
    pageCount > 1 ? createPlaceholders(PAGE_LENGTH).padStart(TEXT_COLUMNS) : createPlaceholders(entryLength),
    COLOURS.plain,
    PASSWORD_CELLS.cursor,
  ),
  createTextBand("NOT RIGHT", COLOURS.red, undefined, PASSWORD_CELLS.error),
  createTextBand("FIRE: ENTER", COLOURS.dim),
  createTextBand("RESET: BACK", COLOURS.dim),
];
