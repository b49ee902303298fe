#include "../target.h"

RAM uint8_t state, floor, offset, requests, buttons, door, y;

enum { WAITING, RISING, FALLING, OPEN };

ENTRY void run(void)
{
    uint8_t bit = 1 << floor;
    requests |= buttons;
    switch (state) {
    case WAITING:
        if (requests & bit) state = OPEN;
        else if (requests > bit) state = RISING;
        else if (requests) state = FALLING;
        break;
    case RISING:
        offset = (offset + 4) & 15;
        if (!offset) {
            if (floor < 7) ++floor;
            if ((uint8_t)(requests >> floor) <= 1 || (requests & (1 << floor))) state = OPEN;
        }
        break;
    case FALLING:
        if (!offset) {
            if (!floor || (requests & bit) || !(requests & (uint8_t)(bit - 1))) {
                state = OPEN;
                break;
            }
            --floor;
        }
        offset = (offset - 4) & 15;
        break;
    default:
        if (door < 8) ++door;
        else {
            door = 0;
            requests &= ~bit;
            state = WAITING;
        }
    }
    y = 180 - floor * 20 - offset;
}
