/** Signs, which show a text. */

import { showText } from "../../runtime/screens/text.ts";
import { Screen } from "../../schema/state.ts";
import { getScreenTables } from "../../schema/tables.ts";
import { defineFeature, hasObjectOfKind } from "../../tables/feature.ts";

const readSign = (text: number): void => showText(Math.min(text, getScreenTables().texts.length - 1));

export const signs = defineFeature({
  name: "signs",
  isUsed: ({ world }) => hasObjectOfKind(world, "sign"),
  objectTypes: {
    sign: {
      createColumns: ({ sprite = "sign", text, source }, { animationRegistry, textRegistry }) => ({
        animation: animationRegistry.addStaticAnimation(sprite, source),
        parameter: textRegistry.addText(text, Screen.Redraw, source),
      }),
      activate: readSign,
    },
  },
});
