const MAX_CATCH_UP_FRAMES = 4;

/** Converts display refresh times, at any refresh rate, to `frameRate` frames per second. */
export class FramePacer {
  frameRate = 60;
  private lastTime: number | undefined;
  private pendingFrames = 0;

  /**
   * Returns the number of frames to run at `now`, in milliseconds. After a stall it is at most `MAX_CATCH_UP_FRAMES`.
   */
  takeDueFrameCount(now: number): number {
    const elapsedFrames = ((now - (this.lastTime ?? now)) * this.frameRate) / 1000;
    this.pendingFrames = Math.min(this.pendingFrames + elapsedFrames, MAX_CATCH_UP_FRAMES);
    this.lastTime = now;
    // Rounding, unlike truncation, keeps a 60 Hz display's jitter far from the threshold that drops or repeats a frame.
    const frameCount = Math.max(0, Math.round(this.pendingFrames));
    this.pendingFrames -= frameCount;
    return frameCount;
  }
}
