#include "../target.h"

RAM uint8_t digits[6], offsets[6], award, lives;

static const uint8_t AWARD_DIGITS[4] = {5, 1, 3, 2};
static const uint8_t AWARD_POSITIONS[4] = {5, 4, 3, 2};
enum { BLANK = 80 };

ENTRY void run(void)
{
    uint8_t previous = digits[1], carry = AWARD_DIGITS[award], digit, isLeading = 1, j;
    int8_t i;
    for (i = AWARD_POSITIONS[award]; i >= 0 && carry; --i) {
        digit = digits[i] + carry;
        carry = 0;
        if (digit >= 10) {
            digit -= 10;
            carry = 1;
        }
        digits[i] = digit;
    }
    if (digits[1] != previous && lives < 9) ++lives;
    for (j = 0; j < 6; ++j) {
        if (digits[j] || j == 5) isLeading = 0;
        offsets[j] = isLeading ? BLANK : digits[j] * 8;
    }
}
