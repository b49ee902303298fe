import { Hono } from "hono";
import { createEmbeddedCartridge } from "../../service/build-result.ts";
import { createAccessControl } from "../access-token.ts";
import { buildFromDirectory, type GameFlags } from "../cartridge.ts";
import { printUrlAndOpenBrowser, type ServeOptions } from "../open-browser.ts";
import { renderPlayerPage } from "../player-page.ts";
import { startServer } from "../server.ts";
import { formatSummary } from "../summary.ts";

export async function runPlayCommand(root: string, flags: GameFlags & ServeOptions): Promise<void> {
  const cartridge = buildFromDirectory(root, flags, true);
  const page = renderPlayerPage({ ...createEmbeddedCartridge(cartridge, flags.tv), sharesSavesBetweenPorts: true });
  const routes = new Hono().get("/", (context) => context.html(page));
  console.log(`${formatSummary(cartridge.report)}\n`);
  await printUrlAndOpenBrowser(
    "Playing",
    await startServer(routes, flags.port, createAccessControl("play", root)),
    flags,
  );
}
