import { type GameFlags, getBuildOptions } from "../cartridge.ts";
import { printUrlAndOpenBrowser, type ServeOptions } from "../open-browser.ts";
import { startStudio } from "../studio/studio.ts";

export async function runStudioCommand(root: string, flags: GameFlags & ServeOptions): Promise<void> {
  const server = await startStudio({ root, options: getBuildOptions(flags) }, flags.port);
  await printUrlAndOpenBrowser("The studio is running", server, flags);
}
