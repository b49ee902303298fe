#include "../target.h"

RAM uint8_t kinds[8], counts[8], kind, amount;

static const uint8_t STACK_LIMITS[8] = {0, 99, 20, 20, 5, 1, 1, 50};

ENTRY void run(void)
{
    uint8_t limit = STACK_LIMITS[kind], remaining = amount, slot, moved;
    for (slot = 0; slot < 8 && remaining; ++slot) {
        if (kinds[slot] != kind || counts[slot] >= limit) continue;
        moved = limit - counts[slot];
        if (remaining < moved) moved = remaining;
        counts[slot] += moved;
        remaining -= moved;
    }
    for (slot = 0; slot < 8 && remaining; ++slot) {
        if (kinds[slot]) continue;
        moved = remaining < limit ? remaining : limit;
        kinds[slot] = kind;
        counts[slot] = moved;
        remaining -= moved;
    }
    amount = remaining;
}
