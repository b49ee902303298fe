/**
 * The three-way merge of a rooms or sprites file. Blocks (areas, rooms and sprites) are matched by name and merged
 * separately, so that a line never moves to another block.
 */
import { diffIndices } from "node-diff3";
import { tokeniseLines } from "../../../assets/lines.ts";
import { areLinesEqual, type MergeChunk, mergeLines, type Overlap, type Version } from "./lines.ts";

/** Null means that the file does not exist. */
type FileText = string | null;

export interface MergeResult {
  /** The merged file, with each overlap resolved in favour of one version. They are equal if there is no overlap. */
  readonly texts: Readonly<Record<Version, FileText>>;
  readonly overlaps: readonly Overlap[];
}

interface Block {
  /** The heading's keyword and name, which identify the block. */
  readonly id: string;
  /** The heading without its name. */
  readonly signature: string;
  readonly lines: readonly string[];
}

const HEADING_KEYWORDS = ["area", "room", "sprite", "picture"];
const LINE_BREAK = /\r\n?|\n/;
const BYTE_ORDER_MARK = /^\uFEFF/;

const splitLines = (text: FileText): string[] => text?.replace(BYTE_ORDER_MARK, "").split(LINE_BREAK) ?? [];

/** A block starts at the first blank line after the previous block's statements, so it includes its own comments. */
function splitIntoBlocks(text: FileText): Block[] {
  const [lines, statements] = [splitLines(text), tokeniseLines("", text ?? "")];
  const findStart = (statementIndex: number): number => {
    let lineIndex = statements[statementIndex - 1]?.source.line ?? 0;
    const headingIndex = (statements[statementIndex]?.source.line ?? lines.length + 1) - 1;
    while (lineIndex < headingIndex && lines[lineIndex].trim() !== "") lineIndex++;
    return lineIndex;
  };
  const idCounts = new Map<string, number>();
  const headings = statements.flatMap(({ tokens }, index) => {
    const [keyword, name, ...clauses] = tokens.map((token) => token.text);
    if (!HEADING_KEYWORDS.includes(keyword)) return [];
    const id = `${keyword} ${name}`;
    idCounts.set(id, (idCounts.get(id) ?? 0) + 1);
    return [{ id: `${id} ${idCounts.get(id)}`, signature: [keyword, ...clauses].join(" "), start: findStart(index) }];
  });
  return [
    { id: "start", signature: "", start: 0 },
    ...headings,
    { id: "end", signature: "", start: findStart(statements.length) },
  ].map(({ id, signature, start }, index, all) => ({
    id,
    signature,
    lines: lines.slice(start, all[index + 1]?.start),
  }));
}

/** Returns the lines of `blocks` by id, in order. A block that was renamed gets its id in `baseBlocks`. */
function indexBlocks(blocks: readonly Block[], baseBlocks: readonly Block[]): Map<string, readonly string[]> {
  const [baseIds, ids] = [baseBlocks, blocks].map((list) => list.map(({ id }) => id));
  const originalIds = new Map<Block, string>();
  for (const { buffer1, buffer2 } of diffIndices(baseIds, ids)) {
    const added = blocks.slice(buffer2[0], buffer2[0] + buffer2[1]).filter(({ id }) => !baseIds.includes(id));
    const removed = baseBlocks.slice(buffer1[0], buffer1[0] + buffer1[1]).filter(({ id }) => !ids.includes(id));
    for (const { id, signature, lines } of removed) {
      // A renamed block has the rest of its heading and most of its lines unchanged.
      const renamedBlock = added.find(
        (block) =>
          !originalIds.has(block) &&
          block.signature === signature &&
          2 * lines.filter((line) => block.lines.includes(line)).length > lines.length,
      );
      if (renamedBlock) originalIds.set(renamedBlock, id);
    }
  }
  return new Map(blocks.map((block) => [originalIds.get(block) ?? block.id, block.lines]));
}

/** An undefined argument means that the block does not exist in that version. */
function mergeBlock(base?: readonly string[], mine?: readonly string[], theirs?: readonly string[]): MergeChunk[] {
  if (base && mine && theirs) return mergeLines(base, mine, theirs);
  const overlap = { base: base ?? [], mine: mine ?? [], theirs: theirs ?? [] };
  if (areLinesEqual(overlap.mine, overlap.base) || areLinesEqual(overlap.mine, overlap.theirs)) return [overlap.theirs];
  return [areLinesEqual(overlap.theirs, overlap.base) ? overlap.mine : overlap];
}

function mergeBlocks(baseText: FileText, myText: string, theirText: string): MergeChunk[] {
  const baseBlocks = splitIntoBlocks(baseText);
  const [base, mine, theirs] = [baseBlocks, splitIntoBlocks(myText), splitIntoBlocks(theirText)].map((blocks) =>
    indexBlocks(blocks, baseBlocks),
  );
  const orderedIds = [...theirs.keys()];
  for (const [index, id] of [...mine.keys()].entries()) {
    if (!theirs.has(id)) orderedIds.splice(orderedIds.indexOf([...mine.keys()][index - 1]) + 1, 0, id);
  }
  return orderedIds.flatMap((id) => mergeBlock(base.get(id), mine.get(id), theirs.get(id)));
}

/** Combines the changes from `base` to `mine` and to `theirs`, with the line ends and byte order mark of `theirs`. */
export function mergeFiles(base: FileText, mine: FileText, theirs: FileText): MergeResult {
  if (base === mine || mine === theirs) return { texts: { mine: theirs, theirs }, overlaps: [] };
  if (base === theirs) return { texts: { mine, theirs: mine }, overlaps: [] };
  if (mine === null || theirs === null)
    return {
      texts: { mine, theirs },
      overlaps: [{ base: splitLines(base), mine: splitLines(mine), theirs: splitLines(theirs) }],
    };
  const chunks = mergeBlocks(base, mine, theirs);
  const joinChunks = (version: Version): string =>
    (BYTE_ORDER_MARK.exec(theirs)?.[0] ?? "") +
    chunks.flatMap((chunk) => ("mine" in chunk ? chunk[version] : chunk)).join(LINE_BREAK.exec(theirs)?.[0] ?? "\n");
  return {
    texts: { mine: joinChunks("mine"), theirs: joinChunks("theirs") },
    overlaps: chunks.filter((chunk) => "mine" in chunk),
  };
}
