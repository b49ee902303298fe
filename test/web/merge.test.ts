import { expect, test } from "vitest";
import { mergeFiles } from "../../src/web/studio/merge/files.ts";

const BASE = "area x\n\nroom a at 0,0\n....\n....\n....\ndark\n\nroom b at 1,0\n....\n....\n....\ndark\n";
const ROOM_B = BASE.slice(BASE.indexOf("\nroom b"));

const replaceText = (oldText, newText) => (text) => text.replace(oldText, newText);
const setLine = (index, line) => (text) => text.split("\n").with(index, line).join("\n");

test.each([
  ["adjacent lines", setLine(3, "#..."), setLine(4, ".#..")],
  ["identical rows", setLine(3, "#..."), setLine(5, "#...")],
  ["a room and its name", setLine(10, "#..."), replaceText("room b", "room c")],
  ["a room and the room after it", setLine(6, "enemies slime"), replaceText(ROOM_B, "")],
  [
    "a room and its position in the file",
    replaceText("0,0", "2,0"),
    (text) => text.replace(ROOM_B, "").replace("x\n", `x\n${ROOM_B}`),
  ],
  ["a line and the line ends", setLine(3, "#..."), (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("changes to %s are merged", (_, editMine, editTheirs) => {
  const expected = editTheirs(editMine(BASE));
  expect(mergeFiles(BASE, editMine(BASE), editTheirs(BASE))).toEqual({
    texts: { mine: expected, theirs: expected },
    overlaps: [],
  });
});

test.each([
  ["one line", setLine(4, "#..."), setLine(4, ".#..")],
  ["a room that was deleted", (text) => `${text}enemies slime\n`, replaceText(ROOM_B, "")],
  ["a file that was deleted", setLine(4, "#..."), () => null],
])("changes to %s overlap, and either version can be kept", (_, editMine, editTheirs) => {
  const { texts, overlaps } = mergeFiles(BASE, editMine(BASE), editTheirs(BASE));
  expect([texts, overlaps.length]).toEqual([{ mine: editMine(BASE), theirs: editTheirs(BASE) }, 1]);
});
