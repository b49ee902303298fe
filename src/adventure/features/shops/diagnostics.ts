import { createError, type DefinitionError } from "../../../diagnostics/definition-error.ts";

export const createMissingGiftFlagError = (item: string): DefinitionError =>
  createError(
    "missing-flag",
    `the ${item} is a permanent item, so a save needs a flag to record that the hero has received it`,
    `Add the option \`flag: "got-${item}"\` to this call, and the line \`flag got-${item}\` to a file in rooms/.`,
  );

export const createSharedGiftFlagError = (flag: string, owner: string): DefinitionError =>
  createError(
    "shared-flag",
    `the flag ${flag} records both this item and ${owner}, so a save could not tell them apart`,
    "Declare another flag in rooms/, and use it here.",
  );
