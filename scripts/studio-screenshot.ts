/** Regenerates docs/pictures/studio.png. It requires Chromium and a built `dist`. */
import { openPage, withBrowser, withServer } from "../test/support/browser.ts";

const ROOM = "ruins";

await withServer(["studio", "games/mirewood"], (url) =>
  withBrowser(async (browser) => {
    const { page } = await openPage(browser, url, { device: { viewport: { width: 1366, height: 760 } } });
    const clickButton = (name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
    await page.getByText("Built in").waitFor();
    await page.getByRole("combobox", { name: "Room" }).selectOption(ROOM);
    await page.getByLabel("Hit boxes").check();
    await clickButton("Play this room");
    await clickButton("Pause");
    await page.mouse.move(0, 0);
    await page.screenshot({ path: "docs/pictures/studio.png" });
  }),
);
