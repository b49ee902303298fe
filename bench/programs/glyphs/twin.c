#include "../target.h"

RAM uint8_t text[4], bitmap[10];

enum { HEIGHT = 5 };
static const uint8_t FONT[40] = {7, 5, 5, 5, 7, 2, 6, 2, 2, 7, 7, 1, 7, 4, 7, 7, 1, 3, 1, 7,
                                 5, 5, 7, 1, 1, 7, 4, 7, 1, 7, 7, 4, 7, 5, 7, 7, 1, 1, 1, 1};

ENTRY void run(void)
{
    uint8_t pair, row, left, right;
    for (pair = 0; pair < 2; ++pair) {
        left = text[pair * 2] * HEIGHT;
        right = text[pair * 2 + 1] * HEIGHT;
        for (row = 0; row < HEIGHT; ++row)
            bitmap[(uint8_t)(pair * HEIGHT + row)] = (FONT[(uint8_t)(left + row)] << 4) | FONT[(uint8_t)(right + row)];
    }
}
