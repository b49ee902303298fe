/** Displays the build status, diagnostics, resource meters and save errors. */
import type { JSX } from "preact";
import type { Problem } from "../../../service/protocol.ts";
import type { Overlap } from "../merge/lines.ts";
import {
  activeView,
  documents,
  isBuilding,
  isConnected,
  isInRoom,
  latestBuild,
  notice,
  roomIndex,
  selectedRoom,
  showRoom,
} from "../store.ts";

export function BuildStatus(): JSX.Element {
  const { problems, milliseconds } = latestBuild.value;
  const errorCount = problems.filter(({ isError }) => isError).length;
  const [className, text] = !isConnected.value
    ? ["failure", "The server has stopped"]
    : documents.saveError.value
      ? ["failure", "Not saved"]
      : isBuilding.value || documents.unsavedChanges.value.size > 0
        ? ["busy", "Building…"]
        : errorCount > 0
          ? ["failure", errorCount === 1 ? "1 error" : `${errorCount} errors`]
          : ["success", `Built in ${(milliseconds / 1000).toFixed(2)} s`];
  return (
    <output class={`status ${className}`} aria-label="Build">
      {text}
    </output>
  );
}

function ProblemItem({ problem }: { readonly problem: Problem }): JSX.Element {
  const [heading, ...detailLines] = problem.text.split("\n");
  const problemRoom = roomIndex.value.rooms.find((room) => isInRoom(problem.source, room));
  // A partly painted room often has an error, and expanding its details would move the tile map under the pointer.
  const isOnScreen = activeView.value === "Room" && problemRoom !== undefined && problemRoom === selectedRoom.value;
  return (
    <li class={problem.isError ? "error" : "warning"}>
      {problemRoom && !isOnScreen && (
        <button type="button" onClick={() => showRoom(problemRoom.name)}>
          Show {problemRoom.name}
        </button>
      )}
      <details open={problem.isError && !isOnScreen}>
        <summary>{heading}</summary>
        <pre>{detailLines.join("\n")}</pre>
      </details>
    </li>
  );
}

export function ProblemList(): JSX.Element | undefined {
  const { problems } = latestBuild.value;
  if (problems.length === 0) return undefined;
  return (
    <ul class="problems" aria-label="Problems">
      {problems.map((problem, index) => (
        <ProblemItem key={index} problem={problem} />
      ))}
    </ul>
  );
}

export function Meters(): JSX.Element {
  const { meters = [], cycleBounds = {} } = latestBuild.value.cartridge ?? {};
  const roomBounds = cycleBounds[`room ${selectedRoom.value?.name}`] ?? {};
  return (
    <div class="meters">
      {meters.map(({ name, used, size, unit, note }) => {
        const roomCycles = roomBounds[name.toLowerCase()];
        return (
          <label key={name} title={`${unit}: ${note}${roomCycles === undefined ? "" : `; ${roomCycles} in this room`}`}>
            <span>{name}</span>
            <meter value={used} max={size} high={size * 0.9} optimum={0} />
            <code>
              {`${used} / ${size}`} <small>{unit}</small>
            </code>
          </label>
        );
      })}
    </div>
  );
}

const formatOverlap = ({ mine, theirs }: Overlap): string =>
  [
    ...(theirs.length > 0 ? theirs : ["(deleted)"]).map((line) => `On disk | ${line}`),
    ...(mine.length > 0 ? mine : ["(deleted)"]).map((line) => `Mine    | ${line}`),
  ].join("\n");

/** Displayed until the edits are saved or discarded. */
export function SaveErrorBanner(): JSX.Element | undefined {
  const saveError = documents.saveError.value;
  if (!saveError) return undefined;
  return saveError.kind === "failed" ? (
    <div class="save-error" role="alert">
      <b>Not saved. Your edits are kept in this page.</b>
      <button type="button" onClick={() => documents.saveChanges()}>
        Retry
      </button>
      <pre>{saveError.message}</pre>
    </div>
  ) : (
    <div class="save-error" role="alert">
      <b>Not saved: another program changed the same lines of {saveError.path}.</b>
      <button type="button" onClick={() => documents.resolveConflict("theirs")}>
        Keep the lines on disk
      </button>
      <button type="button" onClick={() => documents.resolveConflict("mine")}>
        Keep my lines
      </button>
      <pre>{saveError.overlaps.map(formatOverlap).join("\n\n")}</pre>
    </div>
  );
}

export function Notice(): JSX.Element {
  const dismissNotice = (): void => {
    notice.value = "";
  };
  return (
    <div class="notice" role="status">
      {notice.value && (
        <button type="button" onClick={dismissNotice}>
          {notice.value} <span aria-hidden="true">×</span>
        </button>
      )}
    </div>
  );
}
