import { join } from "node:path";
import { isAdventure } from "../../service/engines.ts";
import { getTaggedFileName } from "../../vcs/flash-cartridges.ts";
import { buildFromDirectory, type GameFlags } from "../cartridge.ts";
import { prepareRelease } from "../release.ts";
import { formatSummary } from "../summary.ts";
import { writeFiles } from "../write-files.ts";

export function runBuildCommand(
  root: string,
  { out = join(root, "build"), release: isRelease, ...flags }: GameFlags & { out?: string; release?: boolean },
): void {
  const cartridge = buildFromDirectory(root, flags);
  const { bin, formatTextFiles, linked, report } = cartridge;
  const release = isRelease && isAdventure(cartridge) ? prepareRelease(root, cartridge) : undefined;
  const { asm, lst, sym } = formatTextFiles();
  const taggedPath = join(out, getTaggedFileName("game", linked.target.scheme, report.tv));
  writeFiles({
    ...release?.files,
    [join(out, "game.bin")]: bin,
    [taggedPath]: bin,
    [join(out, "game.asm")]: asm,
    [join(out, "game.lst")]: lst,
    [join(out, "game.sym")]: sym,
    [join(out, "report.json")]: `${JSON.stringify(report, null, 2)}\n`,
  });
  console.log(
    `${formatSummary(report)}\n\nWrote ${join(out, "game.bin")}, with game.asm, game.lst, game.sym and report.json`,
  );
  console.log(`Wrote ${taggedPath}, a copy whose name selects the scheme and the television standard`);
  if (release) console.log(release.summary);
}
