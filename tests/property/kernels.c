#include "tests/property/kernels.h"

#include "tests/property/functions.h"
#include "tests/property/runner.h"

typedef tally *tally_pointer;

typedef struct history {
    int64_t count, last;
} history;

/* Twelve bytes, all of which show in its value. */
typedef struct record {
    uint32_t low, check;
    int32_t high;
} record;

static inline record to_record(int64_t x) {
    return (record){(uint32_t)x, ~(uint32_t)x, (int32_t)(x >> 32)};
}

static inline int64_t from_record(record r) {
    return r.high * (INT64_C(1) << 32) + r.low + (r.check ^ ~r.low);
}

#define T int64_t
#define NAMED(name) integer_##name
#define BOX(x) (x)
#define UNBOX(x) (x)
#include "tests/property/typed_kernels.inc"

#define T double
#define NAMED(name) double_##name
#define BOX(x) ((double)(x))
#define UNBOX(x) ((int64_t)(x))
#include "tests/property/typed_kernels.inc" // NOLINT(readability-duplicate-include)

#define T record
#define NAMED(name) record_##name
#define BOX to_record
#define UNBOX from_record
#include "tests/property/typed_kernels.inc" // NOLINT(readability-duplicate-include)

const kernels *kernels_for(element_kind type) {
    static const kernels *const all[] = {&integer_kernels, &double_kernels, &record_kernels};
    return all[type];
}

RILL_COMBINER(add_histories, history, left, right) {
    left->count += right->count;
}
const rill_combiner *const add_counts = add_histories;
