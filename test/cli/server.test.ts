import { statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Hono } from "hono";
import { afterAll, expect, test } from "vitest";
import { createAccessControl } from "../../src/cli/access-token.ts";
import { MAX_REQUEST_BYTES, startServer } from "../../src/cli/server.ts";
import { withTemporaryDirectory } from "../support/tools.ts";

const routes = new Hono().all("*", async (context) => context.text(String((await context.req.text()).length)));
const accessControl = createAccessControl("studio", ".");
const server = await startServer(routes, 0, accessControl);
afterAll(() => server.close());

const getStatus = (headers: Record<string, string>, path = server.url, body?: string) =>
  new Promise((resolve, reject) => {
    const options = { headers, method: body === undefined ? "GET" : "PUT", agent: false };
    request(new URL(path, server.url), options, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end(body);
  });

test("accepts same-origin requests to either loopback host name, and navigation to the root", async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await getStatus({})).toBe(200);
  expect(await getStatus({ host: `localhost:${server.port}`, origin: `http://localhost:${server.port}` })).toBe(200);
  expect(await getStatus({ "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" })).toBe(200);
});

test.each([
  { host: `game.example:${server.port}` },
  { host: `localhost.example:${server.port}` },
  { origin: "http://game.example" },
  { origin: "null" },
  { origin: `http://127.0.0.1:${server.port + 1}` },
  { "sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors" },
])("a request with %o is rejected", async (headers) => expect(await getStatus(headers)).toBe(403));

test("accepts a body of MAX_REQUEST_BYTES, and rejects a larger one", async () => {
  expect(await getStatus({}, server.url, "x".repeat(MAX_REQUEST_BYTES))).toBe(200);
  expect(await getStatus({ "content-length": String(MAX_REQUEST_BYTES + 1) }, server.url, "")).toBe(413);
});

test("uses another port if the preferred port is in use", async () => {
  const secondServer = await startServer(routes, server.port, accessControl);
  expect(secondServer.port).not.toBe(server.port);
  expect((await fetch(secondServer.url)).status).toBe(200);
  secondServer.close();
});

test.each([
  "/",
  "/events",
  "/?token=",
  `/?token=${accessControl.token}0`,
  `/?token=${accessControl.token.split("-")[0]}`,
])("a request without the token is rejected (%#)", async (path) => expect(await getStatus({}, path)).toBe(403));

test("a token is valid for a week of restarts, but only for its own user, game and command", () =>
  withTemporaryDirectory((directory) => {
    const day = 24 * 60 * 60 * 1000;
    const { token } = createAccessControl("studio", ".", directory, day);
    const restarted = createAccessControl("studio", ".", directory, 2 * day);
    expect([restarted.token === token, restarted.isValidToken(token)]).toEqual([false, true]);
    for (const other of [
      createAccessControl("studio", ".", directory, 9 * day),
      createAccessControl("studio", ".", join(directory, "other-user"), day),
      createAccessControl("studio", "src", directory, day),
      createAccessControl("play", ".", directory, day),
    ])
      expect([other.isValidToken(token), other.isValidToken(other.token)]).toEqual([false, true]);
    if (process.platform !== "win32") expect(statSync(join(directory, "token-key")).mode & 0o777).toBe(0o600);
  }));

test("the launch URL has no token, and redirects to the full URL only once", async () => {
  expect(server.launchUrl).not.toContain(accessControl.token);
  expect((await fetch(server.launchUrl)).url).toBe(server.url);
  expect((await fetch(server.launchUrl)).status).toBe(403);
});
