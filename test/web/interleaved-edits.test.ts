/**
 * Interleaves studio edits, external edits, undo, redo, slow requests and server restarts. Each side edits only its own
 * lines, which are adjacent to the other's and often identical to them, so the expected file is known and has no conflict.
 */
import { setImmediate as flushPromises } from "node:timers/promises";
import { expect, test } from "vitest";
import { saveChanges } from "../../src/service/save-changes.ts";
import { Documents } from "../../src/web/studio/documents.ts";
import { createRoomIndex } from "../../src/web/studio/edit/room-index.ts";
import { deleteRoom, getLastRoomLine, paintCells } from "../../src/web/studio/edit/rooms.ts";
import { addStatement } from "../../src/web/studio/edit/statements.ts";
import { createHashedRandom, pickElement } from "../support/compiler/random.ts";

const PATH = "rooms/a.txt";
const SHARED_ROOMS = ["a", "b", "c"];
const [FLOOR_ROW, PAINTED_ROW] = [".".repeat(32), `#${".".repeat(31)}`];

const formatRoom = (name) => [
  "",
  `room ${name} at ${name.replace(/\D/g, "") || 0},0`,
  ...new Array(11).fill(FLOOR_ROW),
];

/** Returns one string for each room, each painted row and each other line, prefixed with the room that contains it. */
function listFacts(text) {
  let [room, rowIndex] = ["", 0];
  return text.split(/\r?\n/).flatMap((line) => {
    if (line.startsWith("room ")) {
      expect(rowIndex).toBe(room ? 11 : 0);
      [room, rowIndex] = [line.split(" ")[1], 0];
      return [`${room}:`];
    }
    if (line === FLOOR_ROW || line === PAINTED_ROW) rowIndex++;
    if (line === FLOOR_ROW) return [];
    if (line === PAINTED_ROW) return [`${room}:${rowIndex - 1}`];
    return line && room ? [`${room}:${line}`] : [];
  });
}

const toggleFacts = (facts, ...toggledFacts) => facts.symmetricDifference(new Set(toggledFacts));

