/** A typical studio edit of Mirewood. The edits remain applicable when they are applied in order. */
export type FileEdit = readonly [title: string, file: string, from: RegExp, to: string];

const ISLE_FILE = "rooms/isle.txt";
const NEW_ROOM_TEXT = [
  "area burrow",
  "room closet at 0,3",
  "#".repeat(32),
  ...Array.from({ length: 9 }, () => `##${".".repeat(28)}##`),
  "#".repeat(32),
  "colours pink1 pink2 pink3 lime5 pink3*3 lime5 pink3 pink2 pink1",
  "stairs at 4,4 to hag-isle",
].join("\n");

export const CONTENT_EDITS: readonly FileEdit[] = [
  ["a sprite's pixel", "sprites/hero.txt", /^\.(?=[#.]{7}\s)/m, "#"],
  ["a sprite's height", "sprites/things.txt", /^\.{8} +\.{8}\n(?=\n)/m, ""],
  ["a room's colours", ISLE_FILE, /^colours pink1 pink2/m, "colours sky1 sky4"],
  ["a wall", ISLE_FILE, /(?<=^#{3})\.(?=\.{12,}#{3}$)/m, "#"],
  ["a room's enemies", ISLE_FILE, /^enemies imp.*/m, "enemies slime imp bat"],
  ["an item", ISLE_FILE, /^enemies slime imp bat/m, "$&\nitem ammo at 15,3"],
  ["a door", ISLE_FILE, /^enemies slime imp bat/m, "$&\ndoor at 4,4-5,5 until cleared"],
  ["a new room", ISLE_FILE, /^goal at .*/m, `$&\nstairs at 4,6 to closet\n\n${NEW_ROOM_TEXT}\n\narea mire`],
];

export const CODE_EDIT: FileEdit = ["an enemy's script", "enemies/green-toady.ts", /wait\(\d+\)/, "wait(29)"];
