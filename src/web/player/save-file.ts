/** The JSON form of a SaveKey's contents, in browser storage and in an exported file. */
import * as v from "valibot";
import { SAVEKEY_BYTES, SAVEKEY_PAGE_BYTES } from "../../emulator/savekey.ts";

export const PAGE_COUNT = SAVEKEY_BYTES / SAVEKEY_PAGE_BYTES;

const SaveFileSchema = v.object({
  format: v.literal("toady2600-save-1"),
  /** The game's save name. */
  name: v.string(),
  /** When it was written, in milliseconds since 1970. */
  time: v.number(),
  /** The index and base64 contents of each EEPROM page that is not erased. */
  pages: v.array(
    v.tuple([
      v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(PAGE_COUNT - 1)),
      v.pipe(v.string(), v.regex(/^[A-Za-z\d+/]{86}==$/)),
    ]),
  ),
});

export type SaveFile = v.InferOutput<typeof SaveFileSchema>;
export type SavePages = SaveFile["pages"];

/** Returns undefined unless `text` is a valid save file. */
export function parseSaveFile(text: string | null | undefined): SaveFile | undefined {
  const result = v.safeParse(v.pipe(v.string(), v.trim(), v.parseJson(), SaveFileSchema), text);
  return result.success ? result.output : undefined;
}

export const formatSaveFile = (name: string, pages: SavePages, time = Date.now()): string =>
  JSON.stringify({ format: "toady2600-save-1", name, time, pages } satisfies SaveFile);

export const encodePages = (memory: Uint8Array): SavePages =>
  Array.from({ length: PAGE_COUNT }).flatMap((_, index): SavePages => {
    const page = memory.subarray(index * SAVEKEY_PAGE_BYTES, (index + 1) * SAVEKEY_PAGE_BYTES);
    return page.every((byte) => byte === 0xff) ? [] : [[index, page.toBase64()]];
  });

/** Replaces all of `memory`. */
export function decodePages(pages: SavePages, memory: Uint8Array): void {
  memory.fill(0xff);
  for (const [index, page] of pages) memory.set(Uint8Array.fromBase64(page), index * SAVEKEY_PAGE_BYTES);
}
