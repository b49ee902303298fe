import { formatBar } from "./summary.ts";

const INITIAL_DELAY_MS = 1000;

/** Returns a progress line that shows a bar for a run of `frameCount` frames. */
export function createProgressBar(
  label: string,
  frameCount: number,
): { showProgress(frame: number): void; clearProgress(): void } {
  const line = createProgressLine();
  return {
    showProgress: (frame) =>
      line.showProgress(frame, () => `${label} ${formatBar(frame / frameCount)} frame ${frame} of ${frameCount}`),
    clearProgress: line.clearProgress,
  };
}

/**
 * Returns a status line on standard error that appears after `INITIAL_DELAY_MS`. On a TTY it is redrawn every 100 ms;
 * otherwise a line is appended every 5 s.
 */
export function createProgressLine(): {
  showProgress(frame: number, getText: () => string): void;
  clearProgress(): void;
} {
  const { stderr } = process;
  let nextUpdateTime = performance.now() + INITIAL_DELAY_MS;
  return {
    showProgress(frame, getText): void {
      if (frame % 64 !== 0 || performance.now() < nextUpdateTime) return;
      nextUpdateTime = performance.now() + (stderr.isTTY ? 100 : 5000);
      stderr.write(stderr.isTTY ? `\r${getText()}\x1b[K` : `${getText()}\n`);
    },
    clearProgress(): void {
      if (stderr.isTTY) stderr.write("\r\x1b[K");
    },
  };
}
