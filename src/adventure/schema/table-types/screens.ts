/** The types of the text screen tables. */

import type { NameResolver } from "../../../assets/name-resolver.ts";
import type { Screen } from "../state.ts";

export interface ScreenTables {
  /** For each screen of text, the game screen that follows it. */
  readonly texts: readonly { readonly next: Screen }[];
  /** Indexes into `texts`. */
  readonly deathText: number;
  readonly endingText: number;
  readonly getTextIndex: NameResolver<number>;
  /** Indexes into the text screens of the display's graphics data. */
  readonly firstTextScreen: number;
  readonly titleScreen: number;
  /** Whether the screens are too many for a one-byte index. */
  readonly hasScreenGroups: boolean;
}
