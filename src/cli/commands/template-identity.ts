/** Gives a copy of a template its own title and saves. */
import { randomBytes } from "node:crypto";
import { SEARCH_FRAMES } from "../../adventure/schema/state.ts";

const MAX_TITLE_LENGTH = 36;

/** Returns the words of `directoryName` that the font can show, capitalised. */
function createTitle(directoryName: string): string {
  const words = directoryName
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .match(/[a-z\d]+/gi) ?? ["New", "Game"];
  return words
    .map((word) => word[0].toUpperCase() + word.slice(1))
    .join(" ")
    .slice(0, MAX_TITLE_LENGTH)
    .trim();
}

/** Edits `files`, a template's. The save name has a random suffix, because many directories are named `game`. */
export function personaliseTemplate(files: Map<string, string | Uint8Array>, directoryName: string): void {
  const editFile = (name: string, edit: (text: string) => string): unknown =>
    files.set(name, edit(String(files.get(name))));
  const title = createTitle(directoryName);
  const saveName = `${title.toLowerCase().replaceAll(" ", "-")}-${randomBytes(3).toString("hex")}`;
  const source = String(files.get("game.ts"));
  editFile("game.ts", (text) =>
    text.replace(/title: ".*"/, `title: "${title}"`).replace(/(\bsaves: \{\s*name: )".*?"/, `$1"${saveName}"`),
  );
  if (!source.includes("defineGame(") || /\bsaves:/.test(source)) return;
  const saves = `  // Identifies this game's saves. Do not change it after a release.\n  saves: { name: "${saveName}" },\n`;
  editFile("game.ts", (text) => text.replace(/(?<=defineGame\(.*?)^\}\);/ms, `${saves}$&`));
  // The search for a SaveKey delays the title screen.
  for (const name of files.keys().filter((path) => path.startsWith("replays/")))
    editFile(name, (text) => text.replace(/^\d+/gm, (frame) => `${Number(frame) + SEARCH_FRAMES}`));
}
