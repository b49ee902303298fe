import type { RunningServer } from "./server.ts";

export interface ServeOptions {
  readonly port: number;
  readonly open: boolean;
}

/** Prints `label` and the server's URL. Opens the URL in the default browser if `options.open` is set. */
export async function printUrlAndOpenBrowser(
  label: string,
  { url, launchUrl, port }: RunningServer,
  options: ServeOptions,
): Promise<void> {
  if (options.port !== 0 && port !== options.port)
    console.log(`Port ${options.port} is unavailable; using port ${port}.`);
  console.log(`${label} at ${url} (Ctrl+C stops it)`);
  if (!options.open) return;
  const { default: open } = await import("open");
  const reportFailure = (): void => console.log(`Could not launch a browser. Open ${url} manually.`);
  await open(launchUrl).then((browser) => browser.on("error", reportFailure), reportFailure);
}
