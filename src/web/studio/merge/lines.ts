/** The three-way merge of one block's lines. */
import { diff3Merge, diffIndices } from "node-diff3";

/** "mine" is the studio's version, and "theirs" is the stored one. */
export type Version = "mine" | "theirs";

/** Lines that both sides changed: the original and the two versions. */
export type Overlap = Readonly<Record<Version | "base", readonly string[]>>;

/** A run of merged lines, or an overlap. */
export type MergeChunk = readonly string[] | Overlap;

/** The base lines from `start` up to `end` are replaced by `lines`. */
interface Hunk {
  readonly version: Version;
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

/**
 * Prefixes each line with a label and a line feed. The label of a bitmap row is its pose and row index: many rows have
 * the same text, so a diff of the text alone could align a change with the wrong row.
 */
function labelLines(lines: readonly string[]): string[] {
  let [pose, rowIndex] = ["", 0];
  return lines.map((line) => {
    const poseName = /^\s*pose\s+(\S+)/i.exec(line)?.[1];
    if (poseName) [pose, rowIndex] = [poseName, 0];
    return /^\s*[^\s/]*[#.]{2}/.test(line) ? `${pose} ${rowIndex++}\n${line}` : `\n${line}`;
  });
}

const removeLabels = (lines: readonly string[]): string[] => lines.map((line) => line.slice(line.indexOf("\n") + 1));

/** A hunk that keeps the line count is split into one hunk per line, so that an overlap includes no other line. */
const listHunks = (base: readonly string[], changed: readonly string[], version: Version): Hunk[] =>
  diffIndices(base, changed).flatMap(({ buffer1: [start, length], buffer2Content: lines }) =>
    lines.length === length
      ? lines.map((line, offset) => ({ version, start: start + offset, end: start + offset + 1, lines: [line] }))
      : [{ version, start, end: start + length, lines }],
  );

/** Returns the base lines from `start` up to `end`, with `hunks` applied. */
function applyHunks(base: readonly string[], hunks: readonly Hunk[], start: number, end: number): string[] {
  const lines = hunks.flatMap((hunk, index) => [
    ...base.slice(hunks[index - 1]?.end ?? start, hunk.start),
    ...hunk.lines,
  ]);
  return removeLabels([...lines, ...base.slice(hunks.at(-1)?.end ?? start, end)]);
}

/** diff3 also reports changes to adjacent lines as a conflict. This merges those, and keeps the true overlaps. */
function refineConflict(base: readonly string[], mine: readonly string[], theirs: readonly string[]): MergeChunk[] {
  const theirHunks = listHunks(base, theirs, "theirs");
  const theirNewLines = new Set(theirHunks.flatMap(({ lines }) => lines));
  // A line that both sides inserted is kept once.
  const myHunks = listHunks(base, mine, "mine").map((hunk) =>
    hunk.start === hunk.end ? { ...hunk, lines: hunk.lines.filter((line) => !theirNewLines.has(line)) } : hunk,
  );
  const hunks = [...theirHunks, ...myHunks].sort((a, b) => a.start - b.start || a.end - b.end);
  const chunks: MergeChunk[] = [];
  let offset = 0;
  while (hunks.length > 0) {
    const group = hunks.splice(0, 1);
    let { start, end } = group[0];
    for (; hunks.length > 0 && hunks[0].start < end; group.push(...hunks.splice(0, 1)))
      end = Math.max(end, hunks[0].end);
    const { mine: myGroup, theirs: theirGroup } = Object.groupBy(group, ({ version }) => version);
    chunks.push(
      removeLabels(base.slice(offset, start)),
      myGroup && theirGroup
        ? createOverlap(
            applyHunks(base, [], start, end),
            applyHunks(base, myGroup, start, end),
            applyHunks(base, theirGroup, start, end),
          )
        : applyHunks(base, group, start, end),
    );
    offset = end;
  }
  return [...chunks, removeLabels(base.slice(offset))];
}

export const areLinesEqual = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((line, index) => line === b[index]);

const createOverlap = (base: readonly string[], mine: readonly string[], theirs: readonly string[]): MergeChunk =>
  areLinesEqual(mine, theirs) ? mine : { base, mine, theirs };

export function mergeLines(base: readonly string[], mine: readonly string[], theirs: readonly string[]): MergeChunk[] {
  if (areLinesEqual(base, mine)) return [theirs];
  return diff3Merge(labelLines(mine), labelLines(base), labelLines(theirs)).flatMap(({ ok, conflict }) =>
    conflict ? refineConflict(conflict.o, conflict.a, conflict.b) : [removeLabels(ok)],
  );
}
