/* The attributes by which the CF conventions mask and pack values. */
#ifndef RILL_IO_CF_H
#define RILL_IO_CF_H

#include "io/format.h"
#include "kernels/key_range.h"

typedef struct rill_cf {
    rill_key_range *valid; /* a stored value outside any of these is masked */
    uint32_t valid_count;
    uint32_t applied;
    double scale; /* these two count only under RILL_CF_SCALE */
    double offset;
    rill_kind stored; /* after _Unsigned */
    rill_kind result;
} rill_cf;

/* The decoding that changes nothing. */
static inline rill_cf rill_cf_none(rill_kind kind) {
    return (rill_cf){.scale = 1, .stored = kind, .result = kind};
}

/* For a dataset of numbers. Free `valid` afterwards. */
rill_status rill_cf_read(rill_cf *cf, const rill_entry *entry);

rill_kind rill_cf_result_kind(const rill_dataset *dataset);

#endif
