/* Compact sums to and from the digits that depend on a value alone. */
#ifndef RILL_KERNELS_COMPACT_DIGITS_H
#define RILL_KERNELS_COMPACT_DIGITS_H

#include "kernels/compact.h"
#include "kernels/wide_digits.h"

/* As rill_wide_digits for the same value, and in any floating-point environment. */
void rill_compact_digits(const rill_compact *s, size_t components, rill_digits *out);

/* As rill_wide_add_digits. */
rill_status rill_compact_add_digits(rill_compact *s, size_t components, const rill_digits *d);

#endif
