import { createError, type DefinitionError, relateToText } from "../../../diagnostics/definition-error.ts";

export const createHudLayoutError = (cause: string, fix: string): DefinitionError =>
  relateToText(createError("hud-layout", `defineGame: option \`hud\` ${cause}`, fix), "hud");
