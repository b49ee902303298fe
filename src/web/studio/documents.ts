import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { FileChange, ProjectSnapshot, SaveResult } from "../../service/protocol.ts";
import { EditError, type FileTexts, TextEditor } from "./edit/text-edits.ts";
import { type MergeResult, mergeFiles } from "./merge/files.ts";
import type { Version } from "./merge/lines.ts";

type ChangeSet = readonly FileChange[];

interface UndoStep {
  readonly changes: ChangeSet;
  /** Displays the view in which the edit was made. */
  readonly showEdit?: () => void;
}

/** The reason that edits have not been saved. */
export type SaveError =
  | { readonly kind: "failed"; readonly message: string }
  | ({ readonly kind: "conflict"; readonly path: string } & MergeResult);

/**
 * The game's text files: the stored snapshot, the unsaved changes and the undo history. Each edit is saved immediately,
 * merged with whatever other programs have changed.
 */
export class Documents {
  readonly snapshot: Signal<ProjectSnapshot> = signal({ title: "", time: 0, files: {} });
  /** `before` is the stored text from which `after` was derived. */
  readonly unsavedChanges: Signal<ReadonlyMap<string, FileChange>> = signal(new Map());
  readonly saveError: Signal<SaveError | undefined> = signal();
  readonly undoStack: Signal<readonly UndoStep[]> = signal([]);
  readonly redoStack: Signal<readonly UndoStep[]> = signal([]);

  readonly files: ReadonlySignal<FileTexts> = computed(() => {
    const files = new Map(Object.entries(this.snapshot.value.files));
    for (const { path, after } of this.unsavedChanges.value.values()) {
      if (after === null) files.delete(path);
      else files.set(path, after);
    }
    return files;
  });

  private pendingSave: Promise<void> = Promise.resolve();
  /** The changes of a request that has had no reply. They may or may not have been stored. */
  private unconfirmedChanges: ChangeSet | undefined;
  private readonly sendChanges: (changes: ChangeSet) => Promise<SaveResult>;

  constructor(sendChanges: (changes: ChangeSet) => Promise<SaveResult>) {
    this.sendChanges = sendChanges;
  }

  /** If a file has changed, this also merges and saves any unsaved changes. */
  receiveSnapshot(snapshot: ProjectSnapshot): void {
    const isChanged = this.updateSnapshot(snapshot);
    if (isChanged && this.unsavedChanges.value.size > 0) void this.saveChanges();
  }

  /**
   * Applies the edits of `makeEdit` as one undo step. Propagates its `EditError`. If the source
   * locations refer to an earlier value of `files`, pass it as `baseFiles`. Undo and redo call `showEdit`.
   */
  applyEdit(makeEdit: (editor: TextEditor) => void, baseFiles = this.files.value, showEdit?: () => void): void {
    const editor = new TextEditor(baseFiles);
    makeEdit(editor);
    const changes = [...editor.changedFiles].map(([path, after]): FileChange => {
      const change = { path, before: baseFiles.get(path) ?? null, after };
      const { texts, overlaps } = mergeFiles(change.before, after, this.getText(path));
      // An overlap with the stored text stays on its own base, so that saving reports the conflict.
      if (overlaps.length > 0 && !this.unsavedChanges.value.has(path)) return change;
      return { path, before: this.getText(path), after: texts.mine };
    });
    if (changes.length === 0) return;
    this.queueChanges(changes);
    this.undoStack.value = [...this.undoStack.value, { changes, showEdit }];
    this.redoStack.value = [];
  }

  undoEdit(): void {
    this.revertLatest(this.undoStack, this.redoStack);
  }

  redoEdit(): void {
    this.revertLatest(this.redoStack, this.undoStack);
  }

  /** Resolves the overlaps in `saveError` in favour of `version`. All other changes of both sides are kept. */
  resolveConflict(version: Version): Promise<void> {
    const saveError = this.saveError.value;
    const change = saveError?.kind === "conflict" && this.unsavedChanges.value.get(saveError.path);
    if (change) {
      const { path } = change;
      const { texts } = this.mergeWithStoredText(change);
      this.setUnsavedChange({ path, before: this.getStoredText(path), after: texts[version] });
      // One undo restores the discarded lines.
      const discardedText = texts[version === "mine" ? "theirs" : "mine"];
      this.undoStack.value = [
        ...this.undoStack.value,
        { changes: [{ path, before: discardedText, after: texts[version] }] },
      ];
    }
    return this.saveChanges();
  }

  /** Resolves when all changes have been saved, or `saveError` has been set. */
  saveChanges(): Promise<void> {
    this.pendingSave = this.pendingSave
      .then(() => this.flushChanges())
      .catch((error: unknown) => {
        this.saveError.value = { kind: "failed", message: error instanceof Error ? error.message : String(error) };
      });
    return this.pendingSave;
  }

