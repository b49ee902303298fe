/** Items that scripts give or sell. A save records each permanent one by a flag, as it does a pickup. */
import { buildTime, type Script } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { isFlagSet, NEVER_FLAG } from "../../runtime/flags.ts";
import { grantItem } from "../../runtime/inventory.ts";
import { setFlagAndRedraw } from "../../runtime/script-api.ts";
import { type Counter, getCounterDefinition } from "../../schema/counters.ts";
import {
  COUNTER_RULE,
  createIntegerRule,
  makeOptional,
  STRING_RULE,
  validateOptions,
} from "../../schema/option-rules.ts";
import { getItemTables, getScriptTables, getWorld } from "../../schema/tables.ts";
import { addToCounter, getCounterName } from "../counters/index.ts";
import { getMessageIndex, showIndexedMessage } from "../dialogue/index.ts";
import { createMissingGiftFlagError, createSharedGiftFlagError } from "./diagnostics.ts";
import { gifts } from "./gifts.ts";

export interface GiftOptions {
  /** The name of the flag that records that the hero has received the item. Only a supply may omit it. */
  readonly flag?: string;
}

export interface PurchaseOptions extends GiftOptions {
  readonly counter: Counter;
  readonly price: number;
}

interface Gift {
  readonly item: number;
  /** `NEVER_FLAG` if the gift can be repeated. */
  readonly flag: number;
  readonly text: number;
}

function resolveGift(name: string, flagName: string | undefined): Gift {
  const { getItemIndex, items } = getItemTables();
  const item = getItemIndex(name);
  const flag = flagName === undefined ? NEVER_FLAG : getScriptTables().getFlagIndex(flagName);
  if (!items[item].isSupply) {
    if (flagName === undefined) throw createMissingGiftFlagError(name);
    const flagId = getWorld().flags.find((candidate) => candidate.name === flagName.toLowerCase())?.id;
    const statement = getWorld()
      .rooms.flatMap(({ objects, gates, roster }) => [...objects, ...gates, roster])
      .find((candidate) => "flag" in candidate && candidate.flag === flagId);
    const otherGift = gifts.resources.find((gift) => gift.flag === flag && gift.item !== item);
    if (statement) throw createSharedGiftFlagError(flagName, `${statement.source.file}:${statement.source.line}`);
    if (otherGift) throw createSharedGiftFlagError(flagName, `the ${otherGift.name} of another call`);
    gifts.request({ name, item, flag });
  }
  return { item, flag, text: items[item].text || getMessageIndex(`You got the ${name.replaceAll("_", " ")}!`) };
}

const getGift = buildTime(
  (name: string, options?: GiftOptions): Gift =>
    resolveGift(name, validateOptions("giveItem", options ?? {}, { flag: makeOptional(STRING_RULE) }).flag),
);

const getPurchase = buildTime((name: string, options: PurchaseOptions) => {
  const maxPrice = COUNTER_RULE.isValid(options?.counter) ? getCounterDefinition(options.counter).max : 0;
  const { counter, price, flag } = validateOptions("buyItem", options, {
    counter: COUNTER_RULE,
    price: createIntegerRule(1, maxPrice),
    flag: makeOptional(STRING_RULE),
  });
  return {
    ...resolveGift(name, flag),
    soldOutText: flag === undefined ? 0 : getMessageIndex("Sold out."),
    shortfallText: getMessageIndex(`You need ${price} ${getCounterName(counter).replaceAll("_", " ")}.`),
  };
});

export function receiveItem(item: number): void {
  grantItem(item);
  playOptionalSound("pickup");
}

const isGiven = ({ flag }: Gift): boolean => flag !== NEVER_FLAG && isFlagSet(flag);

function handOverGift({ item, flag }: Gift): void {
  if (flag !== NEVER_FLAG) setFlagAndRedraw(flag);
  receiveItem(item);
}

/** Gives the hero `item` and shows its text. Returns false, and does nothing, if `options.flag` is already set. */
export function* giveItem(item: string, options?: GiftOptions): Script<boolean> {
  const gift = getGift(item, options);
  if (isGiven(gift)) return false;
  handOverGift(gift);
  yield* showIndexedMessage(gift.text);
  return true;
}

/** Exchanges `options.price` for `item`, or tells the player why not. Returns whether the hero has bought it. */
export function* buyItem(item: string, options: PurchaseOptions): Script<boolean> {
  const purchase = getPurchase(item, options);
  if (isGiven(purchase)) yield* showIndexedMessage(purchase.soldOutText);
  else if (options.counter.value < options.price) yield* showIndexedMessage(purchase.shortfallText);
  else {
    addToCounter(options.counter, -options.price);
    handOverGift(purchase);
    yield* showIndexedMessage(purchase.text);
    return true;
  }
  return false;
}
