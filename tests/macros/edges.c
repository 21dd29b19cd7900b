/* Kernels whose types or bodies are unusual, in code that is both C11 and C++17. */
#include "alone.h"

#include <alloca.h>

#ifdef __cplusplus
#include <atomic>
#include <vector>
#endif

enum { N = 100 };

/* clang-format off */
typedef struct gap { int8_t a; int32_t b; } gap;
typedef struct nested { bool on; gap inner[2]; double x; float y; } nested; /* NOLINT(*.Padding) */
typedef struct wide { long double x; char c; } wide;
typedef struct named { const char *name; int16_t id; } named;
typedef struct bits { unsigned a : 3, : 2, b : 7; } bits;
typedef struct full { const char *name; float x; int32_t id; double y; } full;
typedef struct tagged { int32_t tag; union { int8_t small; int32_t large; } u; } tagged;
typedef struct anonymous { int32_t tag; union { int8_t small; int32_t large; }; } anonymous;
typedef struct widest { int64_t tag; union { int64_t large; int8_t small; } u; } widest;
__extension__ typedef struct wave { int64_t id; double _Complex z; } wave;

/* The key of i depends on i % 2, and its padding on all of i. */
#define KEY(T, members) \
    static void set_##T(T *k, int32_t i) { const int odd = i % 2; members; } \
    RILL_KEY(T##_key, int32_t, T, i) { T k; memset(&k, i, sizeof k); set_##T(&k, i); return k; } \
    static bool holds_##T(const void *key, int32_t i) { \
        void (*volatile set)(T *, int32_t) = set_##T; \
        T k; memcpy(&k, key, sizeof k); set(&k, i); return !memcmp(&k, key, sizeof k); \
    }
typedef long double real;
KEY(gap, k->a = -1; k->b = -1 - odd)
KEY(nested, k->on = true; set_gap(k->inner, 0); set_gap(k->inner + 1, odd); k->x = 0.1; k->y = -0.1F)
KEY(real, *k = (1 + odd) / 7.0L)
KEY(wide, k->x = (1 + odd) / 7.0L; k->c = 'c')
KEY(named, k->name = "name"; k->id = odd ? -1 : 2)
KEY(bits, k->a = 7; k->b = odd ? 127 : 1)
KEY(full, k->name = "name"; k->x = 0.1F; k->id = odd; k->y = -0.1)
KEY(tagged, k->tag = 1; k->u.large = odd << 20)
KEY(anonymous, k->tag = 1; k->large = odd << 20)
KEY(widest, k->tag = 1; k->u.large = odd << 20)
KEY(wave, k->id = 1; __real__ k->z = 0.1; __imag__ k->z = odd / 3.0)

static gap dirty_gap(size_t i) { gap g; memset(&g, (int)i, sizeof g); set_gap(&g, 0); return g; }
RILL_MAPPER(mapped_gap, size_t, gap, i) { return dirty_gap(i); }
RILL_INDEXED(indexed_gap, gap, i) { return dirty_gap(i); }
RILL_SUPPLIER(supplied_gap, gap) { static size_t i; return dirty_gap(i++); }
RILL_STEP(next_gap, gap, g) { static size_t i; return dirty_gap(i++); }
RILL_CELL(cell_gap, gap, 1, i, at) { return dirty_gap(i); }
/* clang-format on */

/* Whose padding each compiler clears: see rill_key. */
#ifdef __cplusplus
#define IN_CPP 1
#else
#define IN_CPP 0
#endif
#ifdef __clang__
#define CLEARS_PLAIN_KEYS (IN_CPP || __clang_major__ >= 10)
#define CLEARS_ALL_KEYS (IN_CPP || __clang_major__ >= 23)
#define CLEARS_ELEMENTS (__clang_major__ >= (IN_CPP ? 10 : 17))
#else
#define CLEARS_PLAIN_KEYS CLEARS_ALL_KEYS
#define CLEARS_ALL_KEYS (IN_CPP || __GNUC__ >= 11)
#define CLEARS_ELEMENTS (__GNUC__ >= 11)
#endif

static void check_key(const rill_key *key, bool (*holds)(const void *, int32_t), bool must_work) {
    static nested room[2 * N] __attribute__((aligned(16)));
    const char *const keys = (const char *)room;
    const size_t size = key->output.size;
    int32_t in[N];
    for (int32_t i = 0; i < N; i++) in[i] = i;
    EACH_FORM(key, isa) {
        for (size_t b = 0; b < sizeof room; b++)
            ((unsigned char *)room)[b] = (unsigned char)(b / 3);
        const rill_status status = key->batch[isa](NULL, in, N, room);
        if (status == RILL_ERR_TYPE && !must_work) continue;
        bool equal = true, intact = true;
        for (size_t i = 0; i < N; i++) {
            equal &= !memcmp(keys + i * size, keys + i % 2 * size, size);
            intact &= holds(keys + i * size, in[i]);
        }
        expect(status == RILL_OK, "refused", key->name);
        expect(equal, "equal keys have different bytes", key->name);
        expect(intact, "a member has changed", key->name);
    }
}

