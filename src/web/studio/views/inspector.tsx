/** The panel beside the tile map that lists a room's enemies, statements and spawn points. */
import type { JSX, TargetedEvent, TargetedKeyboardEvent } from "preact";
import { convertPointToTile } from "../../../adventure/world/geometry.ts";
import { SPAWN_STATUS_DESCRIPTIONS } from "../../../adventure/world/index.ts";
import { findStatement } from "../../../adventure/world/rooms/parse.ts";
import type { IndexedRoom } from "../edit/room-index.ts";
import { renameRoom } from "../edit/rooms.ts";
import { addEnemy, removeEnemy } from "../edit/statements.ts";
import { applyEdit, latestBuild, roomIndex, selectedRoomName } from "../store.ts";
import { formatFrameRows, ignoreRepeatedClicks, NameForm, Thumbnail } from "./components.tsx";
import type { SpawnPoint } from "./room-graphic.tsx";
import { StatementList } from "./statement-list.tsx";

interface RoomProps {
  readonly room: IndexedRoom;
}

function EnemyThumbnail({ enemyType }: { readonly enemyType: string }): JSX.Element | undefined {
  const { symbols, world } = latestBuild.value;
  const frame = world?.sprites.find(({ name }) => name === symbols?.enemies[enemyType]?.sprite)?.poses[0]?.frames[0];
  return frame && <Thumbnail rows={formatFrameRows(frame)} colours={frame.colours} />;
}

/**
 * Opens the dropdown on a key press: while it is closed, an arrow or letter key selects an option and adds an enemy.
 */
function openDropdown(event: TargetedKeyboardEvent<HTMLSelectElement>): void {
  const select = event.currentTarget;
  if (event.ctrlKey || event.metaKey || !/^(Arrow.*|Home|End|Page.*|\S)$/.test(event.key) || !select.showPicker) return;
  event.preventDefault();
  select.showPicker();
}

function EnemyList({ room }: RoomProps): JSX.Element {
  const handleEnemySelected = ({ currentTarget }: TargetedEvent<HTMLSelectElement>): void => {
    applyEdit((editor) => addEnemy(editor, room, currentTarget.value));
    currentTarget.value = "";
  };
  return (
    <div class="chips">
      {findStatement(room, "enemies")?.values.map(({ text }, index) => (
        <button
          type="button"
          key={index}
          aria-label={`Remove ${text}`}
          onClick={ignoreRepeatedClicks(() => applyEdit((editor) => removeEnemy(editor, roomIndex.value, room, index)))}
        >
          <EnemyThumbnail enemyType={text} /> {text} ×
        </button>
      ))}
      <select aria-label="Add an enemy" onChange={handleEnemySelected} onKeyDown={openDropdown}>
        <option value="">Add an enemy…</option>
        {Object.keys(latestBuild.value.symbols?.enemies ?? {}).map((enemyType) => (
          <option key={enemyType}>{enemyType}</option>
        ))}
      </select>
    </div>
  );
}

export function RoomContents({ room }: RoomProps): JSX.Element {
  return (
    <>
      <h2>Enemies</h2>
      <EnemyList room={room} />
      <StatementList room={room} />
    </>
  );
}

export function RenameForm({ room }: RoomProps): JSX.Element {
  const applyName = (name: string): void =>
    applyEdit((editor) => {
      renameRoom(editor, roomIndex.value, room, name);
      selectedRoomName.value = name;
    });
  return (
    <>
      <h2>
        Name <small>{room.name}</small>
      </h2>
      <NameForm label="New name" submitLabel="Rename" onSubmit={applyName} />
    </>
  );
}

export function SpawnPointList({ room, spawns }: RoomProps & { readonly spawns: readonly SpawnPoint[] }): JSX.Element {
  const safeCount = spawns.filter(({ status }) => status === "safe").length;
  const requiredCount = findStatement(room, "enemies")?.values.length ?? 0;
  return (
    <>
      <h2>
        Spawn points{" "}
        <small>
          {spawns.length > 0 ? `${safeCount} safe, ${requiredCount} required` : "unavailable until the rooms parse"}
        </small>
      </h2>
      <ol class="spawns" aria-label="Spawn points">
        {spawns.map((spawn, index) => (
          <li key={index} class={spawn.status === "safe" ? "safe" : "unsafe"}>
            <b>{index + 1}</b> <code>{`${convertPointToTile(spawn).column},${convertPointToTile(spawn).row}`}</code>{" "}
            <span>{spawn.status === "safe" ? "safe" : `unsafe: ${SPAWN_STATUS_DESCRIPTIONS[spawn.status]}`}</span>
          </li>
        ))}
      </ol>
    </>
  );
}
