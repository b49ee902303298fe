import { getSampleRate } from "../../emulator/atari.ts";

/** The duration of queued audio, which absorbs a late frame. */
const TARGET_LATENCY_SECONDS = 0.05;
const MAX_LATENCY_SECONDS = 0.2;

/**
 * Plays the TIA's samples. Browsers allow audio only after a user gesture, so it is silent until a key press or touch.
 */
export class AudioOutput {
  isMuted = false;
  /** The rate of the queued samples, in hertz. Set it before the first user gesture to avoid resampling. */
  sampleRate = getSampleRate("ntsc");
  private filter: BiquadFilterNode | undefined;
  private queuedUntil = 0;

  constructor() {
    for (const eventType of ["keydown", "pointerup"])
      window.addEventListener(eventType, () => this.resumeContext(), true);
  }

  /**
   * Queues one frame of `samples`. Drops them if the queue exceeds `MAX_LATENCY_SECONDS`, because the audio clock is
   * slower.
   */
  queueSamples(samples: Float32Array<ArrayBuffer>): void {
    if (this.isMuted || this.filter?.context.state !== "running") return;
    const now = this.filter.context.currentTime;
    if (this.queuedUntil < now)
      this.queuedUntil = Math.ceil((now + TARGET_LATENCY_SECONDS) * this.sampleRate) / this.sampleRate;
    if (this.queuedUntil > now + MAX_LATENCY_SECONDS) return;

    const buffer = new AudioBuffer({ length: samples.length, sampleRate: this.sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.filter.context, { buffer });
    source.connect(this.filter);
    source.start(this.queuedUntil);
    this.queuedUntil += buffer.duration;
  }

  resumeContext(): void {
    if (this.filter?.context.state === "running") return;
    if (!this.filter) {
      // The silent switch of iOS mutes Web Audio in any other session type. Only Safari has this API.
      const { audioSession } = navigator as { audioSession?: { type: string } };
      if (audioSession) audioSession.type = "playback";
      // At the TIA's sample rate, buffers concatenate without clicks. The high-pass filter removes its DC offset.
      const context = new AudioContext({ sampleRate: this.sampleRate });
      this.filter = new BiquadFilterNode(context, { type: "highpass", frequency: 20 });
      this.filter.connect(new GainNode(context, { gain: 0.5 })).connect(context.destination);
    }
    void (this.filter.context as AudioContext).resume();
  }
}
