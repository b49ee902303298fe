/** Parses sprites/*.txt. */

import { type DiagnosticCollector, throwParseError } from "../diagnostics/collector.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { parseColour } from "./colours.ts";
import {
  createEmptyBlockDiagnostic,
  createFrameMismatchDiagnostic,
  createInvalidCellDiagnostic,
  createInvalidStatementDiagnostic,
  createMisplacedStatementDiagnostic,
  createMissingColourDiagnostic,
  createOverLimitDiagnostic,
  createRowWidthDiagnostic,
} from "./diagnostics.ts";
import { readFontBlock } from "./fonts.ts";
import { ASSET_LIMITS } from "./limits.ts";
import {
  addUniqueEntry,
  type Line,
  parseName,
  parseStatement,
  type StatementSyntax,
  splitBlocks,
  type Token,
} from "./lines.ts";
import type { FontGlyph, Picture, Pose, Sprite } from "./model.ts";

const GRAMMAR = {
  sprite: { example: "sprite toady wide rate 16", values: [1, 2], clauses: ["rate"] },
  picture: { example: "picture title", values: [1, 1] },
  font: { example: 'font "ABC"', values: [1, 1] },
  pose: { example: "pose up", values: [1, 1] },
} as const satisfies Record<string, StatementSyntax>;

const SPRITE_WIDTH = 8;
const PICTURE_WIDTH = 48;
const RATES: readonly string[] = ["1", "2", "4", "8", "16", "32", "64"];

interface BitmapRow {
  readonly source: SourceLocation;
  /** The bytes of each frame. */
  readonly frames: readonly (readonly number[])[];
  readonly colour: number;
}

export function readSprites(
  files: readonly (readonly Line[])[],
  collector: DiagnosticCollector,
): { sprites: Map<string, Sprite>; pictures: Map<string, Picture>; glyphs: Map<string, FontGlyph> } {
  const sprites = new Map<string, Sprite>();
  const pictures = new Map<string, Picture>();
  const glyphs = new Map<string, FontGlyph>();
  const blocks = files.flatMap((lines) => splitBlocks(lines, ["sprite", "picture", "font"]));
  if (blocks.length > ASSET_LIMITS.sprites) {
    const { heading, lines } = blocks[ASSET_LIMITS.sprites];
    collector.addError(
      createOverLimitDiagnostic(
        (heading ?? lines[0]).source,
        "sprites and pictures",
        blocks.length,
        ASSET_LIMITS.sprites,
      ),
    );
    return { sprites, pictures, glyphs };
  }
  collector.mapWithRecovery(blocks, ({ heading, lines }) => {
    if (!heading) {
      if (!isBitmapRow(lines[0])) parseStatement(lines[0], GRAMMAR);
      throwParseError(createMisplacedStatementDiagnostic(lines[0].source, "this line", "a `sprite NAME` line"));
    }
    const { keyword, source, values, clauses } = parseStatement(heading, GRAMMAR);
    if (keyword === "font") return readFontBlock(values[0], lines, glyphs);
    const name = parseName(values[0]);
    if (keyword === "picture") {
      const rows = collector.runWithRecovery(() => readPicture(name, source, lines, collector)) ?? [];
      const picture = { name, source, rows: rows.map((row) => row.frames[0]), colours: rows.map((row) => row.colour) };
      return addUniqueEntry(pictures, name, picture, `the picture ${name}`);
    }
    // A sprite with an invalid bitmap is still defined, so that references to it cause no further errors.
    const poses = readPoses(name, source, lines, collector);
    const [wide, rate] = [values[1], clauses.rate?.[0]];
    const height = poses[0]?.frames[0].rows.length ?? 0;
    const sprite = { name, source, wide: wide !== undefined, height, rate: Number(rate?.text ?? 8), poses };
    addUniqueEntry(sprites, name, sprite, `the sprite ${name}`);
    if (wide && wide.text !== "wide") {
      throwParseError(
        createInvalidStatementDiagnostic(
          wide.source,
          `unexpected token \`${wide.text}\` in a \`sprite\` statement`,
          GRAMMAR.sprite.example,
        ),
      );
    }
    if (rate && !RATES.includes(rate.text)) {
      throwParseError(
        createInvalidStatementDiagnostic(
          rate.source,
          `\`rate\` is ${rate.text}; expected one of ${RATES.join(", ")}`,
          GRAMMAR.sprite.example,
        ),
      );
    }
  });
  return { sprites, pictures, glyphs };
}

