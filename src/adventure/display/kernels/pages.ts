/** Places code and tables so that no indexed read or branch crosses a page boundary. */
import { computeByteSize } from "../../../m6502/assemble.ts";
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { GraphicsError } from "../graphics.ts";

/** Packs `blocks` into ROM pages by first-fit decreasing, so that no block crosses a page boundary. */
export function packIntoPages(blocks: readonly Statement[][]): Statement[] {
  const pages: { statements: Statement[]; freeBytes: number }[] = [];
  const sizedBlocks = blocks.map((block) => ({ block, size: computeByteSize(block) }));
  for (const { block, size } of sizedBlocks.sort((a, b) => b.size - a.size)) {
    if (size > 256)
      throw new GraphicsError(
        `a band list or table of the text kernel is ${size} bytes; expected at most 256 (merge adjacent gap bands)`,
      );
    if (!pages.some(({ freeBytes }) => size <= freeBytes)) pages.push({ statements: asm`align 256`, freeBytes: 256 });
    const page = pages[pages.findIndex(({ freeBytes }) => size <= freeBytes)];
    page.statements.push(...block);
    page.freeBytes -= size;
  }
  return pages.flatMap(({ statements }) => statements);
}
