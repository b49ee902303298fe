import type { Browser } from "playwright-core";
import { afterAll } from "vitest";
import { launchBrowser } from "../support/browser.ts";

/** Returns a function that launches one browser for the calling test file, on first use. */
export function shareBrowser(): () => Promise<Browser> {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());
  return () => {
    browser ??= launchBrowser();
    return browser;
  };
}