static void check_keys(void) {
    const bool plain = CLEARS_PLAIN_KEYS, any = CLEARS_ALL_KEYS;
    check_key(gap_key, holds_gap, plain);
    check_key(nested_key, holds_nested, any);
    check_key(real_key, holds_real, true);
    check_key(wide_key, holds_wide, plain);
    check_key(named_key, holds_named, any);
    check_key(bits_key, holds_bits, any);
    check_key(full_key, holds_full, true);
    check_key(tagged_key, holds_tagged, any);
    check_key(anonymous_key, holds_anonymous, any);
    check_key(widest_key, holds_widest, true);
    check_key(wave_key, holds_wave, true);
}

static void check_gaps(const gap *made, rill_status status, const char *name) {
    gap clean;
    memset(&clean, 0, sizeof clean);
    set_gap(&clean, 0);
    bool same = status == RILL_OK;
    for (size_t i = 0; i < N; i++) same &= !memcmp(made + i, &clean, sizeof clean);
    expect(same, "an element has bits in its padding", name);
}

static void check_elements(void) {
    gap made[N], current = {0, 0};
    size_t in[N];
    for (size_t i = 0; i < N; i++) in[i] = i;
    const rill_patch row = {1, N, N, 0, {0}};
    EACH_FORM(mapped_gap, isa) {
        check_gaps(made, mapped_gap->batch[isa](NULL, in, N, made), "mapper");
        check_gaps(made, indexed_gap->batch[isa](NULL, 0, N, made), "indexed");
        check_gaps(made, supplied_gap->batch[isa](NULL, N, made), "supplier");
        check_gaps(made, next_gap->batch[isa](NULL, &current, N, made), "step");
        check_gaps(made, cell_gap->batch[isa](NULL, &row, 1, made), "cell");
    }
}

/* clang-format off */
typedef struct table { double values[4 << 20]; } table;
typedef struct largest_copied { double values[64]; } largest_copied;
#define WHERE(name, Ctx) RILL_INDEXED_WITH(name, uintptr_t, i, Ctx, c) { return (uintptr_t)c; }
WHERE(where_table, table)
WHERE(where_array, double[65])
WHERE(where_small, largest_copied)
#ifdef __cplusplus
struct owner { std::vector<double> values; };
struct counter { mutable std::atomic<int> calls; };
struct shape { virtual double area() const = 0; };
WHERE(where_owner, owner)
WHERE(where_counter, counter)
WHERE(where_abstract, shape)
#endif
/* clang-format on */

static void check_context(const rill_indexed *kernel, const void *context, bool copied) {
    EACH_FORM(kernel, isa) {
        uintptr_t seen = 0;
        expect(kernel->batch[isa](context, 0, 1, &seen) == RILL_OK &&
                   (seen != (uintptr_t)context) == copied,
               copied ? "not copied" : "copied", kernel->name);
    }
}

static void check_contexts(void) {
    static table large;
    static largest_copied small;
    check_context(where_table, &large, false);
    check_context(where_array, large.values, false);
    check_context(where_small, &small, true);
#ifdef __cplusplus
    const owner vector = {{1, 2, 3}};
    const counter atomic = {};
    const struct square : shape {
        double area() const override {
            return 1;
        }
    } derived{};
    check_context(where_owner, &vector, false);
    check_context(where_counter, &atomic, false);
    check_context(where_abstract, &derived, false);
#endif
}

/* clang-format off */
RILL_MAPPER(on_stack, size_t, uintptr_t, n) { char *p = (char *)alloca(n); __asm__ volatile("" : "+r"(p)); return (uintptr_t)p; }
#ifndef __cplusplus
RILL_MAPPER(in_array, size_t, uintptr_t, n) { char a[n], *p = a; __asm__ volatile("" : "+r"(p)); return (uintptr_t)p; }
#endif
RILL_MAPPER(ends, double[3], double, v) { return v[0] + v[2]; }
/* clang-format on */

static void check_stack(const rill_mapper *kernel) {
    size_t sizes[N];
    uintptr_t at[N];
    for (size_t i = 0; i < N; i++) sizes[i] = 4096;
    EACH_FORM(kernel, isa) {
        expect(kernel->batch[isa](NULL, sizes, N, at) == RILL_OK && at[N - 1] + 8192 > at[0],
               "the stack grows with each element", kernel->name);
    }
}

static void check_arrays(void) {
    const double rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const rill_type type = RILL_TYPE(double[3]);
    double sums[2];
    expect(type.kind == RILL_RECORD && type.size == sizeof rows[0] && ends->input.size == type.size,
           "wrong type", "double[3]");
    expect(ends->batch[0](NULL, rows, 2, sums) == RILL_OK && sums[0] == 4 && sums[1] == 10,
           "wrong sums", "double[3]");
}

int main(void) {
    check_keys();
    if (CLEARS_ELEMENTS) check_elements();
    check_contexts();
    check_stack(on_stack);
#ifndef __cplusplus
    check_stack(in_array);
#endif
    check_arrays();
    return faults != 0;
}
