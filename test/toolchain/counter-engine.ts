/** A minimal engine: the game exports `onVerticalBlank` and a block `screen`, whose `colour` fills the picture. */
import { getLibraryFileName } from "../../src/diagnostics/source-location.ts";
import { asm } from "../../src/m6502/parse.ts";
import type { CartridgeProgram, Engine } from "../../src/toolchain/engine.ts";
import { type BuildOptions, buildProject } from "../../src/toolchain/index.ts";
import { GAME_SOURCE } from "../../src/toolchain/load-project.ts";
import { CARTRIDGE_SCHEMES } from "../../src/vcs/cartridge-schemes.ts";
import { KERNEL_ENTER } from "../../src/vcs/frame-loop.ts";
import { KERNEL_LEAVE } from "../../src/vcs/kernel-macros.ts";
import { createVcsTarget } from "../../src/vcs/target.ts";
import { createEditedProject } from "../support/projects.ts";

const KERNEL = asm`
${KERNEL_ENTER}:
        sta WSYNC
        lda.w screen_colour
        sta COLUBK
        lda #0
        sta VBLANK
        jmp ${KERNEL_LEAVE}
`;

const engine: Engine<Record<string, object>> = {
  definitionFunction: "",
  isGame: (value): value is Record<string, object> => typeof value === "object",
  createProgram({ screen, ...entries }, { loader, options: { tv = "ntsc" } }): CartridgeProgram {
    const { input, audio } = loader.importModule(getLibraryFileName("vcs/ports.ts"));
    const targetOptions = { tv, saveKey: false, sections: [], source: GAME_SOURCE };
    return {
      entries,
      state: [],
      exportedState: { screen, input, audio },
      zeroPageState: [input],
      defaultSchemes: CARTRIDGE_SCHEMES,
      createTarget: (scheme) => createVcsTarget({ ...targetOptions, scheme, vsyncCode: [], kernelDispatch: KERNEL }),
      listScenarios: () => [{ name: "any frame", assume: [] }],
      overrunFix: "",
      warnings: [],
      metadata: {},
    };
  },
};

/** Each frame adds one element of each of `tables` to `screen.colour`. `ramBytes` is the size of an extra array. */
export function buildCounterGame(tables: number[][], options: BuildOptions = {}, ramBytes = 2) {
  const text = `import { array, ram, u8 } from "toady2600";
const screen = ram({ colour: u8, frame: u8 });
const history = ram({ colours: array(${ramBytes}, u8) });
${tables
  .map(
    (values, index) => `const table${index} = ${JSON.stringify(values)};
function add${index}() { screen.colour += table${index}[screen.frame * ${Math.max(1, values.length >> 8)} % ${values.length}]; }`,
  )
  .join("\n")}
function onVerticalBlank() { ${tables.map((_, index) => `add${index}();`).join(" ")} }
function onOverscan() { history.colours[screen.frame++ % ${ramBytes}] += screen.colour; }
export default { screen, onVerticalBlank, onOverscan };`;
  return buildProject({ ...createEditedProject({ "game.ts": text }), packageEntries: undefined }, engine, options);
}

/** Returns `screen.colour` after `frameCount` calls of the entries, which is fewer than 256. */
export function computeExpectedColour(tables: number[][], frameCount: number): number {
  let colour = 0;
  for (let frame = 0; frame < frameCount; frame++)
    for (const values of tables) colour += values[(frame * Math.max(1, values.length >> 8)) % values.length];
  return colour & 255;
}
