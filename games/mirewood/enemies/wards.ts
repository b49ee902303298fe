import { defineEnemy } from "toady2600";

/** Wards deal no damage. Each keeps a door closed until it is hit with the item in its `needs` option. */
export const eye = defineEnemy({ sprite: "eye", health: 1, damage: 0, experience: 0, needs: "bow", *behave() {} });

export const bell = defineEnemy({ ...eye, sprite: "bell", needs: "horn" });

export const web = defineEnemy({ ...eye, sprite: "web", needs: "lantern" });
