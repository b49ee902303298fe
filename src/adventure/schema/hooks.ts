/**
 * The points at which the runtime calls the features that a game uses. The first word of a hook's name determines how
 * its handlers are combined. To add a hook, declare it here and call `getHook(name)` in the runtime.
 */

import type { Enemy } from "./state.ts";
import type { RosterPage } from "./table-types/rooms.ts";

/** Every feature's handler runs, in the order of `FEATURES`. */
export interface EventHooks {
  /** Blank frame: before the title screen appears, and after a save has failed to load. */
  onProgressReset(): void;
  /** Blank frame: before the items of a new game or a save are granted. Resets state that saves do not hold. */
  onRestoreBegin(): void;
  /** Blank frame: after a new game, but not a save, has been set up. */
  onNewGame(): void;
  /** When play starts, and after each death. */
  onHeroRevive(): void;
  /** Vertical blank: in the first frame of the death animation. */
  onHeroDeath(): void;
  /** Blank frame: `room.index` is the new room, and its walls and enemies are not loaded yet. */
  onRoomEnter(): void;
  /** Blank frame: once per room entry, after the walls are loaded and the enemies have spawned. */
  onRoomPopulate(): void;
  /** Blank frame: before the gates are drawn, on room entry and after each text or pause screen. */
  onRoomDraw(): void;
  /** After the room objects are drawn: following `onRoomDraw`, and in overscan after a room event. */
  onObjectsDraw(): void;
  /** Vertical blank: after the hero has moved. `pressedKeys` are the bits of `input.keys` that were clear a frame ago. */
  onHeroUpdate(pressedKeys: number): void;
  /** Vertical blank: after the joystick has moved the hero by one step. */
  onHeroWalk(): void;
  /** Vertical blank: before the hero's action starts or resumes. */
  onButtonsRead(pressedKeys: number): void;
  /** Vertical blank: if no action is running, and the primary action does not start. */
  onHeroIdle(pressedKeys: number): void;
  /** Vertical blank: before an action starts. `item` is the index of its equipment, or 0. */
  onActionStart(item: number): void;
  /** Before `hero.actionState` is reset: when an action ends, on room entry, and during the death animation. */
  onActionEnd(): void;
  /** Before the room objects are drawn. */
  onObjectsErase(): void;
  /** Vertical blank: before the sprite multiplexer runs, during play and the death animation. */
  onActorsDraw(): void;
  /** Overscan: after the enemies' scripts, and before the collision tests. */
  onEnemiesUpdate(): void;
  /** Overscan: after the enemies and collisions, unless a room event has replaced that update. */
  onRoomUpdate(): void;
  /**
   * Switches `display.cells` between the walls that collisions test and the playfield that the kernel draws. During
   * play, it runs at the end of vertical blank and at the start of overscan; and once after the room is drawn.
   */
  onPlayfieldToggle(): void;
  /** Overscan: in the two frames of each round-robin cycle in which no room object or gate is polled. */
  onPollIdle(): void;
  /** Overscan: `enemy` still has its type and position. An enemy that leaves a successor is not defeated. */
  onEnemyDefeat(enemy: Enemy): void;
  /** Overscan: in place of the enemy update, if `filterPendingWork` is not 0 and no enemy event is pending. */
  onDeferredWork(): void;
  /** Overscan: on every screen except `Screen.Play`. */
  onMenuOverscan(): void;
  /** When the hero receives the item at index `item`, before its `take`. */
  onItemGrant(item: number): void;
  /** Vertical blank: before `input.keys` is used, on every screen that runs a kernel. */
  onInputRead(): void;
  /** Vertical blank: in every frame of a text screen. */
  onTextUpdate(pressedKeys: number): void;
  /** Vertical blank: the player has closed the last screen of a text, and `game.screen` is the screen that follows. */
  onTextClose(): void;
  /** After a counter has changed. */
  onCounterChange(): void;
  /** Overscan: after the room's last enemy is defeated. */
  onRoomClear(): void;
}

/** The handlers run until one returns true, which replaces the runtime's own action. */
export interface InterceptorHooks {
  /** Vertical blank: replaces the hero's movement and action, and `onHeroUpdate`. */
  interceptHeroUpdate(pressedKeys: number): boolean;
  /** Blank frame: replaces the opening of the title screen. */
  interceptBoot(): boolean;
  /** Vertical blank: replaces the title screen's prompt and its handling of input. */
  interceptTitleUpdate(pressedKeys: number): boolean;
  /** Blank frame: replaces the setup of a new game. It is repeated until `game.screen` changes. */
  interceptRestore(): boolean;
  /** These handle, in vertical blank and in a blank frame, a `screen` that the runtime does not implement. */
  interceptMenuUpdate(screen: number, pressedKeys: number): boolean;
  interceptBlankFrame(screen: number): boolean;
  /** Overscan: replaces the damage that the hero takes from touching the slot `enemy`. */
  interceptEnemyContact(enemy: Enemy): boolean;
  /** Overscan: replaces `onEnemyDefeat` and the emptying of the slot. */
  interceptEnemyDefeat(enemy: Enemy): boolean;
  /** Replaces `step` if `isLargeEnemy` is true. Its result is that of `step`. */
  interceptLargeEnemyStep(enemy: Enemy, distance: number): boolean;
  /** Vertical blank: replaces the joystick's step, after the hero has turned, and `onHeroWalk`. */
  interceptHeroWalk(): boolean;
  /** Vertical blank: prevents the start of the primary action. */
  interceptPrimaryAction(): boolean;
  /** Overscan: replaces the weapon's damage to `enemy`. */
  interceptWeaponHit(enemy: Enemy): boolean;
  /** Overscan: replaces the update of the enemies and collisions, and `onRoomUpdate`. */
  interceptRoomUpdate(): boolean;
  /** Replaces the opening of `text` by `say` or a pickup. */
  interceptText(text: number): boolean;
  /** Blank frame: replaces the move to the adjacent room. */
  interceptRoomExit(): boolean;
}

/** The result is true if any handler's is. */
export interface PredicateHooks {
  /** Whether a hit neither suspends the enemy's script nor its contact damage, and causes no knockback. */
  isStunImmune(enemy: Enemy): boolean;
  isLargeEnemy(enemy: Enemy): boolean;
  isUpdatedAlternately(enemy: Enemy): boolean;
  /** Whether the enemies of the current room, which are `page.rosters[roster]`, must not spawn. */
  isRosterDefeated(page: RosterPage, roster: number): boolean;
}

/** Each handler receives the previous one's result. */
export interface FilterHooks {
  /** Blank frame: returns the index of the colour scheme in which the room is drawn. */
  filterColourScheme(scheme: number): number;
  /** Overscan: a result other than 0 replaces the enemy update by `onDeferredWork`. */
  filterPendingWork(pendingBits: number): number;
  /** Overscan: returns the type that a defeated enemy's slot receives. */
  filterDropType(typeIndex: number): number;
  /** These return the size of an enemy in excess of one tile. */
  filterExtraWidth(pixels: number, enemy: Enemy): number;
  filterExtraHeight(pixels: number, enemy: Enemy): number;
  /** Build time: returns the number of enemy slots that one frame updates. */
  filterUpdateCount(slotCount: number): number;
  /** Overscan: returns the slot of this frame's update number `index`. */
  filterUpdatedSlot(index: number): number;
  /** The same for drawing and for contact with the hero. Bit 2 of `phase` alternates between the calls for one `index`. */
  filterPolledSlot(index: number, phase: number): number;
}

export interface Hooks extends EventHooks, InterceptorHooks, PredicateHooks, FilterHooks {}
