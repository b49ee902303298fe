import { bat } from "./bat.ts";
import { beetle } from "./beetle.ts";
import { bigSlime } from "./big-slime.ts";
import { crab } from "./crab.ts";
import { blueToady, bramble, pumpkin } from "./final-area.ts";
import { gargoyle } from "./gargoyle.ts";
import { ghost } from "./ghost.ts";
import { golem } from "./golem.ts";
import { greenToady } from "./green-toady.ts";
import { hag } from "./hag.ts";
import { honeySlime } from "./honey-slime.ts";
import { imp } from "./imp.ts";
import { knight } from "./knight.ts";
import { leech } from "./leech.ts";
import { mimic } from "./mimic.ts";
import { mole } from "./mole.ts";
import { mudKing } from "./mud-king.ts";
import { oldClaw } from "./old-claw.ts";
import { puffball } from "./puffball.ts";
import { redToady } from "./red-toady.ts";
import { skeleton, skull } from "./skeleton.ts";
import { slime } from "./slime.ts";
import { snail } from "./snail.ts";
import { spider } from "./spider.ts";
import { spitter } from "./spitter.ts";
import { tadpole } from "./tadpole.ts";
import { toadKing } from "./toad-king.ts";
import { toadspawn } from "./toadspawn.ts";
import { bell, eye, web } from "./wards.ts";
import { wasp } from "./wasp.ts";
import { waspQueen } from "./wasp-queen.ts";
import { wight } from "./wight.ts";
import { wisp } from "./wisp.ts";

/** Keyed by the names that room files use: ordinary enemies in order of first encounter, followed by the bosses. */
export const enemyDefinitions = {
  slime,
  "big-slime": bigSlime,
  "green-toady": greenToady,
  snail,
  spitter,
  tadpole,
  bat,
  mole,
  toadspawn,
  crab,
  leech,
  wisp,
  beetle,
  "red-toady": redToady,
  skeleton,
  skull,
  spider,
  ghost,
  mimic,
  wasp,
  puffball,
  "honey-slime": honeySlime,
  imp,
  gargoyle,
  knight,
  bramble,
  "blue-toady": blueToady,
  pumpkin,
  web,
  eye,
  bell,
  "mud-king": mudKing,
  "toad-king": toadKing,
  "old-claw": oldClaw,
  wight,
  "wasp-queen": waspQueen,
  golem,
  hag,
};
