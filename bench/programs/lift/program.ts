// One tick of a lift that serves the requested floors of eight, and keeps its direction while a request lies ahead.
import { int, ram, u8 } from "toady2600";

export const m = ram({
  state: int(0, 3),
  floor: int(0, 7),
  offset: int(0, 15),
  requests: u8,
  buttons: u8,
  door: int(0, 8),
  y: u8,
});

const [WAITING, RISING, FALLING, OPEN] = [0, 1, 2, 3];

export function run(): void {
  m.requests |= m.buttons;
  const bit = 1 << m.floor;
  switch (m.state) {
    case WAITING:
      if (m.requests & bit) m.state = OPEN;
      else if (m.requests > bit) m.state = RISING;
      else if (m.requests !== 0) m.state = FALLING;
      break;
    case RISING:
      m.offset = (m.offset + 4) & 15;
      if (m.offset === 0) {
        if (m.floor < 7) m.floor++;
        if (m.requests >> m.floor <= 1 || m.requests & (1 << m.floor)) m.state = OPEN;
      }
      break;
    case FALLING:
      if (m.offset === 0) {
        if (m.floor === 0 || m.requests & bit || !(m.requests & (bit - 1))) {
          m.state = OPEN;
          break;
        }
        m.floor--;
      }
      m.offset = (m.offset - 4) & 15;
      break;
    default:
      if (m.door < 8) m.door++;
      else {
        m.door = 0;
        m.requests &= ~bit;
        m.state = WAITING;
      }
  }
  m.y = 180 - m.floor * 20 - m.offset;
}
