/** Components and helpers that several views share. */
import type { CSSProperties, JSX, TargetedEvent, TargetedSubmitEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Frame } from "../../../adventure/world/index.ts";
import { convertToRgba } from "../../../emulator/atari.ts";
import type { Cell } from "../edit/rooms.ts";

export const formatCssColour = (colour: number): string =>
  `rgb(${convertToRgba(Uint8Array.of(colour)).slice(0, 3).join(" ")})`;

export const formatFrameRows = ({ rows }: Frame): string[] =>
  rows.map((bits) => bits.toString(2).padStart(8, "0").replaceAll("1", "#"));

export interface BitmapProps {
  readonly rows: readonly string[];
  readonly colours: readonly number[];
}

/** An SVG group with one unit square for each `#` in `rows`. */
export function Bitmap({ rows, colours }: BitmapProps): JSX.Element {
  const formatRowPath = (row: string, y: number): string =>
    [...row.matchAll(/#+/g)].map(({ 0: run, index }) => `M${index} ${y}h${run.length}v1H${index}z`).join("");
  return (
    <g shape-rendering="crispEdges">
      {rows.map((row, y) => (
        <path key={y} d={formatRowPath(row, y)} fill={formatCssColour(colours[y] ?? 0x06)} />
      ))}
    </g>
  );
}

/** A bitmap that is scaled to fill its element. */
export function Thumbnail({ style, ...bitmap }: BitmapProps & { readonly style?: CSSProperties }): JSX.Element {
  const viewBox = `0 0 ${bitmap.rows[0]?.length ?? 1} ${bitmap.rows.length}`;
  return (
    <svg class="thumbnail" aria-hidden="true" viewBox={viewBox} preserveAspectRatio="none" style={style}>
      <Bitmap {...bitmap} />
    </svg>
  );
}

export const hasTypedText = (element: Element | null): element is HTMLInputElement =>
  element instanceof HTMLInputElement && element.type === "text" && element.value !== element.defaultValue;

/**
 * Returns a click handler that ignores the second click of a double click. After `action`, another room or line is under
 * the pointer or selected.
 */
export const ignoreRepeatedClicks =
  (action: () => unknown) =>
  ({ detail }: MouseEvent): void => {
    if (detail <= 1) action();
  };

/** Binds `actions` to keys, such as `w` or `Ctrl+z`. Ignores keys that a text field or the running game handles. */
export function useShortcuts(actions: Readonly<Record<string, () => void>>): void {
  useEffect(() => {
    const handleKeyDown = (event: KeyboardEvent): void => {
      const hasControlKey = event.ctrlKey || event.metaKey;
      const name = `${hasControlKey ? "Ctrl+" : ""}${hasControlKey && event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
      const field = (event.target as Element).closest("input:not([type=checkbox]), select");
      // A text field handles Ctrl+Z only while it has uncommitted input to undo.
      const isHandledByField = hasControlKey ? name !== "Ctrl+s" && hasTypedText(field) : field;
      if (
        isHandledByField ||
        (event.defaultPrevented && name !== "Ctrl+s") ||
        event.altKey ||
        !Object.hasOwn(actions, name)
      )
        return;
      event.preventDefault();
      actions[name]();
    };
    document.addEventListener("keydown", handleKeyDown);
    return (): void => document.removeEventListener("keydown", handleKeyDown);
  });
}

export interface DropdownProps {
  readonly label: string;
  readonly options: readonly string[];
  readonly value: string | undefined;
  readonly onSelect: (option: string) => void;
}

export function Dropdown({ label, options, value, onSelect }: DropdownProps): JSX.Element {
  const isUsingPointer = useRef(false);
  const handleChange = ({ currentTarget }: TargetedEvent<HTMLSelectElement>): void => {
    // Otherwise the next tool key would select the option that starts with its letter.
    if (isUsingPointer.current) currentTarget.blur();
    onSelect(currentTarget.value);
  };
  return (
    <label>
      {label}
      <select
        aria-label={label}
        value={value}
        onChange={handleChange}
        onPointerDown={() => {
          isUsingPointer.current = true;
        }}
        onKeyDown={() => {
          isUsingPointer.current = false;
        }}
      >
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

export interface NameFormProps {
  readonly label: string;
  /** The label of the submit button. */
  readonly submitLabel?: string;
  readonly onSubmit: (name: string) => void;
}

/** A form for a name that is valid in the text formats and as a file name. */
export function NameForm(props: NameFormProps): JSX.Element {
  const handleSubmit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    props.onSubmit(String(new FormData(event.currentTarget).get("name")).toLowerCase());
    event.currentTarget.reset();
  };
  return (
    <form class="row" onSubmit={handleSubmit}>
      <input
        name="name"
        aria-label={props.label}
        placeholder={props.label}
        required
        pattern="[\p{L}\d][\p{L}\d_\-]{0,29}"
        title="Letters, digits and hyphens"
        size={11}
      />
      <button type="submit">{props.submitLabel ?? "Add"}</button>
    </form>
  );
}

export const ARROW_KEY_OFFSETS: Readonly<Record<string, Cell | undefined>> = {
  ArrowLeft: { column: -1, row: 0 },
  ArrowRight: { column: 1, row: 0 },
  ArrowUp: { column: 0, row: -1 },
  ArrowDown: { column: 0, row: 1 },
};