const isBitmapRow = ({ tokens: [first] }: Line): boolean => /[#.]/.test(first.text);

function readPicture(
  name: string,
  source: SourceLocation,
  lines: readonly Line[],
  collector: DiagnosticCollector,
): BitmapRow[] {
  if (lines.length === 0)
    throwParseError(
      createEmptyBlockDiagnostic(source, `the picture ${name}`, `${"#.".repeat(PICTURE_WIDTH / 2)} green4`),
    );
  if (lines.length > ASSET_LIMITS.pictureRows)
    throwParseError(createOverLimitDiagnostic(source, "bitmap rows", lines.length, ASSET_LIMITS.pictureRows));
  const rows = readRows(lines, PICTURE_WIDTH, collector);
  const multiFrameRow = rows.find((row) => row.frames.length > 1);
  return multiFrameRow
    ? throwParseError(
        createFrameMismatchDiagnostic(
          multiFrameRow.source,
          `this row of picture ${name} has ${multiFrameRow.frames.length} frames; expected 1`,
        ),
      )
    : rows;
}

function readPoses(
  spriteName: string,
  source: SourceLocation,
  lines: readonly Line[],
  collector: DiagnosticCollector,
): Pose[] {
  const blocks = lines.length > 0 ? splitBlocks(lines, ["pose"]) : [{ lines: [] }];
  const names = new Map<string, { source: SourceLocation }>();
  let height: number | undefined;
  return collector
    .mapWithRecovery(blocks, (block): Pose | undefined => {
      const poseSource = block.heading?.source ?? source;
      const name = block.heading ? parseName(parseStatement(block.heading, GRAMMAR).values[0]) : "down";
      addUniqueEntry(names, name, { source: poseSource }, `the pose ${name}`);
      if (block.lines.length === 0)
        throwParseError(createEmptyBlockDiagnostic(poseSource, `${spriteName}'s pose ${name}`, "..####.. green4"));
      if (block.lines.length > ASSET_LIMITS.spriteRows)
        throwParseError(
          createOverLimitDiagnostic(poseSource, "bitmap rows", block.lines.length, ASSET_LIMITS.spriteRows),
        );
      const rows = readRows(block.lines, SPRITE_WIDTH, collector);
      if (rows.length < block.lines.length) return undefined;

      const frameCount = rows[0].frames.length;
      if (frameCount > ASSET_LIMITS.framesInPose)
        throwParseError(
          createOverLimitDiagnostic(rows[0].source, "frames in this pose", frameCount, ASSET_LIMITS.framesInPose),
        );
      const mismatchedRow = rows.find((row) => row.frames.length !== frameCount);
      if (mismatchedRow)
        throwParseError(
          createFrameMismatchDiagnostic(
            mismatchedRow.source,
            `the frame count of this row is ${mismatchedRow.frames.length}; expected ${frameCount}, as in the first row`,
          ),
        );
      height ??= rows.length;
      if (rows.length !== height)
        throwParseError(
          createFrameMismatchDiagnostic(
            poseSource,
            `the height of pose ${name} is ${rows.length}; expected ${height}, as in the first pose`,
          ),
        );
      const colours = rows.map((row) => row.colour);
      return { name, frames: rows[0].frames.map((_, i) => ({ rows: rows.map((row) => row.frames[i][0]), colours })) };
    })
    .filter((pose) => pose !== undefined);
}

function readRows(lines: readonly Line[], width: number, collector: DiagnosticCollector): BitmapRow[] {
  let colour = 0;
  return collector.mapWithRecovery(lines, (line): BitmapRow => {
    if (!isBitmapRow(line) || /^# +\w/.test(line.text)) parseStatement(line, GRAMMAR);
    const frameTokens = [...line.tokens];
    const colourToken =
      frameTokens.length > 1 && !/[#.]/.test(frameTokens[frameTokens.length - 1].text) ? frameTokens.pop() : undefined;
    if (colourToken) colour = parseColour(colourToken);
    const frames = frameTokens.map((token) => parseBitmapBytes(token, width));
    if (!colourToken && line === lines[0]) throwParseError(createMissingColourDiagnostic(line.source));
    return { source: line.source, frames, colour };
  });
}

function parseBitmapBytes({ text, source }: Token, width: number): number[] {
  const invalidCharacter = /[^#.]/u.exec(text);
  if (invalidCharacter)
    throwParseError(
      createInvalidCellDiagnostic({ ...source, column: source.column + invalidCharacter.index }, invalidCharacter[0]),
    );
  if (text.length !== width) throwParseError(createRowWidthDiagnostic(source, text.length, width));
  const bits = text.replaceAll("#", "1").replaceAll(".", "0");
  return Array.from({ length: width / 8 }, (_, i) => Number.parseInt(bits.slice(i * 8, i * 8 + 8), 2));
}
