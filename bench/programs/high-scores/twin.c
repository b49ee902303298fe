#include "../target.h"

RAM uint16_t scores[5], score;
RAM uint8_t players[5], seconds, player, rank;

ENTRY void run(void)
{
    uint16_t total = score + seconds * 50;
    uint8_t r = 5, i;
    while (r > 0 && scores[r - 1] < total) --r;
    rank = r;
    if (r == 5) return;
    for (i = 4; i > r; --i) {
        scores[i] = scores[i - 1];
        players[i] = players[i - 1];
    }
    scores[r] = total;
    players[r] = player;
}