  private getText(path: string): string | null {
    return this.files.value.get(path) ?? null;
  }

  private getStoredText(path: string): string | null {
    return this.snapshot.value.files[path] ?? null;
  }

  private mergeWithStoredText({ path, before, after }: FileChange): MergeResult {
    return mergeFiles(before, after, this.getStoredText(path));
  }

  /** Returns true if the stored text includes `change`, possibly with later external changes next to its lines. */
  private isChangeStored(change: FileChange): boolean {
    const { texts, overlaps } = this.mergeWithStoredText(change);
    return (
      texts.theirs === this.getStoredText(change.path) &&
      overlaps.every(({ base, mine, theirs }) =>
        [...base, ...mine].every(
          (line) => mine.includes(line) === base.includes(line) || mine.includes(line) === theirs.includes(line),
        ),
      )
    );
  }

  private updateSnapshot(snapshot: ProjectSnapshot): boolean {
    if (snapshot.time <= this.snapshot.value.time) return false;
    const previousSnapshot = this.snapshot.value;
    this.snapshot.value = snapshot;
    return JSON.stringify(previousSnapshot.files) !== JSON.stringify(snapshot.files);
  }

  private revertLatest(sourceStack: Signal<readonly UndoStep[]>, targetStack: Signal<readonly UndoStep[]>): void {
    const step = sourceStack.value.at(-1);
    if (!step) return;
    // The step is removed even if it cannot be reverted, so that it does not block the earlier ones.
    sourceStack.value = sourceStack.value.slice(0, -1);
    const changes = step.changes.map(({ path, before, after }) => {
      const { texts, overlaps } = mergeFiles(after, before, this.getText(path));
      if (overlaps.length > 0)
        throw new EditError(`Skipped one step: its lines in ${path} were changed externally after it.`);
      return { path, before: this.getText(path), after: texts.mine };
    });
    this.queueChanges(changes);
    targetStack.value = [...targetStack.value, { ...step, changes }];
    step.showEdit?.();
  }

  private setUnsavedChange(change: FileChange): void {
    this.unsavedChanges.value = new Map(this.unsavedChanges.value).set(change.path, change);
  }

  private queueChanges(changes: ChangeSet): void {
    for (const change of changes)
      this.setUnsavedChange({ ...(this.unsavedChanges.value.get(change.path) ?? change), after: change.after });
    void this.saveChanges();
  }

  /** Makes the `after` text of each of `storedChanges` the base of later edits to its file. */
  private confirmChanges(storedChanges: ChangeSet): void {
    for (const { path, after } of storedChanges) {
      const unsavedChange = this.unsavedChanges.value.get(path);
      if (unsavedChange) this.setUnsavedChange({ ...unsavedChange, before: after });
    }
    this.unconfirmedChanges = undefined;
  }

  /** Rebases the unsaved changes on the snapshot, and drops those that it contains. Returns the first conflict. */
  private rebaseChanges(): SaveError | undefined {
    const rebasedChanges = new Map<string, FileChange>();
    let conflict: SaveError | undefined;
    for (const [path, change] of this.unsavedChanges.value) {
      const [before, merge] = [this.getStoredText(path), this.mergeWithStoredText(change)];
      if (merge.overlaps.length > 0) {
        conflict ??= { kind: "conflict", path, ...merge };
        rebasedChanges.set(path, change);
      } else if (merge.texts.mine !== before) rebasedChanges.set(path, { path, before, after: merge.texts.mine });
    }
    this.unsavedChanges.value = rebasedChanges;
    return conflict;
  }

  private async flushChanges(): Promise<void> {
    const { unconfirmedChanges } = this;
    if (unconfirmedChanges) {
      this.updateSnapshot((await this.sendChanges([])).snapshot);
      this.confirmChanges(unconfirmedChanges.filter((change) => this.isChangeStored(change)));
    }
    for (;;) {
      const conflict = this.rebaseChanges();
      const changes = [...this.unsavedChanges.value.values()];
      if (conflict || changes.length === 0) {
        this.saveError.value = conflict;
        return;
      }
      this.unconfirmedChanges = changes;
      const { snapshot, conflicts } = await this.sendChanges(changes);
      batch(() => {
        this.updateSnapshot(snapshot);
        this.confirmChanges(conflicts.length === 0 ? changes : []);
      });
      if (conflicts.length > 0 && changes.every(({ path, before }) => before === this.getStoredText(path)))
        throw new Error(`${conflicts[0]} exists, but is not one of the files that the studio has loaded.`);
    }
  }
}
