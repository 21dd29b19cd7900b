#include "tests/order/samples.h"

#include <stdlib.h>
#include <string.h>

#define STORE(T, from)                      \
    {                                       \
        const T number = (T)(from);         \
        memcpy(to, &number, sizeof number); \
        return (long double)number;         \
    }

static long double store(rill_kind kind, int64_t bits, void *to) {
    switch (kind) {
    case RILL_I8: STORE(int8_t, bits)
    case RILL_I16: STORE(int16_t, bits)
    case RILL_I32: STORE(int32_t, bits)
    case RILL_I64: STORE(int64_t, bits)
    case RILL_U8: STORE(uint8_t, bits)
    case RILL_U16: STORE(uint16_t, bits)
    case RILL_U32: STORE(uint32_t, bits)
    case RILL_U64: STORE(uint64_t, bits)
    case RILL_F32: STORE(float, (double)bits / 7)
    default: STORE(double, (double)bits / 7)
    }
}

static int64_t bits_at(shape how, int64_t i, uint64_t *seed) {
    switch (how) {
    case RANDOM: return (int64_t)random_bits(seed);
    case RISING: return i - 100;
    case FALLING: return 100 - i;
    case FEW: return (int64_t)random_below(seed, 3) - 1;
    case EQUAL: return -1;
    default: return (i / 700 % 2 ? INT64_MIN : INT64_MAX) ^ (int64_t)random_below(seed, 5000);
    }
}

static int by_position(const entry *a, const entry *b) {
    return (a->position > b->position) - (a->position < b->position);
}

static int rising(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->value == b->value ? by_position(a, b) : (a->value > b->value) * 2 - 1;
}

static int falling(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->value == b->value ? by_position(a, b) : -rising(a, b);
}

const sample *sample_of(rill_kind kind, shape how) {
    static sample x;
    uint64_t seed = (uint64_t)kind;
    x.type = rill_numeric_type(kind);
    for (size_t i = 0; i < SAMPLE_SIZE; i++) {
        const int64_t bits = bits_at(how, (int64_t)i, &seed);
        x.rising[i] = x.falling[i] = (entry){store(kind, bits, x.data + i * x.type.size), i};
    }
    qsort(x.rising, SAMPLE_SIZE, sizeof(entry), rising);
    qsort(x.falling, SAMPLE_SIZE, sizeof(entry), falling);
    return &x;
}
