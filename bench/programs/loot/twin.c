#include "../target.h"

RAM uint16_t seed;
RAM uint8_t luck, item, amount;

static const uint8_t WEIGHTS[6] = {100, 60, 45, 30, 15, 6};
static const uint8_t DICE_COUNTS[6] = {0, 3, 2, 1, 1, 1};

static uint8_t getRandomByte(void)
{
    uint16_t s = seed;
    s ^= s << 7;
    s ^= s >> 9;
    s ^= s << 8;
    seed = s;
    return s;
}

ENTRY void run(void)
{
    uint16_t sum = getRandomByte() + luck;
    uint8_t roll = sum > 255 ? 255 : sum, i = 0, total = 0, die;
    while (i < 5 && roll >= WEIGHTS[i]) roll -= WEIGHTS[i++];
    item = i;
    for (die = 0; die < DICE_COUNTS[i]; ++die) total += getRandomByte() % 6 + 1;
    amount = total;
}