function createSimulation(seed) {
  const random = createHashedRandom(seed);
  const eol = seed % 2 ? "\r\n" : "\n";
  let storedText = ["area x", ...SHARED_ROOMS.flatMap(formatRoom), ...(seed % 3 ? [""] : [])].join(eol);
  let [time, nextId, isRunning] = [0, 0, true];
  const fileStore = {
    readSnapshot: () => ({ title: "", time: ++time, files: { [PATH]: storedText } }),
    readEditableFile: () => storedText,
    writeChanges(changes) {
      for (const { after } of changes) storedText = after;
    },
  };
  /** The requests and replies in transit. Each is delivered, or lost when the server stops. */
  const messages = [];
  const transmit = () =>
    new Promise((deliver, lose) => (isRunning ? messages.push({ deliver, lose }) : lose("refused")));
  const documents = new Documents(async (changes) => {
    await transmit();
    const result = saveChanges(fileStore, changes);
    await transmit();
    return result;
  });
  documents.receiveSnapshot(fileStore.readSnapshot());

  let externalFacts = new Set(SHARED_ROOMS.map((name) => `${name}:`));
  let [studioFacts, undoFacts, redoFacts] = [new Set<string>(), [], []];
  /** The files in which the author started typing, while they differ from the current ones only externally. */
  let typedFiles: ReadonlyMap<string, string> | undefined;

  function editInStudio() {
    const files = typedFiles ?? documents.files.value;
    const index = createRoomIndex(files);
    const room = pickElement(
      random,
      index.rooms.filter(({ name }) => SHARED_ROOMS.includes(name)),
    );
    const ownLine = room.statements.map(index.getStatementLine).find(({ text }) => text.includes("studio"));
    const ownRoom = index.rooms.find(({ name }) => name.startsWith("studio"));
    const [row, name] = [2 * random(6), `studio${nextId++}`];
    const text = `exit east to ${name}`;
    const character = room.cells[row] === FLOOR_ROW ? "#" : ".";
    const [makeEdit, ...facts] = pickElement(
      random,
      [
        [(editor) => paintCells(editor, room, [{ column: 0, row }], character), `${room.name}:${row}`],
        [(editor) => addStatement(editor, room, text), `${room.name}:${text}`],
        [(editor) => editor.insertLinesAfter(getLastRoomLine(room), formatRoom(name)), `${name}:`],
        ownLine && [(editor) => editor.removeLine(ownLine.source), `${room.name}:${ownLine.text}`],
        ownLine && [
          (editor) => editor.replaceSpan(ownLine, text),
          `${room.name}:${ownLine.text}`,
          `${room.name}:${text}`,
        ],
        ownRoom && [(editor) => deleteRoom(editor, index, ownRoom), `${ownRoom.name}:`],
      ].filter(Boolean),
    );
    documents.applyEdit(makeEdit, files);
    undoFacts.push(studioFacts);
    [studioFacts, redoFacts, typedFiles] = [toggleFacts(studioFacts, ...facts), [], undefined];
  }

  function editExternally() {
    const lines = storedText.split(eol);
    const room = pickElement(random, SHARED_ROOMS);
    const firstRow = lines.indexOf(`room ${room} at 0,0`) + 1;
    let end = firstRow + 11;
    while (lines[end]) end++;
    const ownLine = lines.slice(firstRow, end).find((line) => line.includes("external"));
    const ownRoomIndex = lines.findIndex((line) => line.startsWith("room external"));
    const [row, name] = [1 + 2 * random(5), `external${nextId++}`];
    const text = `exit west to ${name}`;
    const [start, deleteCount, newLines, ...facts] = pickElement(
      random,
      [
        [firstRow + row, 1, [lines[firstRow + row] === FLOOR_ROW ? PAINTED_ROW : FLOOR_ROW], `${room}:${row}`],
        [firstRow + 11 + random(end - firstRow - 10), 0, [text], `${room}:${text}`],
        [0, 0, [`// ${name}`]],
        [end, 0, formatRoom(name), `${name}:`],
        ownLine && [lines.indexOf(ownLine), 1, [], `${room}:${ownLine}`],
        ownLine && [lines.indexOf(ownLine), 1, [text], `${room}:${ownLine}`, `${room}:${text}`],
        ownRoomIndex > 0 && [ownRoomIndex - 1, 13, [], `${lines[ownRoomIndex].split(" ")[1]}:`],
      ].filter(Boolean),
    );
    storedText = lines.toSpliced(start, deleteCount, ...newLines).join(eol);
    externalFacts = toggleFacts(externalFacts, ...facts);
  }

  function revertEdit(isUndo) {
    const [source, target] = isUndo ? [undoFacts, redoFacts] : [redoFacts, undoFacts];
    if (source.length === 0) return;
    documents[isUndo ? "undoEdit" : "redoEdit"]();
    target.push(studioFacts);
    [studioFacts, typedFiles] = [source.pop(), undefined];
  }

  const publishSnapshot = () => isRunning && documents.receiveSnapshot(fileStore.readSnapshot());
  const deliverMessage = () => messages.shift()?.deliver();
  function startTyping() {
    typedFiles ??= documents.files.value;
  }
  function stopServer() {
    isRunning = false;
    for (const { lose } of messages.splice(0)) lose("connection reset");
  }
  function startServer() {
    isRunning = true;
    void documents.saveChanges();
    publishSnapshot();
  }

  const actions = [
    ...[editInStudio, editExternally, deliverMessage, deliverMessage].flatMap((action) => [action, action]),
    ...[() => revertEdit(true), () => revertEdit(false), startTyping, publishSnapshot, stopServer, startServer],
  ];
  return {
    async runRandomAction() {
      pickElement(random, actions)();
      await flushPromises();
      expect(documents.saveError.value?.kind, `seed ${seed}`).not.toBe("conflict");
    },
    async expectAllLinesStored() {
      startServer();
      for (await flushPromises(); messages.length > 0; await flushPromises()) deliverMessage();
      expect(listFacts(storedText).sort(), `seed ${seed}`).toEqual([...externalFacts, ...studioFacts].sort());
      expect([documents.files.value.get(PATH), documents.saveError.value]).toEqual([storedText, undefined]);
    },
  };
}

test("interleaved edits, undo and server restarts never lose or misplace a line", async () => {
  for (let seed = 0; seed < 75; seed++) {
    const simulation = createSimulation(seed);
    for (let step = 1; step <= 100; step++) {
      await simulation.runRandomAction();
      if (step % 50 === 0) await simulation.expectAllLinesStored();
    }
  }
});
