#include "../target.h"

RAM uint8_t message[32], start, line[12], length;

enum { WIDTH = 12, SPACE = 0 };

ENTRY void run(void)
{
    uint8_t count = WIDTH, margin, i;
    while (count > 0 && message[(uint8_t)(start + count)] != SPACE) --count;
    if (!count) count = WIDTH;
    length = count;
    for (i = 0; i < WIDTH; ++i) line[i] = SPACE;
    margin = (uint8_t)(WIDTH - count) >> 1;
    for (i = 0; i < count; ++i) line[(uint8_t)(margin + i)] = message[(uint8_t)(start + i)];
}
