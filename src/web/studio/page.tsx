/** The studio's page: an editor on the left, and the cartridge running on the right. */
import { type JSX, render } from "preact";
import { downloadFile } from "../download.ts";
import { createHttpTransport } from "./http-transport.ts";
import {
  activeView,
  availableViews,
  connectToService,
  documents,
  exportPage,
  isBuilding,
  latestBuild,
  notice,
  runUserAction,
  selectedRoom,
} from "./store.ts";
import { hasTypedText, useShortcuts } from "./views/components.tsx";
import { ConsolePanel } from "./views/console.tsx";
import { MapView } from "./views/map.tsx";
import { RoomView } from "./views/room.tsx";
import { SoundView } from "./views/sound.tsx";
import { SpritesView } from "./views/sprites.tsx";
import { BuildStatus, Meters, Notice, ProblemList, SaveErrorBanner } from "./views/status.tsx";

const undoEdit = (): void => runUserAction(() => documents.undoEdit());
const redoEdit = (): void => runUserAction(() => documents.redoEdit());
const createViewSelector = (name: typeof activeView.value) => (): void => {
  activeView.value = name;
};

/** Commits the text in the focused field, and retries unsaved changes. */
function saveEverything(): void {
  const field = document.activeElement;
  if (hasTypedText(field)) {
    field.form?.requestSubmit();
    field.blur();
    field.focus();
  }
  void documents.saveChanges();
}

const hasUnsavedWork = (): boolean =>
  documents.unsavedChanges.value.size > 0 || [...document.querySelectorAll("input")].some(hasTypedText);

function Header(): JSX.Element {
  useShortcuts({
    ...Object.fromEntries(availableViews.value.map((name, index) => [index + 1, createViewSelector(name)])),
    "Ctrl+z": undoEdit,
    "Ctrl+Shift+z": redoEdit,
    "Ctrl+y": redoEdit,
    "Ctrl+s": saveEverything,
  });
  const { title } = documents.snapshot.value;
  const isCurrent = !isBuilding.value && !latestBuild.value.problems.some(({ isError }) => isError);
  const downloadExport = (): Promise<void> =>
    exportPage().then(
      (page) => downloadFile(`${title}.html`, page),
      (error: Error) => {
        notice.value = error.message;
      },
    );
  document.title = `${title} · toady2600 studio`;
  return (
    <header>
      <h1>{title}</h1>
      <nav class="segments" aria-label="View">
        {availableViews.value.map((name, index) => (
          <button
            type="button"
            key={name}
            aria-pressed={activeView.value === name}
            title={`${name} (${index + 1})`}
            onClick={createViewSelector(name)}
          >
            {name}
          </button>
        ))}
      </nav>
      <div class="segments">
        <button type="button" title="Ctrl+Z" disabled={documents.undoStack.value.length === 0} onClick={undoEdit}>
          Undo
        </button>
        <button type="button" title="Ctrl+Shift+Z" disabled={documents.redoStack.value.length === 0} onClick={redoEdit}>
          Redo
        </button>
      </div>
      <span class="gap" />
      <BuildStatus />
      <button
        type="button"
        title="Download one HTML file that plays the game"
        disabled={!isCurrent}
        onClick={downloadExport}
      >
        Export
      </button>
    </header>
  );
}

function ActiveView(): JSX.Element {
  if (activeView.value === "Sprites") return <SpritesView />;
  if (activeView.value === "Sound") return <SoundView />;
  return activeView.value === "Room" && selectedRoom.value ? <RoomView room={selectedRoom.value} /> : <MapView />;
}

function Studio(): JSX.Element {
  return (
    <>
      <Header />
      <main>
        <SaveErrorBanner />
        <ActiveView />
        <ProblemList />
        <Notice />
      </main>
      <aside aria-label="The cartridge">
        <Meters />
        <ConsolePanel />
      </aside>
    </>
  );
}

window.addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
// A notice applies only to the view in which it was raised.
activeView.subscribe(() => {
  notice.value = "";
});
connectToService(createHttpTransport());
render(<Studio />, document.body);
