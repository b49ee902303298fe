import { join } from "node:path";
import { createEmbeddedCartridge } from "../../service/build-result.ts";
import { isAdventure } from "../../service/engines.ts";
import { buildFromDirectory, type GameFlags } from "../cartridge.ts";
import { renderPlayerPage } from "../player-page.ts";
import { prepareRelease } from "../release.ts";
import { checkOutputPath, writeFiles } from "../write-files.ts";

export function runExportCommand(root: string, flags: GameFlags & { readonly out?: string }): void {
  const outputPath = checkOutputPath(flags.out ?? join(root, "build", "index.html"));
  const cartridge = buildFromDirectory(root, flags);
  const page = renderPlayerPage(createEmbeddedCartridge(cartridge, flags.tv));
  const release = isAdventure(cartridge) ? prepareRelease(root, cartridge) : undefined;
  writeFiles({ ...release?.files, [outputPath]: page });
  console.log(
    `Wrote ${outputPath} (${Math.ceil(Buffer.byteLength(page) / 1000)} kB). It plays from disk or any static host.`,
  );
  if (release) console.log(release.summary);
}
