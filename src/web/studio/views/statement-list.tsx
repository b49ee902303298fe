/** A room's statements, as editable lines of text. */
import { useSignal } from "@preact/signals";
import type { JSX, TargetedEvent, TargetedKeyboardEvent } from "preact";
import type { Line } from "../../../assets/lines.ts";
import type { IndexedRoom, RoomIndex } from "../edit/room-index.ts";
import { addStatement, removeStatementByLocation } from "../edit/statements.ts";
import type { FileTexts, TextEditor } from "../edit/text-edits.ts";
import { applyEdit, documents, listRoomProblems, roomIndex } from "../store.ts";
import { ignoreRepeatedClicks } from "./components.tsx";

/** A room, with the files and the index that its source locations refer to. */
interface RoomVersion {
  readonly room: IndexedRoom;
  readonly index: RoomIndex;
  readonly files: FileTexts;
}

/** Escape discards the typed text. */
function handleKeyDown({ key, currentTarget }: TargetedKeyboardEvent<HTMLInputElement>): void {
  if (key !== "Escape") return;
  currentTarget.value = currentTarget.defaultValue;
  currentTarget.blur();
}

export function StatementList(props: { readonly room: IndexedRoom }): JSX.Element {
  // While text is being typed, the list keeps the version that it was typed in. The edit is merged when it is committed.
  const typedVersion = useSignal<RoomVersion | undefined>(undefined);
  const version = typedVersion.value ?? { room: props.room, index: roomIndex.value, files: documents.files.value };
  const { room, index, files } = version;
  const releaseVersion = (): void => {
    typedVersion.value = undefined;
  };
  const fieldProps = {
    spellcheck: false,
    onInput: (): void => {
      typedVersion.value = version;
    },
    onBlur: releaseVersion,
    onKeyDown: handleKeyDown,
  };
  /** Resets the field too, so that it shows the stored line again if the edit is discarded or undone. */
  const commitField = ({ currentTarget }: TargetedEvent<HTMLInputElement>, line?: Line): void => {
    const text = currentTarget.value.trim();
    currentTarget.value = currentTarget.defaultValue;
    if (line) applyEdit((editor) => editor.replaceSpan(line, text), files);
    else if (text) applyEdit((editor) => addStatement(editor, room, text), files);
    releaseVersion();
  };
  const removeLine = (editor: TextEditor, line: Line): void =>
    room.unparsedLines.includes(line)
      ? editor.removeLine(line.source)
      : removeStatementByLocation(editor, index, line.source);

  const lines = [...room.statements.map(index.getStatementLine), ...room.unparsedLines].sort(
    (a, b) => a.source.line - b.source.line,
  );
  // The key omits the line number, so that a field keeps the focus when another program adds a line above it.
  const getKey = (line: Line): string => `${lines.filter(({ text }) => text === line.text).indexOf(line)} ${line.text}`;
  return (
    <>
      <h2>
        Lines{" "}
        <small>
          {room.source.file}:{room.source.line}
        </small>
      </h2>
      <div class="statements">
        {lines.map((line) => (
          <div class="row" key={getKey(line)}>
            <input
              {...fieldProps}
              aria-label={`Line ${line.source.line}`}
              aria-invalid={listRoomProblems(room).some(({ source }) => source?.line === line.source.line)}
              title={line.text}
              defaultValue={line.text}
              onChange={(event) => commitField(event, line)}
            />
            <button
              type="button"
              aria-label={`Remove ${line.text}`}
              onClick={ignoreRepeatedClicks(() => applyEdit((editor) => removeLine(editor, line), files))}
            >
              ×
            </button>
          </div>
        ))}
        <input {...fieldProps} aria-label="Add a line" placeholder="Add a line, such as: dark" onChange={commitField} />
      </div>
    </>
  );
}
