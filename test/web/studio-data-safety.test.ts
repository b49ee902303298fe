/** Edits that could lose the author's work. All tests share one browser, one server and one page. */
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, expect } from "vitest";
import { copyStarter, openPage, rewriteFile, startServerProcess } from "../support/browser.ts";
import { testWith } from "../support/tools.ts";
import { advanceFrames, installFakeClock } from "./fake-clock.ts";
import { shareBrowser } from "./shared-browser.ts";

const directory = mkdtempDisposableSync(join(tmpdir(), "toady2600-"));
const gameDirectory = copyStarter(directory.path);
const roomsPath = join(gameDirectory, "rooms", "world.txt");
const readRooms = () => readFileSync(roomsPath, "utf8");
const ORIGINAL = readRooms();
const SIGN = /^sign at n .*$/m;

const getBrowser = shareBrowser();
let server: Awaited<ReturnType<typeof startServerProcess>>;
let page: Page;
let pageErrors: string[];
afterAll(async () => {
  await server?.stop();
  directory.remove();
});

const expectRooms = (text: string) => expect.poll(readRooms, { timeout: 30_000 }).toBe(text);
const getButton = (name: string) => page.getByRole("button", { name, exact: true });
const getSignField = () => page.locator("input[title^='sign at n']");
const waitForBuild = () => page.getByLabel("Build").getByText("Built in").waitFor();

/** Changes the rooms file as another program would, and waits until the page has received it. */
async function editExternally(transform: (text: string) => string) {
  const marker = `marker-${crypto.randomUUID().slice(0, 8)}`;
  rewriteFile(roomsPath, transform);
  await page.evaluate(
    `window.marker = new Promise((resolve) => events.addEventListener("message", ({ data }) => data.includes("${marker}") && resolve())), 0`,
  );
  writeFileSync(join(gameDirectory, "rooms", "marker.txt"), `// ${marker}\n`);
  await page.evaluate("marker");
}

/** Returns true if closing the page would ask for confirmation. */
const confirmsUnload = () => page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))");

function testInStudio(name: string, body: () => Promise<void>) {
  testWith("chromium", name, async () => {
    if (!server) {
      server = await startServerProcess(["studio", gameDirectory]);
      const preparePage = async (newPage: Page) => {
        await installFakeClock(newPage);
        await newPage.addInitScript(
          "window.EventSource = class extends EventSource { constructor(url) { window.events = super(url) } }",
        );
      };
      ({ page, pageErrors } = await openPage(await getBrowser(), server.url, { preparePage }));
      await waitForBuild();
    }
    await editExternally(() => ORIGINAL);
    await getButton("Room").click();
    await page.getByRole("combobox", { name: "Room" }).selectOption("home");
    await body();
    expect(pageErrors).toEqual([]);
  });
}

testInStudio(
  "typed text and a line that another program adds above it are both kept, and undo keeps that line",
  async () => {
    const addLines = (text: string) =>
      text.replace("start at s", "dark\nstart at s").replace("enemies slime slime", "enemies slime");
    await getSignField().fill('sign at n says "Typed');
    await editExternally(addLines);
    await page.keyboard.type(' text"\n');
    await expectRooms(addLines(ORIGINAL).replace(SIGN, 'sign at n says "Typed text"'));
    await getButton("Map").click();
    await page.keyboard.press("Control+z");
    await expectRooms(addLines(ORIGINAL));
    expect(await getButton("Room").getAttribute("aria-pressed"), "undo shows its view").toBe("true");
  },
);

testInStudio("only a line that both sides changed causes a prompt", async () => {
  await getSignField().fill('sign at n says "Mine"');
  await editExternally((text) => `// New.\n${text.replace(SIGN, 'sign at n says "Theirs"')}`);
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").locator("pre").innerText()).toBe(
    'On disk | sign at n says "Theirs"\nMine    | sign at n says "Mine"',
  );
  await getButton("Keep my lines").click();
  await expectRooms(`// New.\n${ORIGINAL.replace(SIGN, 'sign at n says "Mine"')}`);
});

