/** The file edits in the manual: each "Create `file`" or "Change `file`" with the code block that follows it. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface ManualEdit {
  readonly file: string;
  readonly editText: (originalText?: string) => string;
}

const readManualPage = (name: string): string => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");

function applyDiff(file: string, block: string, originalText = ""): string {
  const getDiffSide = (omittedMarker: string) =>
    block
      .split("\n")
      .flatMap((line) => (line[0] === omittedMarker ? [] : [line.slice(1)]))
      .join("\n");
  if (originalText.split(getDiffSide("+")).length !== 2)
    throw new Error(`${file} does not contain this text exactly once:\n${getDiffSide("+")}`);
  return originalText.replace(getDiffSide("+"), () => getDiffSide("-"));
}

const parseEdits = (markdown: string): ManualEdit[] =>
  [...markdown.matchAll(/(Create|Change) `(\S+)`[^`]*:\n\n```\w+\n(.*?)\n```/gs)].map(([, verb, file, block]) => ({
    file,
    editText: (originalText) => (verb === "Create" ? `${block}\n` : applyDiff(file, block, originalText)),
  }));

export function applyEdit({ file, editText }: ManualEdit, directory: string): void {
  const path = join(directory, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, editText(existsSync(path) ? readFileSync(path, "utf8") : undefined));
}

export const readTutorialSteps = (): ((directory: string) => void)[] =>
  parseEdits(readManualPage("tutorial.md")).map((edit) => (directory) => applyEdit(edit, directory));

/** Returns each `##` section of docs/cookbook.md. `blocks` has the text of all its code blocks. */
export const readRecipes = () =>
  readManualPage("cookbook.md")
    .split(/^## /m)
    .slice(1)
    .map((section) => ({
      title: section.slice(0, section.indexOf("\n")),
      edits: parseEdits(section),
      blocks: Array.from(section.matchAll(/^```\w*\n(.*?)\n```$/gms), ([, block]) => block),
    }));
