import { readFileSync } from "node:fs";
import type { EmbeddedCartridge } from "../service/protocol.ts";
import { getPackagePath } from "./installation.ts";

/** Returns a self-contained HTML page that plays `rom`. */
export function renderPlayerPage(cartridge: EmbeddedCartridge): string {
  // A studio cartridge has further properties, which the page does not need.
  const { title, tv, rom, faults, saves, controllers, hasOtherControls, sharesSavesBetweenPorts } = cartridge;
  // Escaping `<` prevents `title` from closing the script element.
  const json = JSON.stringify({
    title,
    tv,
    rom,
    faults,
    saves,
    controllers,
    hasOtherControls,
    sharesSavesBetweenPorts,
  }).replaceAll("<", "\\u003c");
  return readFileSync(getPackagePath("dist/web/player.html"), "utf8").replace(
    "<!--cartridge-->",
    () => `<script type="application/json" id="cartridge">${json}</script>`,
  );
}
