/** The diagnostics of the text formats' shared syntax, and of the sprite and music files. */

import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { suggestName } from "../diagnostics/suggest.ts";

export interface LocatedText {
  readonly text: string;
  readonly source: SourceLocation;
}

const MAX_MESSAGE_LENGTH = 400;
const MAX_LISTED_NAMES = 12;

/** Truncates `text`, which can quote the author's input, and replaces the control characters that a terminal interprets. */
const sanitiseText = (text: string): string =>
  (text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text).replace(/\p{C}/gu, "\ufffd");

export const buildDiagnostic = (
  code: string,
  source: SourceLocation,
  cause: string,
  fix: string,
  detail?: string[],
): Diagnostic => ({
  code,
  cause: sanitiseText(cause),
  fix: sanitiseText(fix),
  source,
  ...(detail && { detail }),
});

export const formatLocation = ({ file, line }: SourceLocation): string => `${file}:${line}`;
export const formatCount = (count: number, singular: string, plural = `${singular}s`): string =>
  `${count} ${count === 1 ? singular : plural}`;

function formatSuggestion(name: string, candidates: readonly string[], fallback: string): string {
  const suggestion = suggestName(name, candidates);
  return suggestion ? `Did you mean \`${suggestion}\`?` : fallback;
}

function formatCandidates(candidates: readonly string[]): string {
  if (candidates.length === 0) return "";
  return `Expected one of: ${candidates.slice(0, MAX_LISTED_NAMES).join(", ")}${candidates.length > MAX_LISTED_NAMES ? "…" : "."}`;
}

// All formats

export const createOverLimitDiagnostic = (
  source: SourceLocation,
  description: string,
  count: number,
  limit: number,
): Diagnostic =>
  buildDiagnostic(
    "over-limit",
    source,
    `the number of ${description} is ${count}; the limit is ${limit}`,
    `Remove at least ${count - limit}.`,
  );

export const createIgnoredFileDiagnostic = (source: SourceLocation): Diagnostic =>
  buildDiagnostic(
    "ignored-file",
    source,
    "this file is not part of the game: only .txt files are read from rooms/, sprites/ and music/",
    /\.(png|gif|bmp|jpe?g)$/i.test(source.file)
      ? "Import the image in the studio's sprite editor, or move it to another directory."
      : "Give it the extension .txt, or move it to another directory.",
  );

export const createUnknownKeywordDiagnostic = (
  { text, source }: LocatedText,
  keywords: readonly string[],
): Diagnostic =>
  buildDiagnostic(
    "unknown-keyword",
    source,
    `unknown keyword \`${text}\``,
    /^[#;]/.test(text)
      ? "A comment starts with `//`. In a tile map or bitmap, write `.` for each empty cell, and no spaces."
      : formatSuggestion(text, keywords, `Expected one of: ${keywords.join(", ")}; or \`//\` for a comment.`),
  );

export const createInvalidStatementDiagnostic = (source: SourceLocation, cause: string, example: string): Diagnostic =>
  buildDiagnostic("bad-statement", source, cause, `Example of a valid statement: ${example}`);

export const createMisplacedStatementDiagnostic = (
  source: SourceLocation,
  description: string,
  heading: string,
): Diagnostic =>
  buildDiagnostic(
    "misplaced",
    source,
    `${description} must follow ${heading}`,
    `Insert ${heading} before it, or move it.`,
  );

export const createInvalidNameDiagnostic = ({ text, source }: LocatedText): Diagnostic =>
  buildDiagnostic(
    "bad-name",
    source,
    `\`${text}\` is not a valid name`,
    "Use up to 40 letters, digits and hyphens, as in `old-well`.",
  );

export const createInvalidNumberDiagnostic = (
  { text, source }: LocatedText,
  description: string,
  min: number,
  max: number,
): Diagnostic =>
  buildDiagnostic(
    "bad-number",
    source,
    `\`${text}\` is not a valid value for ${description}`,
    `Use an integer from ${min} to ${max}.`,
  );

export const createUnterminatedStringDiagnostic = ({ text, source }: LocatedText): Diagnostic =>
  buildDiagnostic(
    "open-quote",
    source,
    `invalid string \`${text}\`; expected a double quote at each end`,
    'Write the string on one line, as in "Go north."',
  );

export const createDuplicateDiagnostic = (
  source: SourceLocation,
  description: string,
  previousSource: SourceLocation,
): Diagnostic =>
  buildDiagnostic(
    "duplicate",
    source,
    `${description} is already defined at ${formatLocation(previousSource)}`,
    "Change or remove one of the two definitions.",
  );

export const createUnknownNameDiagnostic = (
  { text, source }: LocatedText,
  category: string,
  candidates: readonly string[],
  hint: string,
): Diagnostic =>
  buildDiagnostic(
    "unknown-name",
    source,
    `unknown ${category} \`${text}\``,
    `${formatSuggestion(text, candidates, formatCandidates(candidates))} ${hint}`.trim(),
  );

export const createInvalidColourDiagnostic = ({ text, source }: LocatedText, hues: readonly string[]): Diagnostic =>
  buildDiagnostic(
    "bad-colour",
    source,
    `\`${text}\` is not a valid colour`,
    `Write a hue and a brightness from 0 to 7, as in \`${suggestName(text.replace(/[\d*]/g, ""), hues) ?? "green"}4\`. Valid hues: ${hues.join(", ")}.`,
  );

export const createRowWidthDiagnostic = (source: SourceLocation, width: number, expectedWidth: number): Diagnostic =>
  buildDiagnostic(
    "ragged-row",
    source,
    `the row width is ${width}; expected ${expectedWidth}`,
    width < expectedWidth
      ? `Add ${formatCount(expectedWidth - width, "character")} (\`#\` or \`.\`).`
      : `Remove ${formatCount(width - expectedWidth, "character")}.`,
  );

export const createInvalidCellDiagnostic = (source: SourceLocation, character: string): Diagnostic =>
  buildDiagnostic(
    "bad-cell",
    source,
    `${/\s/.test(character) ? "a space" : `\`${character}\``} is not a valid cell character`,
    "Use `#` for a filled cell and `.` for an empty cell.",
  );

