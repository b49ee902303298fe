import { throwParseError } from "../diagnostics/collector.ts";
import { createInvalidColourDiagnostic } from "./diagnostics.ts";
import type { Token } from "./lines.ts";

/** The sixteen hues of an NTSC console, in the TIA's order. */
export const HUES: readonly string[] = [
  "grey",
  "yellow",
  "brown",
  "orange",
  "red",
  "pink",
  "purple",
  "violet",
  "blue",
  "azure",
  "sky",
  "teal",
  "green",
  "lime",
  "olive",
  "tan",
];

const COLOUR_ALIASES: Readonly<Record<string, string>> = { black: "grey0", white: "grey7" };

/** Returns the byte of a hue with a brightness from 0 to 7, such as `green4`, or of a TIA colour, such as `$c8`. */
export function findColour(name: string): number | undefined {
  const text = name.toLowerCase();
  if (/^\$[\da-f]{2}$/.test(text)) return Number.parseInt(text.slice(1), 16) & 0xfe;
  const normalisedText = Object.hasOwn(COLOUR_ALIASES, text) ? COLOUR_ALIASES[text] : text.replace("gray", "grey");
  const [, hue = "", brightness] = /^([a-z]+)([0-7])$/.exec(normalisedText) ?? [];
  return HUES.includes(hue) ? (HUES.indexOf(hue) << 4) | (Number(brightness) << 1) : undefined;
}

export const parseColour = (token: Token, text = token.text): number =>
  findColour(text) ?? throwParseError(createInvalidColourDiagnostic(token, HUES));

/** Formats a TIA colour byte in the notation of the text files. */
export const formatColour = (colour: number): string => `${HUES[colour >> 4]}${(colour >> 1) & 7}`;
