import { defineCounter, defineItem } from "toady2600";

export const coins = defineCounter({ max: 30, icon: "coin" });

export const coin = defineItem({ sprite: "coin", kind: "supply", adds: { counter: coins, amount: 2 } });
