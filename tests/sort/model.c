#include "tests/sort/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

uint64_t shaped_bits(shape s, size_t i, size_t n, uint64_t *seed) {
    static const uint64_t edges[] = {
        0,          UINT64_MAX, INT64_MAX,  0x8000000000000000, 0x7ff0000000000000,
        0x80000000, 0x7f800000, 0xff800000, 0x7fffffff,         0xfff0000000000000};
    const uint64_t bits = random_bits(seed);
    switch (s) {
    case RISING: return i;
    case FALLING: return n - i;
    case EQUAL: return 42;
    case FEW: return bits % 5 * 0x3333333333333333;
    case SKEWED: return bits >> random_below(seed, 64);
    case PIPE: return i < n / 2 ? i : n - i;
    case EDGES: return bits % 3 ? edges[random_below(seed, 10)] : bits | 0x7ff000007f800000;
    default: return bits;
    }
}

void *room_for(size_t n, size_t size) {
    void *const room = calloc(n + 1, size);
    if (!room) abort();
    return room;
}

typedef struct model {
    order_fn *order;
    int sign;
} model;

static int by_order_then_address(const void *a, const void *b, void *context) {
    const model *const m = context;
    const char *const x = *(const char *const *)a;
    const char *const y = *(const char *const *)b;
    const int order = m->sign * m->order(x, y);
    return order ? order : (x > y) - (x < y);
}

void *model_sort(const void *in, size_t n, size_t size, order_fn *order, int sign) {
    const char **const elements = room_for(n, sizeof *elements);
    char *const out = room_for(n, size);
    for (size_t i = 0; i < n; i++) elements[i] = (const char *)in + i * size;
    qsort_r(elements, n, sizeof *elements, by_order_then_address, &(model){order, sign});
    for (size_t i = 0; i < n; i++) memcpy(out + i * size, elements[i], size);
    free(elements);
    return out;
}

int order_of_doubles(double a, double b) {
    if (isnan(a) || isnan(b)) return !!isnan(a) - !!isnan(b);
    return a == b ? !signbit(a) - !signbit(b) : (a > b) - (a < b);
}

bool yields(rill_stream *s, const void *expected, size_t n) {
    rill_array got = {0};
    const bool same = CHECK_OK(rill_to_array(s, &got)) && got.count == n &&
                      (!n || !memcmp(got.data, expected, n * got.type.size));
    rill_array_free(&got);
    return same;
}
