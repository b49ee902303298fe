import { createResourceList } from "../../schema/script-resources.ts";

/** The permanent items that scripts give, each with its item index and the index of its flag. */
export const gifts = createResourceList<{ readonly name: string; readonly item: number; readonly flag: number }>(
  "gifts",
);
