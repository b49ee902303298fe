import { defineEnemy } from "toady2600";
import { eye } from "./wards.ts";

/** The Toad King's stationary first form. Only bombs damage it. */
export const mudKing = defineEnemy({ ...eye, sprite: "mud-king", boss: true, needs: "bombs", leaves: ["toad-king"] });
