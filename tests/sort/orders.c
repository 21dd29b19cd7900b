/* Natural orders and keys against the model, over types, shapes, sizes, forms and threads. */
#include "base/arith.h"
#include "tests/sort/model.h"

#include <stdlib.h>
#include <string.h>

/* Each way to sort has a size here: a network, the stack, one bucket, and many. */
static const size_t sizes[] = {0, 1, 2, 37, 512, 513, 5000, 33001};
enum { SEQUENTIAL_BUCKETS = 140003 };

#define INTEGER_ORDER(T)                                                          \
    static int order_##T(const void *a, const void *b) {                          \
        return (*(const T *)a > *(const T *)b) - (*(const T *)a < *(const T *)b); \
    }
INTEGER_ORDER(int8_t)
INTEGER_ORDER(int16_t)
INTEGER_ORDER(int32_t)
INTEGER_ORDER(int64_t)
INTEGER_ORDER(uint8_t)
INTEGER_ORDER(uint16_t)
INTEGER_ORDER(uint32_t)
INTEGER_ORDER(uint64_t)

static int order_float(const void *a, const void *b) {
    return order_of_doubles((double)*(const float *)a, (double)*(const float *)b);
}

static int order_double(const void *a, const void *b) {
    return order_of_doubles(*(const double *)a, *(const double *)b);
}

static order_fn *const natural[] = {NULL,           order_int8_t,  order_int16_t,  order_int32_t,
                                    order_int64_t,  order_uint8_t, order_uint16_t, order_uint32_t,
                                    order_uint64_t, order_float,   order_double};

typedef struct subject {
    rill_type type;
    order_fn *order;
    const rill_key *key; /* null for natural order */
    const void *context;
} subject;

static void check_sorts(subject t, const void *in, size_t n, shape form, int sign) {
    void *const expected = model_sort(in, n, t.type.size, t.order, sign);
    FOR_ISAS(isa) FOR_THREADS(threads) {
        if (isa != (int)rill_best_isa() && threads != 2) continue;
        rill_stream s = rill_of(in, n, t.type);
        if (t.key)
            (sign > 0 ? rill_sorted_by_key : rill_sorted_by_key_reversed)(&s, t.key, t.context);
        else
            (sign > 0 ? rill_sorted : rill_sorted_reversed)(&s);
        CHECK_THAT(yields(on_threads(&s, threads), expected, n),
                   "%zu %s of shape %d, sign %d, ISA %d, %d threads", n,
                   rill_kind_name(t.key ? t.key->output.kind : t.type.kind), (int)form, sign, isa,
                   threads);
    }
    free(expected);
}

/* An element starts with its shaped key, and holds its index in any 4 bytes more. In a long key,
 * every word but the last has few values, so that the later ones matter. */
static void check_shape(subject t, size_t n, shape form) {
    const size_t key_size = t.key ? t.key->output.size : t.type.size;
    char *const in = room_for(n, t.type.size);
    uint64_t seed = n + form;
    for (size_t i = 0; i < n; i++) {
        char *const element = in + i * t.type.size;
        for (size_t at = 0; at < key_size; at += 8) {
            const uint64_t bits = shaped_bits(at + 8 < key_size ? FEW : form, i, n, &seed);
            memcpy(element + at, &bits, rill_least(8, key_size - at));
        }
        if (t.type.size >= key_size + 4) memcpy(element + key_size, &(uint32_t){(uint32_t)i}, 4);
    }
    if (n < 1000 || form == EDGES || form % 2) check_sorts(t, in, n, form, -1);
    if (n < 1000 || form == EDGES || form % 2 == 0) check_sorts(t, in, n, form, 1);
    free(in);
}

static void check_subject(subject t) {
    for (shape form = 0; form < SHAPES; form++)
        for (size_t i = 0; i < RILL_LENGTH(sizes); i++) check_shape(t, sizes[i], form);
}

TEST(numbers_sort_in_natural_order) {
    for (rill_kind kind = RILL_I8; kind <= RILL_F64; kind++) {
        const subject t = {.type = rill_numeric_type(kind), .order = natural[kind]};
        check_subject(t);
        check_shape(t, SEQUENTIAL_BUCKETS, kind % 2 ? SKEWED : RANDOM);
    }
}

/* The key is the start of the element. */
static rill_status leading_bytes(const void *context, const void *in, size_t n, void *out) {
    const rill_key *const key = context;
    for (size_t i = 0; i < n; i++)
        memcpy((char *)out + i * key->output.size, (const char *)in + i * key->input.size,
               key->output.size);
    return RILL_OK;
}

static void check_key(rill_type element, rill_type key_type, order_fn *order) {
    const rill_key key = {sizeof key, "leading", 0, element, key_type, {leading_bytes}};
    check_subject((subject){element, order, &key, &key});
}

TEST(records_sort_stably_by_numeric_keys) {
    static const rill_kind kinds[] = {RILL_I8, RILL_U32, RILL_I64, RILL_F32, RILL_F64};
    for (size_t i = 0; i < RILL_LENGTH(kinds); i++)
        check_key((rill_type){RILL_RECORD, 8, 8 + 8 * i}, rill_numeric_type(kinds[i]),
                  natural[kinds[i]]);
}

static int order_3_bytes(const void *a, const void *b) {
    return memcmp(a, b, 3);
}

static int order_21_bytes(const void *a, const void *b) {
    return memcmp(a, b, 21);
}

TEST(record_keys_sort_by_their_bytes) {
    check_key((rill_type){RILL_RECORD, 1, 7}, (rill_type){RILL_RECORD, 1, 3}, order_3_bytes);
    check_key((rill_type){RILL_RECORD, 1, 25}, (rill_type){RILL_RECORD, 1, 21}, order_21_bytes);
}
