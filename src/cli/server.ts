/** The HTTP server of `play` and `studio`. It listens on loopback, and requires a token and the same origin. */
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import type { AccessControl } from "./access-token.ts";

export const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

/** An open page reconnects to its own port, so consecutive ports are tried in a fixed order before an ephemeral one. */
const MAX_PORT_ATTEMPTS = 10;

export interface RunningServer {
  /** Includes the token. */
  readonly url: string;
  /** Redirects to `url`, once. Other users can read the command line that launches a browser. */
  readonly launchUrl: string;
  readonly port: number;
  close(): void;
}

async function listenOnFreePort(server: Server, preferredPort: number): Promise<number> {
  for (let attempt = 0; ; attempt++) {
    const port = attempt < MAX_PORT_ATTEMPTS && preferredPort + attempt <= 0xffff ? preferredPort + attempt : 0;
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return (server.address() as AddressInfo).port;
    } catch (error) {
      if (port === 0) throw error;
    }
  }
}

/** Serves `routes` on loopback, on `preferredPort` if it is available and otherwise on another port. */
export async function startServer(
  routes: Hono,
  preferredPort: number,
  accessControl: AccessControl,
): Promise<RunningServer> {
  const app = new Hono();
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const port = await listenOnFreePort(server, preferredPort);
  const allowedHosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  const url = `http://127.0.0.1:${port}/?token=${accessControl.token}`;
  const launchCode = crypto.randomUUID();
  let isLaunchCodeUsed = false;

  app.use(async (context, next) => {
    // Any other Host header indicates DNS rebinding: another site resolves its own name to this address.
    const host = context.req.header("host")?.toLowerCase() ?? "";
    const origin = context.req.header("origin") ?? `http://${host}`;
    const isCrossOrigin = ["cross-site", "same-site"].includes(context.req.header("sec-fetch-site") ?? "");
    const isRootNavigation = context.req.header("sec-fetch-mode") === "navigate" && context.req.path === "/";
    if (!allowedHosts.includes(host) || origin !== `http://${host}` || (isCrossOrigin && !isRootNavigation)) {
      return context.text(
        "Forbidden: the Host and Origin headers must name this server, and the request must be same-origin.\n",
        403,
      );
    }
    context.header("Cache-Control", "no-store");
    if (!isLaunchCodeUsed && context.req.query("launch") === launchCode) {
      isLaunchCodeUsed = true;
      return context.redirect(url);
    }
    if (!accessControl.isValidToken(context.req.query("token") ?? ""))
      return context.text(
        "Forbidden: the token is missing or invalid. Open the full URL that toady2600 printed.\n",
        403,
      );
    return next();
  });
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY", referrerPolicy: "same-origin" }));
  app.use(bodyLimit({ maxSize: MAX_REQUEST_BYTES }));
  app.route("/", routes);

  return {
    url,
    launchUrl: `http://127.0.0.1:${port}/?launch=${launchCode}`,
    port,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
