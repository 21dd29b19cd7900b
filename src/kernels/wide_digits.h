/* A wide number as a sign and a magnitude, which depend on its value alone and not on how it was
 * added up. */
#ifndef RILL_KERNELS_WIDE_DIGITS_H
#define RILL_KERNELS_WIDE_DIGITS_H

#include "kernels/wide.h"

/* They reach 2^2112: 2^64 products of two doubles. */
enum { RILL_MOST_DIGITS = RILL_WIDE_LIMBS - 2 };

/* digit[i] has the place of limb i. Only those from `first` up to `end` are set, and the outermost
 * of them are not 0. With none, both bounds are 0 and it is not negative. */
typedef struct rill_digits {
    uint32_t special; /* as in rill_wide */
    bool negative;
    uint32_t first;
    uint32_t end;
    uint32_t digit[RILL_WIDE_LIMBS];
} rill_digits;

/* A number that is not finite has no digits. */
void rill_wide_digits(const rill_wide *w, rill_digits *out);

/* The outermost digits may be 0, and none lies past RILL_MOST_DIGITS. */
void rill_wide_add_digits(rill_wide *w, const rill_digits *d);

#endif
