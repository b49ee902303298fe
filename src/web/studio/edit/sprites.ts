/** An index of the sprites' source text, and edits to it. */
import { formatColour, LIMITS } from "../../../adventure/world/index.ts";
import { parseColour } from "../../../assets/colours.ts";
import { type Line, splitBlocks, type Token } from "../../../assets/lines.ts";
import { DiagnosticCollector } from "../../../diagnostics/collector.ts";
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import { tokeniseDirectory } from "./room-index.ts";
import { EditError, type FileTexts, type TextEditor } from "./text-edits.ts";

/** One row of a pose: `#` and `.` for each frame, and the colour that they share. */
export interface PixelRow {
  readonly frames: readonly string[];
  readonly colour: number;
}

export interface SourceRow extends PixelRow {
  readonly line: Line;
  readonly frameTokens: readonly Token[];
  /** Undefined if the row inherits the colour of the previous row. */
  readonly colourToken?: Token;
}

export interface SourcePose {
  readonly name: string;
  readonly rows: readonly SourceRow[];
}

export interface SourceSprite {
  readonly name: string;
  readonly source: SourceLocation;
  /** True for a `picture` block: a 48-pixel bitmap with one frame. */
  readonly isPicture: boolean;
  readonly isWide: boolean;
  readonly rate: number;
  readonly poses: readonly SourcePose[];
}

const DEFAULT_RATE = 8;
const isBitmapToken = ({ text }: Token): boolean => /^[#.]+$/.test(text);

function parseRows(lines: readonly Line[]): SourceRow[] {
  let colour = 0;
  return lines
    .filter(({ tokens }) => isBitmapToken(tokens[0]))
    .map((line) => {
      const frameTokens = line.tokens.filter(isBitmapToken);
      const colourToken = line.tokens.find((token) => !isBitmapToken(token));
      if (colourToken) colour = new DiagnosticCollector().runWithRecovery(() => parseColour(colourToken)) ?? colour;
      return { line, frameTokens, colourToken, colour, frames: frameTokens.map(({ text }) => text) };
    });
}

export const parseSourceSprites = (files: FileTexts): SourceSprite[] =>
  tokeniseDirectory(files, "sprites")
    .flatMap((lines) => splitBlocks(lines, ["sprite", "picture"]))
    .flatMap(({ heading, lines }): SourceSprite[] => {
      const [keyword, name, ...options] = heading?.tokens.map(({ text }) => text) ?? [];
      const poses = splitBlocks(lines, ["pose"])
        .map((pose) => ({ name: pose.heading?.tokens[1]?.text ?? "down", rows: parseRows(pose.lines) }))
        .filter(({ rows }) => rows.length > 0);
      if (!heading || !name || poses.length === 0) return [];
      const rate = Number(options[options.indexOf("rate") + 1]) || DEFAULT_RATE;
      return [
        {
          name,
          source: heading.source,
          isPicture: keyword === "picture",
          isWide: options.includes("wide"),
          rate,
          poses,
        },
      ];
    });

const formatRow = ({ frames, colour }: PixelRow): string => [...frames, formatColour(colour)].join("  ");

/** Sets frame `frameIndex` of a pose to `pixels`, which are rows of `#` and `.`. */
export function setFramePixels(
  editor: TextEditor,
  { rows }: SourcePose,
  frameIndex: number,
  pixels: readonly string[],
): void {
  for (const [y, { frameTokens }] of rows.entries())
    if (frameTokens[frameIndex]) editor.replaceSpan(frameTokens[frameIndex], pixels[y]);
}

export function setRowColour(editor: TextEditor, { rows }: SourcePose, y: number, colour: number): void {
  const writeColour = ({ colourToken, line }: SourceRow, value: number): void => {
    if (colourToken) editor.replaceSpan(colourToken, formatColour(value));
    else editor.replaceSpan(line, `  ${formatColour(value)}`, line.text.length, 0);
  };
  if (rows[y].colour === colour) return;
  writeColour(rows[y], colour);
  if (rows[y + 1] && !rows[y + 1].colourToken) writeColour(rows[y + 1], rows[y + 1].colour);
}

/** Inserts a copy of frame `frameIndex` after it. */
export function copyFrame(editor: TextEditor, { rows }: SourcePose, frameIndex: number): void {
  if (rows[0].frames.length >= LIMITS.framesInPose)
    throw new EditError(`Cannot copy the frame: a pose may have at most ${LIMITS.framesInPose} frames.`);
  for (const token of rows.flatMap(({ frameTokens }) => frameTokens[frameIndex] ?? []))
    editor.replaceSpan(token, `${token.text}  ${token.text}`);
}

export function removeFrame(editor: TextEditor, { rows }: SourcePose, frameIndex: number): void {
  if (rows[0].frames.length === 1) throw new EditError("Cannot remove the frame: a pose requires at least one.");
  for (const { frameTokens } of rows.filter((row) => row.frameTokens.length > Math.max(frameIndex, 1))) {
    // Also remove the whitespace between this frame and the adjacent one.
    const [left, right] = frameIndex === 0 ? frameTokens : frameTokens.slice(frameIndex - 1);
    editor.replaceSpan(left, "", frameIndex === 0 ? 0 : left.text.length, right.source.column - left.source.column);
  }
}

/** Appends an empty row to every pose if `rowDelta` is 1, or removes the last row if it is -1. */
export function resizeSprite(editor: TextEditor, { poses, isPicture }: SourceSprite, rowDelta: 1 | -1): void {
  const [height, maxHeight] = [poses[0].rows.length + rowDelta, isPicture ? LIMITS.pictureRows : LIMITS.spriteRows];
  if (height < 1 || height > maxHeight)
    throw new EditError(`The height would be ${height} rows; expected 1 to ${maxHeight}.`);
  for (const lastRow of poses.flatMap(({ rows }) => rows.slice(-1))) {
    const frames = lastRow.frames.map((text) => ".".repeat(text.length));
    if (rowDelta < 0) editor.removeLine(lastRow.line.source);
    else editor.insertLinesAfter(lastRow.line.source, [formatRow({ ...lastRow, frames })]);
  }
}

export function replacePoseRows(editor: TextEditor, { rows }: SourcePose, newRows: readonly PixelRow[]): void {
  const retainedRows = rows.slice(0, newRows.length);
  for (const [y, { line }] of retainedRows.entries()) editor.replaceSpan(line, formatRow(newRows[y]));
  editor.insertLinesAfter(retainedRows[retainedRows.length - 1].line.source, newRows.slice(rows.length).map(formatRow));
  for (const { line } of rows.slice(newRows.length)) editor.removeLine(line.source);
}

export function addSprite(editor: TextEditor, name: string): void {
  const placeholderRows = [
    "..####..",
    ".######.",
    "##.##.##",
    "########",
    "########",
    "#.####.#",
    ".#....#.",
    "..####..",
  ];
  editor.appendLines(`sprites/${name}.txt`, [
    `sprite ${name}`,
    ...placeholderRows.map((row) => formatRow({ frames: [row], colour: 0x1a })),
  ]);
}
