/** The type of the pause screen's tables. */
import { declareTables } from "../../tables/feature.ts";

export interface PauseTables {
  /** Indexes into the text screens of the display's graphics data: one for each `mapsPerScreen` areas, or with
   * `hasItemScreens` the first of one screen for each equipment index. */
  readonly pauseScreens: readonly number[];
  readonly mapsPerScreen: number;
  readonly hasOverviewMap: boolean;
  /** Whether the selected item's name is in ROM instead of in cells, which hold only the basic glyphs. */
  readonly hasItemScreens: boolean;
  /** Writes the digits of the counters on the first page, if it has any. */
  readonly drawCounters?: () => void;
  readonly counterPages: readonly { readonly screen: number; readonly drawCounters: () => void }[];
  readonly extraPageCount: number;
  /** The labels' concatenated glyphs, and the offset of each label. */
  readonly labelGlyphs: readonly number[];
  readonly labelStarts: readonly number[];
}

export const getPauseTables = declareTables<PauseTables>("pause");
