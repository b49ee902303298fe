/** Exposes a `BuildService` over HTTP: the studio page, an event stream, saves and export. */
import { readFileSync } from "node:fs";
import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import * as v from "valibot";
import { BuildService } from "../../service/build-service.ts";
import { createAccessControl } from "../access-token.ts";
import { formatError } from "../format-error.ts";
import { getPackagePath } from "../installation.ts";
import { renderPlayerPage } from "../player-page.ts";
import { type RunningServer, startServer } from "../server.ts";
import type { StudioSettings } from "./build-environment.ts";
import { createServiceHost } from "./service-host.ts";
import { watchProject } from "./watch-project.ts";

const FileChangesSchema = v.array(
  v.object({ path: v.string(), before: v.nullable(v.string()), after: v.nullable(v.string()) }),
);

function createRoutes(service: BuildService): Hono {
  return new Hono()
    .get("/", (context) => context.html(readFileSync(getPackagePath("dist/web/studio.html"), "utf8")))
    .get("/events", (context) =>
      streamSSE(context, async (stream) => {
        const unsubscribe = service.subscribe((event) => void stream.writeSSE({ data: JSON.stringify(event) }));
        await new Promise<void>((resolve) => stream.onAbort(resolve));
        unsubscribe();
      }),
    )
    .put("/files", async (context) => {
      const changes = v.safeParse(FileChangesSchema, await context.req.json().catch(() => undefined));
      if (!changes.success) return context.text("Expected a JSON array of { path, before, after } objects.", 400);
      return context.json(await service.applyChanges(changes.output));
    })
    .get("/export", async (context) => {
      const cartridge = await service.getVerifiedCartridge();
      if (!cartridge) return context.text("Cannot export: no build has succeeded yet.", 409);
      const { conflicts } = await service.applyChanges(cartridge.releaseRecord ? [cartridge.releaseRecord] : []);
      if (conflicts.length > 0)
        return context.text(`Cannot export: ${conflicts[0]} changed after the last successful build.`, 409);
      return context.html(renderPlayerPage(cartridge));
    })
    .onError((error, context) => context.text(formatError(error, "."), 422));
}

export async function startStudio(settings: StudioSettings, preferredPort: number): Promise<RunningServer> {
  const { root } = settings;
  const service = new BuildService(createServiceHost(settings));
  const stopWatching = watchProject(
    root,
    () => service.notifyFilesChanged(),
    (error) => console.error(`Cannot watch ${root}, so changes may not start a build: ${formatError(error, root)}`),
  );
  const server = await startServer(createRoutes(service), preferredPort, createAccessControl("studio", root));
  return {
    ...server,
    close(): void {
      stopWatching();
      service.close();
      server.close();
    },
  };
}
