#include "../target.h"

RAM int16_t x[8];
RAM uint8_t y[8], pixel[8], speed, seed;

enum { WIDTH = 160 * 64 };

ENTRY void run(void)
{
    uint8_t i;
    int16_t next;
    for (i = 0; i < 8; ++i) {
        next = x[i] - (uint8_t)(speed << (i & 3));
        if (next < 0) {
            next += WIDTH;
            seed = seed & 1 ? (seed >> 1) ^ 0xb8 : seed >> 1;
            y[i] = seed & 127;
        }
        x[i] = next;
        pixel[i] = (uint16_t)next >> 6;
    }
}
