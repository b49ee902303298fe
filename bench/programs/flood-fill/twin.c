#include "../target.h"

RAM uint8_t exits[16], distance[16], queue[16], start;

enum { UNVISITED = 255 };
static const int8_t STEPS[4] = {-4, 1, 4, -1};

ENTRY void run(void)
{
    uint8_t room, head, tail = 1, direction, next;
    for (room = 0; room < 16; ++room) distance[room] = UNVISITED;
    distance[start] = 0;
    queue[0] = start;
    for (head = 0; head < tail && tail < 16; ++head) {
        room = queue[head];
        for (direction = 0; direction < 4; ++direction) {
            if (!(exits[room] & (1 << direction))) continue;
            next = (room + STEPS[direction]) & 15;
            if (distance[next] != UNVISITED) continue;
            distance[next] = distance[room] + 1;
            queue[tail++] = next;
        }
    }
}
