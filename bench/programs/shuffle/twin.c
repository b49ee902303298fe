#include "../target.h"

RAM uint8_t seed, cards[8];

static uint8_t getRandomBelow(uint8_t limit)
{
    seed = seed * 13 + 7;
    return (uint16_t)(seed * limit) >> 8;
}

ENTRY void run(void)
{
    uint8_t i, j, card;
    for (i = 0; i < 8; ++i) cards[i] = i;
    for (i = 7; i > 0; --i) {
        j = getRandomBelow(i + 1);
        card = cards[i];
        cards[i] = cards[j];
        cards[j] = card;
    }
}