testInStudio("a reload with typed text or a recording asks first, and Ctrl+S saves them", async () => {
  expect(await confirmsUnload()).toBe(false);
  await getSignField().fill('sign at n says "Typed"');
  expect(await confirmsUnload()).toBe(true);
  await page.keyboard.press("Control+s");
  await expectRooms(ORIGINAL.replace(SIGN, 'sign at n says "Typed"'));
  await waitForBuild();
  await getButton("Record").click();
  expect(await confirmsUnload()).toBe(true);
  await page.keyboard.press("Control+s");
  await page.getByText("Saved replays/").waitFor();
  expect(await confirmsUnload()).toBe(false);
});

testInStudio("a double click adds or deletes one room", async () => {
  const countRooms = () => page.getByRole("button", { name: /^Room \S/ }).count();
  await getButton("Map").click();
  const roomCount = await countRooms();
  await getButton("Add a room at 2,1").dblclick();
  await getButton("Map").click();
  expect(await countRooms()).toBe(roomCount + 1);
  await getButton("Delete room").dblclick();
  expect(await countRooms()).toBe(roomCount);
  await expect.poll(confirmsUnload, { timeout: 30_000 }).toBe(false);
});

testInStudio("the selected sprite stays selected when another program adds one above it", async () => {
  await getButton("Sprites").click();
  await getButton("slime").click();
  writeFileSync(join(gameDirectory, "sprites", "a.txt"), "sprite first\n########  red4\n");
  await getButton("first").waitFor();
  expect(await getButton("slime").getAttribute("aria-current")).toBe("true");
});

testInStudio("the game has the keys after Pause is clicked twice", async () => {
  await waitForBuild();
  await getButton("Play this room").click();
  await getButton("Pause").click();
  await getButton("Pause").click();
  await page.keyboard.down("ArrowLeft");
  await advanceFrames(page, 10);
  await page.keyboard.up("ArrowLeft");
  await page.getByText(/facing left/).waitFor();
});

testInStudio("a right click with the Item tool does not erase a wall", async () => {
  await getButton("Item").click();
  await page.getByRole("button", { name: /^The walls of/ }).click({ button: "right", position: { x: 4, y: 4 } });
  await page.getByText("has no object or gate").waitFor();
  expect(readRooms()).toBe(ORIGINAL);
});

testInStudio("a tool key goes to a focused list or to the tools, and never to both", async () => {
  const roomList = page.getByRole("combobox", { name: "Room" });
  const readSelection = async () => [
    await roomList.inputValue(),
    await getButton("Other").getAttribute("aria-pressed"),
  ];
  await roomList.press("g");
  expect(await readSelection()).toEqual(["glade", "false"]);
  await roomList.dispatchEvent("pointerdown");
  await roomList.selectOption("home");
  await page.keyboard.press("g");
  expect(await readSelection()).toEqual(["home", "true"]);
});

testInStudio("the status, the tile map and the game fit a narrow window", async () => {
  const viewport = page.viewportSize();
  await page.setViewportSize({ width: 640, height: 700 });
  for (const selector of [".status", ".canvas", ".screen"]) {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    expect([width > 50, x >= 0, x + width <= 640, y + height <= 700], selector).toEqual([true, true, true, true]);
  }
  await page.setViewportSize(viewport);
});

testInStudio("unsaved edits are merged and sent after the server has restarted", async () => {
  await server.stop();
  await getSignField().fill('sign at n says "Offline"');
  await page.keyboard.press("Enter");
  await page.getByText("Cannot connect").waitFor();
  rewriteFile(roomsPath, (text) => `// New.\n${text}`);
  server = await startServerProcess(["studio", gameDirectory], new URL(server.url).port);
  await expectRooms(`// New.\n${ORIGINAL.replace(SIGN, 'sign at n says "Offline"')}`);
  await page.getByRole("alert").waitFor({ state: "detached" });
});
