#include "base/arith.h"

#include <rill/numeric.h>

#include <string.h>

char *rill_i128_text(rill_i128 value, char text[RILL_I128_TEXT_SIZE]) {
    if (!text) return NULL;
    rill_uint128 rest = (rill_uint128)(uint64_t)value.high << 64 | value.low;
    if (value.high < 0) rest = -rest;
    char digits[RILL_I128_TEXT_SIZE] = {0};
    size_t at = sizeof digits - 1;
    do {
        digits[--at] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    if (value.high < 0) digits[--at] = '-';
    return memcpy(text, digits + at, sizeof digits - at);
}
