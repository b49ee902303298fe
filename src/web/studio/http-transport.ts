import type { StudioTransport } from "./transport.ts";

const RECONNECT_DELAY_MS = 1000;

/** Connects to the server of `toady2600 studio`. Each request repeats the page's query string, which has the token. */
export function createHttpTransport(): StudioTransport {
  async function sendRequest(path: string, options?: RequestInit): Promise<Response> {
    const response = await fetch(path + location.search, options).catch(() => {
      throw new Error(`Cannot connect to the studio's server. Restart it on port ${location.port}.`);
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  return {
    subscribe: function connect(onEvent, onDisconnect): void {
      const events = new EventSource(`/events${location.search}`);
      events.addEventListener("message", ({ data }) => onEvent(JSON.parse(data)));
      // An EventSource stops retrying after an HTTP error, as when another game's studio has taken the port.
      events.addEventListener("error", () => {
        events.close();
        onDisconnect();
        setTimeout(() => connect(onEvent, onDisconnect), RECONNECT_DELAY_MS);
      });
    },
    applyChanges: async (changes) =>
      (await sendRequest("/files", { method: "PUT", body: JSON.stringify(changes) })).json(),
    exportPage: async () => (await sendRequest("/export")).blob(),
  };
}