// Sprites

export const createFrameMismatchDiagnostic = (source: SourceLocation, cause: string): Diagnostic =>
  buildDiagnostic(
    "uneven-frames",
    source,
    cause,
    "Write a pose's frames side by side, separated by a space, and use the same row count in every pose.",
  );

export const createMissingColourDiagnostic = (source: SourceLocation): Diagnostic =>
  buildDiagnostic(
    "no-colour",
    source,
    "the first bitmap row has no colour",
    "Append a colour such as `green4`. A later row without one inherits the colour of the previous row.",
  );

export const createGlyphSizeDiagnostic = (source: SourceLocation, cause: string): Diagnostic =>
  buildDiagnostic(
    "glyph-size",
    source,
    cause,
    "Write the glyphs side by side, separated by a space. Each is 3 or 4 pixels wide, and has 5 rows; 2 more above them are an accent, and 1 more below them is a descender.",
  );

export const createEmptyBlockDiagnostic = (source: SourceLocation, description: string, example: string): Diagnostic =>
  buildDiagnostic("empty", source, `${description} is empty`, `Add lines after its heading, such as \`${example}\`.`);

// Music

export const createInvalidNoteDiagnostic = ({ text, source }: LocatedText): Diagnostic =>
  buildDiagnostic(
    "bad-note",
    source,
    `\`${text}\` is not a valid note in this context`,
    "Write a pitch such as `c4`, `f#4` or `bb3`, a divider from `@0` to `@31`, `.` for a rest, `-` to hold the previous note, or a volume from `v0` to `v15`. The `noise` and `rumble` voices accept no pitches.",
  );

export const createChannelLengthDiagnostic = (
  source: SourceLocation,
  firstDuration: number,
  secondDuration: number,
): Diagnostic =>
  buildDiagnostic(
    "uneven-channels",
    source,
    `channel 1 lasts ${firstDuration} frames and channel 2 lasts ${secondDuration}; expected equal durations`,
    "Add rests to the shorter channel.",
  );

export const createOutOfTuneDiagnostic = (
  { text, source }: LocatedText,
  voice: string,
  cents: number,
  alternatives: string[],
): Diagnostic =>
  buildDiagnostic(
    "out-of-tune",
    source,
    `the nearest pitch to ${text} in the ${voice} voice is ${Math.abs(cents)} cents ${cents > 0 ? "sharp" : "flat"}`,
    `Use another voice or another note. Nearest notes in tune: ${alternatives.join(", ")}.`,
  );
