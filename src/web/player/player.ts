import { createScreenImage, VISIBLE_HEIGHT } from "../../adventure/debug/screen.ts";
import { Atari, getSampleRate, SCREEN_WIDTH } from "../../emulator/atari.ts";
import { findFaultCode } from "../../emulator/fault-map.ts";
import type { Key } from "../../emulator/keys.ts";
import type { SaveKey } from "../../emulator/savekey.ts";
import type { EmbeddedCartridge } from "../../service/protocol.ts";
import { TV_STANDARDS } from "../../vcs/tv.ts";
import { AudioOutput } from "./audio-output.ts";
import { Controls } from "./controls.ts";
import { FramePacer } from "./frame-pacer.ts";
import { OtherControls } from "./other-controls.ts";

export interface PlayerHooks {
  /** Called after each frame, with the `keys` that were held during it. */
  afterFrame?(atari: Atari, keys: readonly Key[]): void;
  /** Called after the screen has been drawn, for example to update an overlay. */
  afterDraw?(atari: Atari): void;
  /** Called when Fire or Start is pressed on a gamepad while the player is paused. */
  onGamepadResume?(): void;
  /** Called after a CPU jam, a hang or a range fault. The player is then paused. */
  onCrash(message: string): void;
}

/** An emulated console with a canvas, controls and audio. `play`, `export` and the studio all use it. */
export class Player {
  readonly controls: Controls;
  readonly audioOutput = new AudioOutput();
  isPaused = false;
  atari: Atari | undefined;
  cartridge: EmbeddedCartridge | undefined;
  private readonly otherControls: OtherControls;
  private readonly canvas: HTMLCanvasElement;
  private readonly hooks: PlayerHooks;
  private readonly pacer = new FramePacer();

  constructor(canvas: HTMLCanvasElement, keyboardTarget: HTMLElement, hooks: PlayerHooks) {
    this.canvas = Object.assign(canvas, { width: SCREEN_WIDTH, height: VISIBLE_HEIGHT });
    this.controls = new Controls(keyboardTarget);
    this.otherControls = new OtherControls(canvas, keyboardTarget);
    this.hooks = hooks;

    const handleAnimationFrame = (now: number): void => {
      const frameCount = this.pacer.takeDueFrameCount(now);
      if (this.isPaused) {
        if (this.controls.pollGamepads().some((key) => ["fire", "fire2", "select"].includes(key)))
          hooks.onGamepadResume?.();
      } else if (frameCount > 0 && !document.hidden) this.runFrames(frameCount);
      requestAnimationFrame(handleAnimationFrame);
    };
    requestAnimationFrame(handleAnimationFrame);
  }

  /** Powers on a new console with `cartridge`. */
  loadCartridge(cartridge: EmbeddedCartridge, saveKey?: SaveKey): Atari {
    const { tv } = cartridge;
    this.cartridge = cartridge;
    this.controls.hasSecondButton = cartridge.controllers?.[0] === "genesis";
    this.pacer.frameRate = TV_STANDARDS[tv].frameRate;
    this.audioOutput.sampleRate = getSampleRate(tv);
    this.atari = new Atari(Uint8Array.fromBase64(cartridge.rom), { tv, sound: true, batchedClock: true, saveKey });
    return this.atari;
  }

  setPaused(isPaused: boolean): void {
    if (this.isPaused && !isPaused) this.controls.discardPresses();
    this.isPaused = isPaused;
  }

  runFrames(frameCount: number): void {
    const { atari, cartridge } = this;
    if (!atari || !cartridge) return;
    try {
      for (let i = 0; i < frameCount; i++) {
        const keys = this.otherControls.extendKeys(this.controls.readKeys(), cartridge);
        // A gamepad sends no event that could start the audio.
        if (keys.includes("fire")) this.audioOutput.resumeContext();
        atari.holdKeys(keys);
        atari.runFrame();
        this.audioOutput.queueSamples(atari.samples);
        this.hooks.afterFrame?.(atari, keys);
        const fault = this.describeFault(atari);
        if (fault !== undefined) throw new Error(fault);
      }
    } catch (error) {
      this.isPaused = true;
      this.hooks.onCrash(error instanceof Error ? error.message : String(error));
    }
    this.drawScreen();
  }

  drawScreen(): void {
    if (!this.atari || !this.cartridge) return;
    const screenImage = createScreenImage(this.atari.pixels, this.cartridge.tv);
    this.canvas.getContext("2d")?.putImageData(new ImageData(screenImage, SCREEN_WIDTH), 0, 0);
    this.hooks.afterDraw?.(this.atari);
  }

  /** Returns the failed check's text if the CPU is in the fault screen's code, which displays only a number. */
  describeFault(atari: Atari): string | undefined {
    const faults = this.cartridge?.faults;
    const code = findFaultCode(atari, faults);
    if (!faults || code === undefined) return undefined;
    const failedChecks = faults.checks.filter(({ faultCode }) => faultCode === code);
    return failedChecks.map(({ text }) => text).join(", or ");
  }
}
