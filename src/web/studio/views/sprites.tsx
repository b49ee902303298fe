/** The sprite editor. */
import { computed, type ReadonlySignal, useSignal } from "@preact/signals";
import type { CSSProperties, JSX, TargetedEvent, TargetedKeyboardEvent } from "preact";
import { useEffect } from "preact/hooks";
import { formatColour } from "../../../adventure/world/index.ts";
import { convertImageToRows, type RgbaImage } from "../edit/import-image.ts";
import { replaceCells } from "../edit/rooms.ts";
import * as edits from "../edit/sprites.ts";
import { parseSourceSprites, type SourcePose, type SourceSprite } from "../edit/sprites.ts";
import { EditError, type TextEditor } from "../edit/text-edits.ts";
import { applyEdit, documents, notice, spriteSelection as selection } from "../store.ts";
import { Canvas, type Stroke } from "./canvas.tsx";
import {
  ARROW_KEY_OFFSETS,
  Bitmap,
  type BitmapProps,
  Dropdown,
  formatCssColour,
  NameForm,
  Thumbnail,
} from "./components.tsx";

const sprites: ReadonlySignal<SourceSprite[]> = computed(() => parseSourceSprites(documents.files.value));

const createSelectionUpdater = (change: typeof selection.value) => (): void => {
  selection.value = { ...selection.value, ...change };
};

const getFrameBitmap = ({ rows }: SourcePose, frame: number): BitmapProps => ({
  rows: rows.map(({ frames }) => frames[frame] ?? frames[0]),
  colours: rows.map(({ colour }) => colour),
});

/**
 * Returns the aspect ratio on a television, where a pixel is 12/7 of a scanline wide and a row is two scanlines high.
 */
const getAspectRatio = ({ isWide, poses: [{ rows }] }: SourceSprite): number =>
  (rows[0].frames[0].length * (isWide ? 12 : 6)) / 7 / rows.length;

/** Returns the largest size with the aspect ratio of `sprite` that fits in a square of `maxSize` CSS pixels. */
const getFittedSize = (sprite: SourceSprite, maxSize: number): CSSProperties => ({
  width: `${maxSize * Math.min(1, getAspectRatio(sprite))}px`,
  height: `${maxSize * Math.min(1, 1 / getAspectRatio(sprite))}px`,
});

function AnimationPreview({ sprite, pose }: { readonly sprite: SourceSprite; readonly pose: SourcePose }): JSX.Element {
  const tickCount = useSignal(0);
  useEffect(() => {
    const timer = setInterval(() => tickCount.value++, (sprite.rate * 1000) / 60);
    return (): void => clearInterval(timer);
  }, [sprite.rate]);
  const frame = getFrameBitmap(pose, tickCount.value % pose.rows[0].frames.length);
  return (
    <div class="preview" role="img" aria-label="Animation preview">
      <Thumbnail {...frame} style={getFittedSize(sprite, sprite.isPicture ? 150 : 64)} />
      {!sprite.isPicture && <Thumbnail {...frame} style={getFittedSize(sprite, 24)} />}
    </div>
  );
}

/** The palette is a single tab stop; the arrow keys move the focus within it. */
function Palette(props: { readonly selectedColour: number; readonly onSelect: (colour: number) => void }): JSX.Element {
  const moveFocus = (event: TargetedKeyboardEvent<HTMLButtonElement>, index: number): void => {
    const offset = ARROW_KEY_OFFSETS[event.key];
    if (!offset) return;
    event.preventDefault();
    event.currentTarget.parentElement?.querySelectorAll("button")[index + offset.column * 8 + offset.row]?.focus();
  };
  return (
    <fieldset class="palette" aria-label="Palette">
      {Array.from({ length: 128 }, (_, index) => (
        <button
          type="button"
          key={index}
          title={formatColour(index * 2)}
          aria-current={index * 2 === props.selectedColour}
          tabIndex={index * 2 === props.selectedColour ? 0 : -1}
          style={{ background: formatCssColour(index * 2) }}
          onClick={() => props.onSelect(index * 2)}
          onKeyDown={(event) => moveFocus(event, index)}
        />
      ))}
    </fieldset>
  );
}

