/**
 * A reference proof: searches `world` cell by cell with no state reduction, with death and save restore as transitions.
 */
export function checkWinnabilityExhaustively(world, symbols) {
  const getFlagBit = (flag) => (flag === undefined ? 0 : 1 << flag);
  const items = world.rooms.flatMap((room) => room.objects.filter((roomObject) => roomObject.kind === "item"));
  const locks = new Set(
    world.rooms.flatMap(({ gates }) => gates.filter((g) => g.kind === "locked").map((g) => g.flag)),
  );
  const countItems = (flags, name) =>
    items.filter(({ item, flag }) => item === name && flags & getFlagBit(flag)).length;
  const overlapsGate = ({ cells }, x, y) =>
    x + 1 >= cells.column && x < cells.column + cells.columns && y >= cells.row && y < cells.row + cells.rows;
  const isFloorTile = (room, x, y) => world.layouts[room.layout].rows[y]?.slice(Math.max(x, 0), x + 2) === "..";
  const enterRoom = (state, { room, x, y }) => ({ ...state, room, x: x / 4, y: y / 8, cleared: 0, pressed: 0 });
  const entryPoints = [world.start, ...world.rooms.flatMap(({ objects }) => objects.flatMap(({ to }) => to ?? []))];
  const touchedObjects = new Set();
  const visitedRooms = new Set();

  function expandState(state) {
    const { x, y, flags } = state;
    const room = world.rooms[state.room];
    const hasItem = (name) => countItems(flags, name) > 0;
    const isConditionTrue = ({ kind, flag }) =>
      kind === "flag"
        ? flags & getFlagBit(flag)
        : kind === "switch"
          ? state.pressed
          : state.cleared || flags & getFlagBit(room.roster.flag);
    const isOpen = (gate) =>
      gate.kind === "door"
        ? isConditionTrue(gate.until)
        : gate.kind === "terrain"
          ? hasItem(gate.needs)
          : flags & getFlagBit(gate.flag);
    const successors = [];
    let won = false;
    visitedRooms.add(room);

    for (const [side, dx, dy] of [
      ["north", 0, -1],
      ["east", 1, 0],
      ["south", 0, 1],
      ["west", -1, 0],
    ]) {
      const [toX, toY] = [x + dx, y + dy];
      if (toX < 0 || toX > 30 || toY < 0 || toY > 10) {
        successors.push(
          enterRoom(state, { room: room.exits[side], x: ((toX + 31) % 31) * 4, y: ((toY + 11) % 11) * 8 }),
        );
      } else if (isFloorTile(room, toX, toY)) {
        const closedGates = room.gates.filter(
          (gate) => overlapsGate(gate, toX, toY) && !overlapsGate(gate, x, y) && !isOpen(gate),
        );
        if (closedGates.length === 0) successors.push({ ...state, x: toX, y: toY });
        for (const { kind, flag } of closedGates) {
          const keys = countItems(flags, "key") - [...locks].filter((lock) => flags & getFlagBit(lock)).length;
          if (kind === "locked" ? keys > 0 : kind === "cracked" && hasItem("bombs"))
            successors.push({ ...state, flags: flags | getFlagBit(flag) });
        }
      }
    }
    const enemy = world.areas[room.area].spawnPoints.find((_, i) => room.spawnMask & (1 << i));
    const weapons = room.roster.enemyTypes.flatMap((kind) => symbols.enemies[kind].needs ?? []);
    if (room.roster.enemyTypes.length > 0 && enemy.x === x * 4 && enemy.y === y * 8 && weapons.every(hasItem)) {
      successors.push({ ...state, cleared: 1, flags: flags | getFlagBit(room.roster.flag) });
    }
    for (const roomObject of room.objects) {
      if (roomObject.x !== x * 4 || roomObject.y !== y * 8 || (roomObject.after && !isConditionTrue(roomObject.after)))
        continue;
      touchedObjects.add(roomObject);
      if (roomObject.kind === "goal") won = true;
      else if (roomObject.kind === "stairs")
        successors.push({ ...enterRoom(state, roomObject.to), checkpoint: entryPoints.indexOf(roomObject.to) });
      else
        successors.push({
          ...state,
          flags: flags | getFlagBit(roomObject.flag),
          pressed: state.pressed | (roomObject.kind === "switch"),
        });
    }
    return {
      won,
      successors,
      respawns: [enterRoom(state, entryPoints[state.checkpoint]), { ...enterRoom(state, world.start), checkpoint: 0 }],
    };
  }

  const states = new Map();
  const internNode = (state) => {
    const { flags, checkpoint, room, x, y, cleared, pressed } = state;
    const key = ((((flags * 16 + checkpoint) * 16 + room) * 32 + x) * 16 + y) * 4 + cleared * 2 + pressed;
    if (!states.has(key)) states.set(key, { state, predecessors: [] });
    return states.get(key);
  };
  const winnableNodes = new Set();
  internNode(enterRoom({ flags: 0, checkpoint: 0 }, world.start));
  const exploreStates = (includeRespawns) => {
    for (const node of states.values()) {
      if (!node.expansion) {
        node.expansion = expandState(node.state);
        if (node.expansion.won) winnableNodes.add(node);
        for (const state of node.expansion.successors) internNode(state).predecessors.push(node);
      }
      if (includeRespawns) node.expansion.respawns.forEach(internNode);
    }
  };
  exploreStates(false);
  const hasUnreachedContent = (room) =>
    !visitedRooms.has(room) || room.objects.some((roomObject) => !touchedObjects.has(roomObject));
  if (world.rooms.some(hasUnreachedContent)) return "unreachable";
  exploreStates(true);
  for (const node of winnableNodes) for (const predecessor of node.predecessors) winnableNodes.add(predecessor);
  return winnableNodes.size < states.size ? "stranded" : "winnable";
}
