import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX, TargetedPointerEvent } from "preact";
import type { Cell } from "../edit/rooms.ts";
import { ARROW_KEY_OFFSETS } from "./components.tsx";

/** The cells that a drag has crossed, in order. */
export interface Stroke {
  readonly cells: readonly Cell[];
  /** True for a stroke made with the right button or with Delete. */
  readonly isErasing: boolean;
}

export interface CanvasProps {
  readonly label: string;
  readonly columns: number;
  readonly rows: number;
  /** The width of the cursor, in cells. */
  readonly brushWidth?: number;
  readonly onDrag: (stroke: Stroke | undefined) => void;
  readonly onStroke: (stroke: Stroke) => void;
  readonly children: ComponentChildren;
}

/** Returns the cells on the line after `from` up to `to`, because a fast drag skips cells between pointer events. */
function interpolateCells(from: Cell, to: Cell): Cell[] {
  const stepCount = Math.max(Math.abs(to.column - from.column), Math.abs(to.row - from.row));
  const interpolateCoordinate = (a: number, b: number, step: number): number =>
    Math.round(a + ((b - a) * (step + 1)) / stepCount);
  return Array.from({ length: stepCount }, (_, step) => ({
    column: interpolateCoordinate(from.column, to.column, step),
    row: interpolateCoordinate(from.row, to.row, step),
  }));
}

/**
 * A grid that is edited by dragging, or with the arrow keys, Space and Delete. `children` are SVG, one unit per cell.
 */
export function Canvas({ label, columns, rows, brushWidth = 1, onDrag, onStroke, children }: CanvasProps): JSX.Element {
  const cursor = useSignal<Cell>({ column: columns >> 1, row: rows >> 1 });
  const stroke = useSignal<Stroke | undefined>(undefined);
  const clampToGrid = (column: number, row: number): Cell => ({
    column: Math.max(0, Math.min(columns - brushWidth, Math.floor(column))),
    row: Math.max(0, Math.min(rows - 1, Math.floor(row))),
  });
  const setStroke = (newStroke: Stroke | undefined): void => {
    stroke.value = newStroke;
    onDrag(newStroke);
  };

  function handlePointerMove({ currentTarget, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const cell = clampToGrid(((clientX - left) / width) * columns, ((clientY - top) / height) * rows);
    const crossedCells = interpolateCells(cursor.value, cell);
    if (crossedCells.length === 0) return;
    cursor.value = cell;
    if (stroke.value) setStroke({ ...stroke.value, cells: [...stroke.value.cells, ...crossedCells] });
  }

  function handlePointerDown(event: TargetedPointerEvent<HTMLElement>): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    handlePointerMove(event);
    setStroke({ cells: [cursor.value], isErasing: event.button === 2 });
  }

  function handlePointerUp(): void {
    if (stroke.value) onStroke(stroke.value);
    setStroke(undefined);
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const offset = ARROW_KEY_OFFSETS[event.key];
    if (offset) cursor.value = clampToGrid(cursor.value.column + offset.column, cursor.value.row + offset.row);
    else if (![" ", "Enter", "Delete", "Backspace"].includes(event.key)) return;
    else onStroke({ cells: [cursor.value], isErasing: event.key === "Delete" || event.key === "Backspace" });
    event.preventDefault();
  }

  const gridLines = [
    ...Array.from({ length: columns }, (_, x) => `M${x} 0V${rows}`),
    ...Array.from({ length: rows }, (_, y) => `M0 ${y}H${columns}`),
  ];
  return (
    <button
      type="button"
      class="canvas"
      aria-label={`${label}. Arrow keys move, Space draws and Delete erases.`}
      onPointerDown={handlePointerDown}
      onPointerMove={handlePointerMove}
      onPointerUp={handlePointerUp}
      onPointerCancel={() => setStroke(undefined)}
      onKeyDown={handleKeyDown}
      onContextMenu={(event) => event.preventDefault()}
    >
      <svg aria-hidden="true" viewBox={`0 0 ${columns} ${rows}`} preserveAspectRatio="none">
        {children}
        <path class="grid" d={gridLines.join("")} />
        <rect class="cursor" x={cursor.value.column} y={cursor.value.row} width={brushWidth} height={1} />
      </svg>
      <span class="position">
        {cursor.value.column},{cursor.value.row}
      </span>
    </button>
  );
}
