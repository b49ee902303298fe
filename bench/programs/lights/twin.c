#include "../target.h"

RAM uint8_t rows[5], column, row, litCount;

ENTRY void run(void)
{
    uint8_t bit = 1 << column, count = 0, i, bits;
    rows[row] ^= (bit | (bit << 1) | (bit >> 1)) & 31;
    if (row > 0) rows[row - 1] ^= bit;
    if (row < 4) rows[row + 1] ^= bit;
    for (i = 0; i < 5; ++i)
        for (bits = rows[i]; bits; bits >>= 1) count += bits & 1;
    litCount = count;
}
