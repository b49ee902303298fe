#include "../target.h"

RAM uint8_t x[2], y[2], paddleX, missCount;
RAM int8_t dx[2], dy[2];

static const int8_t ANGLES[8] = {-3, -2, -1, -1, 1, 1, 2, 3};

ENTRY void run(void)
{
    uint8_t i, next, offset;
    for (i = 0; i < 2; ++i) {
        next = x[i] + dx[i];
        if (next < 4 || next > 155) dx[i] = -dx[i];
        else x[i] = next;
        next = y[i] + dy[i];
        if (next < 8) dy[i] = 2;
        else if (next < 180) y[i] = next;
        else {
            offset = x[i] - paddleX;
            if (offset < 32) {
                dx[i] = ANGLES[offset >> 2];
                dy[i] = -2;
            } else {
                y[i] = 20;
                ++missCount;
            }
        }
    }
}