async function decodeImage(file: File): Promise<RgbaImage> {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

/** The pose is looked up after decoding, since its lines may have moved meanwhile. */
async function importImage({ currentTarget }: TargetedEvent<HTMLInputElement>): Promise<void> {
  const file = currentTarget.files?.[0];
  currentTarget.value = "";
  if (!file) return;
  const image = await decodeImage(file).catch(() => undefined);
  const { sprite, pose } = resolveSelection();
  if (image) applyEdit((editor) => edits.replacePoseRows(editor, pose, convertImageToRows(image, sprite.isPicture)));
  else notice.value = `${file.name} is not in an image format that the browser can decode. Save it as a PNG.`;
}

function resolveSelection(): { sprite: SourceSprite; pose: SourcePose; frame: number; row: number } {
  const selected = selection.value;
  const sprite = sprites.value.find(({ name }) => name === selected.sprite) ?? sprites.value[0];
  const pose = sprite.poses.find(({ name }) => name === selected.pose) ?? sprite.poses[0];
  const frame = Math.min(selected.frame ?? 0, pose.rows[0].frames.length - 1);
  return { sprite, pose, frame, row: Math.min(selected.row ?? 0, pose.rows.length - 1) };
}

function SpriteEditor(): JSX.Element {
  const activeStroke = useSignal<Stroke | undefined>(undefined);
  const { sprite, pose, frame, row } = resolveSelection();
  const { rows, colours } = getFrameBitmap(pose, frame);
  // A stroke that starts on a set pixel erases.
  const applyStroke = ({ cells, isErasing }: Stroke): string[] =>
    replaceCells(rows, cells, isErasing || rows[cells[0].row][cells[0].column] === "#" ? "." : "#");
  const renderEditButton = (label: string, makeEdit: (editor: TextEditor) => void): JSX.Element => (
    <button type="button" onClick={() => applyEdit(makeEdit)}>
      {label}
    </button>
  );
  return (
    <>
      <div class="editor-pane">
        <div class="sprite" style={{ "--aspect-ratio": getAspectRatio(sprite) }}>
          <Canvas
            label={`The pixels of ${sprite.name}`}
            columns={rows[0].length}
            rows={rows.length}
            onDrag={(stroke) => {
              activeStroke.value = stroke;
            }}
            onStroke={(stroke) => applyEdit((editor) => edits.setFramePixels(editor, pose, frame, applyStroke(stroke)))}
          >
            <Bitmap rows={activeStroke.value ? applyStroke(activeStroke.value) : rows} colours={colours} />
          </Canvas>
          <div class="row-colours">
            {colours.map((colour, y) => (
              <button
                type="button"
                key={y}
                title={`Row ${y + 1}: ${formatColour(colour)}`}
                aria-current={y === row}
                style={{ background: formatCssColour(colour) }}
                onClick={createSelectionUpdater({ row: y })}
              />
            ))}
          </div>
        </div>
      </div>
      <div class="inspector">
        <h2>
          {sprite.name} <small>{`${sprite.source.file}:${sprite.source.line}`}</small>
        </h2>
        <AnimationPreview sprite={sprite} pose={pose} />
        <h2>
          Row {row + 1} <small>{formatColour(colours[row])}</small>
        </h2>
        <Palette
          selectedColour={colours[row]}
          onSelect={(colour) => applyEdit((editor) => edits.setRowColour(editor, pose, row, colour))}
        />
        <h2>Frames and rows</h2>
        {sprite.poses.length > 1 && (
          <Dropdown
            label="Pose"
            options={sprite.poses.map(({ name }) => name)}
            value={pose.name}
            onSelect={(name) => createSelectionUpdater({ pose: name })()}
          />
        )}
        <div class="frames">
          {pose.rows[0].frames.map((_, index) => (
            <button
              type="button"
              key={index}
              aria-label={`Frame ${index + 1}`}
              aria-current={index === frame}
              onClick={createSelectionUpdater({ frame: index })}
            >
              <Thumbnail {...getFrameBitmap(pose, index)} style={getFittedSize(sprite, 32)} />
            </button>
          ))}
        </div>
        <div class="actions">
          {!sprite.isPicture && renderEditButton("Copy frame", (editor) => edits.copyFrame(editor, pose, frame))}
          {!sprite.isPicture && renderEditButton("Remove frame", (editor) => edits.removeFrame(editor, pose, frame))}
          {renderEditButton("Add row", (editor) => edits.resizeSprite(editor, sprite, 1))}
          {renderEditButton("Remove row", (editor) => edits.resizeSprite(editor, sprite, -1))}
        </div>
      </div>
    </>
  );
}

function createSprite(name: string): void {
  applyEdit((editor) => {
    if (sprites.value.some((sprite) => sprite.name === name))
      throw new EditError(`A sprite named ${name} already exists.`);
    edits.addSprite(editor, name);
  });
  selection.value = { sprite: name };
}

export function SpritesView(): JSX.Element {
  const hasSprites = sprites.value.length > 0;
  // The default selection is stored too, so that it stays when another program adds a sprite above it.
  useEffect(() => {
    if (hasSprites && !selection.value.sprite) selection.value = { sprite: sprites.value[0].name };
  }, [hasSprites]);
  return (
    <section class="view" aria-label="Sprites">
      <div class="toolbar">
        <NameForm label="New sprite" onSubmit={createSprite} />
        <span class="gap" />
        <label class="file">
          Import a PNG over this pose…
          <input type="file" accept="image/png" disabled={!hasSprites} onChange={importImage} />
        </label>
      </div>
      <div class="workspace">
        <div class="sprite-list">
          {sprites.value.map((sprite, index) => (
            <button
              type="button"
              key={index}
              aria-current={sprite === resolveSelection().sprite}
              onClick={createSelectionUpdater({ sprite: sprite.name })}
            >
              <Thumbnail {...getFrameBitmap(sprite.poses[0], 0)} style={getFittedSize(sprite, 20)} /> {sprite.name}
            </button>
          ))}
        </div>
        {hasSprites && <SpriteEditor />}
      </div>
      <p class="hint">Drag to draw or erase. Each row has one colour: select a row beside the bitmap, then a colour.</p>
    </section>
  );
}
