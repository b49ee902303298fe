/** `defineCartridge`, and the validation of its options. */
import { createInvalidOptionError, createUnknownNameError } from "../../diagnostics/definition-error.ts";
import type { Script } from "../../lang/index.ts";
import { parseSchemeOption, SCHEME_OPTIONS, type SchemeOption } from "../../vcs/cartridge-schemes.ts";
import { PALETTES } from "../../vcs/colours.ts";
import { SCREEN_HEIGHT } from "../geometry.ts";
import { MAX_ROW_COUNT } from "./playfield.ts";
import { colour, type Kernel, screen } from "./screen.ts";
import { bindSettings, type Settings } from "./settings.ts";

export interface CartridgeDefinition {
  readonly title: string;
  /** The default, "auto", is the smallest scheme that holds the game. */
  readonly scheme?: SchemeOption;
  /** The first value of `screen.kernel`. */
  readonly kernel: Kernel;
  /** The height of each playfield row, in units of two scanlines. The default is 11 rows of 8. */
  readonly rowHeights?: readonly number[];
  /** A colour name for each playfield row, instead of `playfield.colour`. */
  readonly rowColours?: readonly string[];
  /** Runs once per frame, before the picture. */
  onVerticalBlank?(): void;
  /** Runs once per frame, after the picture. */
  onOverscan?(): void;
  /** Runs to its next `yield` after each `onOverscan`, and restarts when it returns. */
  main?(): Script;
}

export type Cartridge = CartridgeDefinition & { readonly engine: "vcs" };

const OPTION_NAMES = ["title", "scheme", "kernel", "rowHeights", "rowColours", "onVerticalBlank", "onOverscan", "main"];
const KERNEL_DESCRIPTION = "arcadeKernel, multiSpriteKernel, textKernel or a result of defineKernel";
const DEFAULT_ROW_HEIGHTS: readonly number[] = new Array<number>(11).fill(8);

const isKernel = (value: unknown): value is Kernel =>
  ["arcade", "multiSprite", "text", "custom"].includes(Object(value).kind);

/** Returns `value`, a value of `screen.kernel`. */
export function checkKernel(value: unknown): Kernel {
  if (isKernel(value)) return value;
  throw createInvalidOptionError("screen", "`kernel`", value, KERNEL_DESCRIPTION);
}

const isGenerator = (value: unknown): boolean => Object(value)[Symbol.toStringTag] === "GeneratorFunction";

/** Returns the settings that apply before the build has read the assets and analysed the code. */
export const createInitialSettings = (rowHeights = DEFAULT_ROW_HEIGHTS): Settings => ({
  rowHeights,
  palette: PALETTES.ntsc,
  isMirrored: false,
  hasMultiplexer: false,
  sprites: {
    isAnimated: false,
    phaseShift: 0,
    frameSequence: [0],
    getInfo: (name) => ({ height: name ? 8 : 0, isWide: false, sequenceOffset: 0, phaseMask: 0 }),
  },
});

// Top-level code can fill the playfield before `defineCartridge` gives its row count.
bindSettings(createInitialSettings(new Array<number>(MAX_ROW_COUNT).fill(SCREEN_HEIGHT / MAX_ROW_COUNT)));

export function defineCartridge(definition: CartridgeDefinition): Cartridge {
  const options: Record<string, unknown> = Object(definition);
  const checkOption = (name: string, isValid: boolean, expected: string): void => {
    if (!isValid) throw createInvalidOptionError("defineCartridge", `\`${name}\``, options[name], expected);
  };
  const unknownName = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknownName) throw createUnknownNameError("option of defineCartridge", unknownName, OPTION_NAMES);
  const {
    title,
    scheme = "auto",
    kernel,
    rowHeights = DEFAULT_ROW_HEIGHTS,
    rowColours,
    main,
  } = Object(definition) as CartridgeDefinition;
  checkOption("title", typeof title === "string" && title.trim() !== "", "a non-empty string");
  checkOption("scheme", parseSchemeOption(scheme) !== undefined, `one of ${SCHEME_OPTIONS.join(", ")}`);
  checkOption("kernel", isKernel(kernel), KERNEL_DESCRIPTION);
  checkOption(
    "rowHeights",
    Array.isArray(rowHeights) &&
      rowHeights.length <= MAX_ROW_COUNT &&
      rowHeights.every((height) => Number.isInteger(height) && height >= 1 && height <= SCREEN_HEIGHT) &&
      rowHeights.reduce((sum, height) => sum + height, 0) >= SCREEN_HEIGHT,
    `up to ${MAX_ROW_COUNT} integers from 1 to ${SCREEN_HEIGHT}, whose sum is at least ${SCREEN_HEIGHT}`,
  );
  checkOption(
    "rowColours",
    !rowColours || (Array.isArray(rowColours) && rowColours.length === rowHeights.length),
    `${rowHeights.length} colour names, one for each row`,
  );
  for (const name of rowColours ?? []) colour(name);
  for (const name of ["onVerticalBlank", "onOverscan"]) {
    const callback = options[name];
    checkOption(
      name,
      callback === undefined || (typeof callback === "function" && !isGenerator(callback)),
      "a function that is not a generator",
    );
  }
  checkOption("main", main === undefined || isGenerator(main), "a generator, such as `*main() { ... }`");
  screen.kernel = kernel;
  return { ...definition, rowHeights, engine: "vcs" };
}
