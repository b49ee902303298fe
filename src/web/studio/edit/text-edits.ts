import type { SourceLocation } from "../../../diagnostics/source-location.ts";

export type FileTexts = ReadonlyMap<string, string>;

/** A range of text within one line of a file. */
export interface TextSpan {
  readonly source: SourceLocation;
  readonly text: string;
}

/** Thrown for an invalid edit. Its message is displayed to the author. */
export class EditError extends Error {}

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * Collects edits to a game's files. All source locations refer to the original `files`. Every other character is
 * preserved, including comments, spacing, line endings and a byte order mark.
 */
export class TextEditor {
  readonly files: FileTexts;
  private readonly splices = new Map<string, Splice[]>();

  constructor(files: FileTexts) {
    this.files = files;
  }

  /** Replaces `length` characters with `replacement`, starting at `offset` from the start of the span. */
  replaceSpan({ source, text }: TextSpan, replacement: string, offset = 0, length = text.length): void {
    const start = this.getLineRange(source).start + source.column - 1 + offset;
    this.addSplice(source.file, { start, end: start + length, text: replacement });
  }

  insertLinesAfter(source: SourceLocation, lines: readonly string[]): void {
    const { end, eol } = this.getLineRange(source);
    this.addSplice(source.file, { start: end, end, text: lines.map((line) => eol + line).join("") });
  }

  /** Appends `lines` to `file`, which is created if it does not exist. */
  appendLines(file: string, lines: readonly string[]): void {
    const text = this.files.get(file) ?? "";
    const eol = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    const separator = text === "" ? "" : /[\r\n]$/.test(text) ? eol : eol + eol;
    this.addSplice(file, { start: text.length, end: text.length, text: separator + lines.join(eol) + eol });
  }

  removeLine(source: SourceLocation): void {
    const { start, nextLineStart } = this.getLineRange(source);
    const bomLength = this.files.get(source.file)?.[start] === "\uFEFF" ? 1 : 0;
    this.addSplice(source.file, { start: start + bomLength, end: nextLineStart, text: "" });
  }

  isBlankLine(source: SourceLocation): boolean {
    const { start, end } = this.getLineRange(source);
    return this.files.get(source.file)?.slice(start, end).trim() === "";
  }

  /** The new text of each file that has changed. */
  get changedFiles(): Map<string, string> {
    const texts = [...this.splices].map(([file, splices]): [string, string] => {
      const oldText = this.files.get(file) ?? "";
      let [text, offset] = ["", 0];
      for (const { start, end, text: insertedText } of splices.toSorted((a, b) => a.start - b.start)) {
        text += oldText.slice(offset, start) + insertedText;
        offset = Math.max(offset, end);
      }
      return [file, text + oldText.slice(offset)];
    });
    return new Map(texts.filter(([file, text]) => text !== this.files.get(file)));
  }

  private addSplice(file: string, splice: Splice): void {
    this.splices.set(file, [...(this.splices.get(file) ?? []), splice]);
  }

  private getLineRange({ file, line }: SourceLocation): {
    start: number;
    end: number;
    nextLineStart: number;
    eol: string;
  } {
    const text = this.files.get(file) ?? "";
    const lineBreaks = [...text.matchAll(/\r\n?|\n/g)];
    const [previousBreak, nextBreak] = [lineBreaks[line - 2], lineBreaks[line - 1]];
    const start = line === 1 ? 0 : previousBreak ? previousBreak.index + previousBreak[0].length : text.length;
    const end = nextBreak?.index ?? text.length;
    return {
      start,
      end,
      nextLineStart: end + (nextBreak?.[0].length ?? 0),
      eol: (nextBreak ?? previousBreak)?.[0] ?? "\n",
    };
  }
}
