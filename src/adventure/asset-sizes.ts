/** Estimates the ROM that each of the author's assets uses, so that an overflow's diagnostic can name the largest. */
import type { MemoryConsumer } from "../diagnostics/memory-consumers.ts";
import type { Room, World } from "./world/index.ts";

/** Typical sizes after the tables have shared identical rows. */
const ROOM_BYTES = 10;
const LAYOUT_BYTES = 16;
const OBJECT_BYTES = 6;
const CUSTOM_OBJECT_BYTES = 80;
/** A sprite row has one byte of pixels, a picture row six, and each has a colour. */
const SPRITE_ROW_BYTES = 2;
const PICTURE_ROW_BYTES = 7;

function estimateAreaBytes(rooms: readonly Room[]): number {
  const objects = rooms.flatMap((room) => room.objects);
  return (
    ROOM_BYTES * rooms.length +
    LAYOUT_BYTES * new Set(rooms.map(({ layout }) => layout)).size +
    OBJECT_BYTES * (objects.length + rooms.flatMap(({ gates }) => gates).length) +
    CUSTOM_OBJECT_BYTES * rooms.flatMap(({ customObjects }) => customObjects).length +
    objects.map((object) => (object.kind === "sign" ? object.text : "")).join("").length
  );
}

export function estimateAssetSizes({ areas, rooms, sprites, pictures, tunes, effects }: World): MemoryConsumer[] {
  const createConsumer = (
    kind: string,
    { name, source }: Omit<MemoryConsumer, "bytes">,
    bytes: number,
  ): MemoryConsumer => ({
    name: `${kind} ${name}, estimated`,
    source,
    bytes,
  });
  return [
    ...areas.map((area, index) =>
      createConsumer("area", area, estimateAreaBytes(rooms.filter((room) => room.area === index))),
    ),
    ...sprites.map((sprite) =>
      createConsumer(
        "sprite",
        sprite,
        SPRITE_ROW_BYTES * sprite.height * sprite.poses.flatMap(({ frames }) => frames).length,
      ),
    ),
    ...pictures.map((picture) => createConsumer("picture", picture, PICTURE_ROW_BYTES * picture.rows.length)),
    ...tunes.map((tune) => createConsumer("tune", tune, tune.channels.flat().length)),
    ...effects.map((effect) => createConsumer("effect", effect, 2 * effect.channels.flat().length)),
  ];
}
