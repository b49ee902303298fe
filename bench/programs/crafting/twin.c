#include "../target.h"

RAM uint8_t stock[3], products[5], selected, available;

enum { MATERIAL_COUNT = 3 };
static const uint8_t COSTS[15] = {2, 0, 1, 5, 3, 0, 0, 8, 2, 10, 10, 4, 1, 1, 12};

static uint8_t canCraft(uint8_t recipe)
{
    uint8_t material;
    for (material = 0; material < MATERIAL_COUNT; ++material)
        if (stock[material] < COSTS[(uint8_t)(recipe * MATERIAL_COUNT + material)]) return 0;
    return 1;
}

ENTRY void run(void)
{
    uint8_t bits = 0, i;
    for (i = 0; i < 5; ++i)
        if (canCraft(i)) bits |= 1 << i;
    available = bits;
    if (!((bits >> selected) & 1) || products[selected] == 9) return;
    ++products[selected];
    for (i = 0; i < MATERIAL_COUNT; ++i) stock[i] -= COSTS[(uint8_t)(selected * MATERIAL_COUNT + i)];
}
