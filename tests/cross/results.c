/* Prints a digest of the bits of each exact result, on seeded awkward data, for comparison between
 * machines. The data is made from bits alone, so that only rill does arithmetic. */
#include <rill.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 20000, BINS = 37, CELLS = 19 };
typedef enum flavour {
    PLAIN,
    SPREAD,
    CANCELLING,
    TINY,
    HUGE_ONES,
    ANY_BITS,
    SPECIAL,
    INFINITE,
    FLAVOURS
} flavour;

typedef struct sample {
    char name[64];
    rill_type type;
    const void *data;
    size_t count;
    int threads;
} sample;

static uint64_t scrambled(uint64_t z) {
    z = (z + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 31) * 0xbf58476d1ce4e5b9U;
    return z ^ z >> 29;
}

/* The bits of element i, a float with so many bits of fraction and of exponent. */
static uint64_t float_bits(flavour f, uint64_t i, int fraction_bits, int exponent_bits) {
    const uint64_t r = scrambled(f == CANCELLING && i % 101 ? i / 4 : i);
    const uint64_t choice = scrambled(r) >> 8;
    const uint64_t top = (1U << exponent_bits) - 1;
    const bool special = f >= SPECIAL && choice % 5 == 0;
    const uint64_t exponents[FLAVOURS] = {[PLAIN] = top / 2 - 2 + choice % 6,
                                          [SPREAD] = top / 2 - 60 + choice % 120,
                                          [CANCELLING] = top / 4 + choice % (top / 2),
                                          [TINY] = choice % 3,
                                          [HUGE_ONES] = top - 1 - choice % 3,
                                          [ANY_BITS] = choice % top,
                                          [SPECIAL] = special ? top * (choice >> 20 & 1) : top / 2,
                                          [INFINITE] = special ? top : top / 2};
    const uint64_t sign = f == CANCELLING ? i & 1 : r >> 63;
    const bool bare = special && (f == INFINITE || choice >> 21 & 1);
    const uint64_t fraction = bare ? 0 : r & ((UINT64_C(1) << fraction_bits) - 1);
    return (sign << exponent_bits | exponents[f]) << fraction_bits | fraction;
}

static void fill(void *data, rill_type type, flavour f, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = type.kind == RILL_F64   ? float_bits(f, i, 52, 11)
                              : type.kind == RILL_F32 ? float_bits(f, i, 23, 8)
                              : f == PLAIN            ? scrambled(i) % 100
                                                      : scrambled(i);
        memcpy((char *)data + i * type.size, &bits, type.size);
    }
}

static rill_stream *open_stream(const sample *in, rill_stream *s) {
    *s = rill_of(in->data, in->count, in->type);
    return in->threads ? rill_grain(rill_threads(rill_parallel(s), in->threads), 1500) : s;
}
#define STREAM(in) open_stream(in, &(rill_stream){0})

static void show(const sample *in, const char *what, const void *bytes, size_t size) {
    uint64_t digest = size;
    for (size_t i = 0; i < size; i++) digest = scrambled(digest ^ ((const uint8_t *)bytes)[i]);
    printf("%s, %s: %016" PRIx64 "\n", in->name, what, digest);
}

/* Only an integer total may fail, and must then do so on both machines. */
static bool succeeded(const sample *in, const char *what, rill_status status) {
    if (status) printf("%s, %s: %s\n", in->name, what, rill_last_error());
    if (status && status != RILL_ERR_OVERFLOW) exit(EXIT_FAILURE);
    return !status;
}

static void show_elements(const sample *in, const char *what, rill_stream *s) {
    rill_array a;
    if (!succeeded(in, what, rill_to_array(s, &a))) return;
    show(in, what, a.data, a.count * a.type.size);
    rill_array_free(&a);
}

typedef union result {
    rill_summary summary;
    rill_pair_summary pairs;
    rill_histogram histogram;
    rill_groups groups;
    rill_ranking ranking;
    double cells[CELLS];
} result;

typedef struct recipe {
    const char *name;
    rill_collector *(*make)(void);
    size_t size;
    void (*show_and_free)(const sample *in, const char *what, result *r); /* null for plain bytes */
} recipe;

static void show_summary(const sample *in, const char *what, result *r) {
    show(in, what, &r->summary, offsetof(rill_summary, kind));
    show(in, what, &r->summary.integer_sum, sizeof(rill_i128));
}

static void show_histogram(const sample *in, const char *what, result *r) {
    rill_histogram *const h = &r->histogram;
    show(in, what, h->edges, (h->bins + 1) * sizeof(double));
    show(in, what, h->counts, h->bins * sizeof(uint64_t));
    show(in, what, (uint64_t[]){h->below, h->above, h->nan}, 3 * sizeof(uint64_t));
    show(in, what, h->weights, h->weights ? h->bins * sizeof(double) : 0);
    show(in, what, (double[]){h->weight_below, h->weight_above, h->weight_nan}, 3 * sizeof(double));
    rill_histogram_free(h);
}

static void show_groups(const sample *in, const char *what, result *r) {
    show(in, what, r->groups.keys, r->groups.count * r->groups.key_type.size);
    show(in, what, r->groups.values, r->groups.count * r->groups.value_type.size);
    rill_groups_free(&r->groups);
}

static void show_ranking(const sample *in, const char *what, result *r) {
    show(in, what, r->ranking.values, r->ranking.count * r->ranking.type.size);
    show(in, what, r->ranking.positions, r->ranking.count * sizeof(uint64_t));
    rill_ranking_free(&r->ranking);
}

RILL_KEY(by_low_bits, rill_pair, uint8_t, p) {
    uint8_t low;
    memcpy(&low, &p.x, sizeof low);
    return low % 23;
}
RILL_MAPPER(y_of, rill_pair, double, p) {
    return p.y;
}

static rill_collector *binning(void) {
    return rill_binning(rill_uniform_bins(BINS, -7.3, 91.1));
}
static rill_collector *weighted_binning(void) {
    return rill_weighted_binning(rill_uniform_bins(BINS, -0.7, 3.1));
}
static rill_collector *top(void) {
    return rill_ranking_top(9, NULL, NULL);
}
static rill_collector *summing_both(void) {
    return rill_summing_each(2);
}
static rill_collector *spread_and_peak(void) {
    return rill_reducing_each((rill_op[]){RILL_OP_VARIANCE, RILL_OP_ARGMAX}, 2);
}
static rill_collector *grouped_sums(void) {
    return rill_grouping_by(by_low_bits, NULL, rill_mapping(y_of, NULL, rill_summing()));
}
static rill_collector *grouped_means(void) {
    return rill_grouping_by(by_low_bits, NULL, rill_mapping(y_of, NULL, rill_averaging()));
}

RILL_MAPPER(as_deposit, rill_pair, rill_deposit, p) {
    uint8_t low;
    memcpy(&low, &p.x, sizeof low);
    return (rill_deposit){low % CELLS, p.y};
}

static const size_t grid[] = {MOST, CELLS};

static rill_collector *column_variances(void) {
    return rill_reducing_axes(RILL_OP_VARIANCE, grid, 2, 1);
}
static rill_collector *column_dots(void) {
    return rill_reducing_axes(RILL_OP_DOT, grid, 2, 1);
}
static rill_collector *deposited(void) {
    return rill_mapping(as_deposit, NULL, rill_reducing_cells(RILL_OP_SUM, CELLS));
}

static const recipe of_numbers[] = {
    {"sum", rill_summing, sizeof(double), NULL},
    {"mean", rill_averaging, sizeof(double), NULL},
    {"summary", rill_summarizing, sizeof(rill_summary), show_summary},
    {"histogram", binning, sizeof(rill_histogram), show_histogram},
    {"top", top, sizeof(rill_ranking), show_ranking},
    {"column variances", column_variances, sizeof(double[CELLS]), NULL},
};

static const recipe of_pairs[] = {
    {"dot product", rill_summing_products, sizeof(double), NULL},
    {"weighted mean", rill_weighted_averaging, sizeof(double), NULL},
    {"pair summary", rill_summarizing_pairs, sizeof(rill_pair_summary), NULL},
    {"each sum", summing_both, sizeof(rill_pair), NULL},
    {"each op", spread_and_peak, sizeof(rill_pair), NULL},
    {"weighted histogram", weighted_binning, sizeof(rill_histogram), show_histogram},
    {"grouped sums", grouped_sums, sizeof(rill_groups), show_groups},
    {"grouped means", grouped_means, sizeof(rill_groups), show_groups},
    {"column dots", column_dots, sizeof(double[CELLS]), NULL},
    {"deposits", deposited, sizeof(double[CELLS]), NULL},
};

/* Saves the second of two shards, and merges it into the first. */
static rill_status collect_in_parts(const sample *in, const recipe *how, const char *what,
                                    result *r) {
    rill_partial *parts[2] = {NULL, NULL};
    rill_array bytes = {0};
    rill_status status = RILL_OK;
    for (uint64_t k = 0; k < 2 && !status; k++)
        status = rill_collect_partial(rill_shard(STREAM(in), k, 2), how->make(), &parts[k]);
    if (!status) status = rill_partial_encode(parts[1], &bytes);
    show(in, what, bytes.data, bytes.count);
    if (!status) status = rill_partial_absorb(parts[0], bytes.data, bytes.count);
    rill_array_free(&bytes);
    rill_partial_free(parts[1]);
    return status ? status : rill_partial_finish(parts[0], r, how->size);
}

static void show_collected(const sample *in, const recipe *recipes, size_t n) {
    for (const recipe *how = recipes; how < recipes + n; how++)
        for (int saved = 0; saved <= !in->threads; saved++) {
            char what[64];
            result r;
            (void)snprintf(what, sizeof what, "%s%s", saved ? "saved " : "", how->name);
            if (!succeeded(in, what,
                           saved ? collect_in_parts(in, how, what, &r)
                                 : rill_collect(STREAM(in), how->make(), &r, how->size)))
                continue;
            if (how->show_and_free)
                how->show_and_free(in, what, &r);
            else
                show(in, what, &r, how->size);
        }
}

static void show_arrays(const sample *in, rill_op first, rill_op last) {
    static const int32_t offsets[] = {0, 1, 1, 4, 31, 300, MOST};
    double out[CELLS];
    for (rill_op op = first; op <= last; op++) {
        if (succeeded(in, "columns", rill_reduce_axes(STREAM(in), op, grid, 2, 1, out, CELLS)))
            show(in, "columns", out, sizeof out);
        if (succeeded(in, "segments", rill_reduce_segments_i32(STREAM(in), op, offsets, out, 6)))
            show(in, "segments", out, 6 * sizeof *out);
    }
}

static void show_all(sample in) {
    static const double at[] = {0, 1e-3, 0.1, 1.0 / 3, 0.5, 0.77, 0.999, 1};
    double quantiles[sizeof at / sizeof *at];
    if (succeeded(&in, "quantiles",
                  rill_quantiles(STREAM(&in), at, sizeof at / sizeof *at, quantiles)))
        show(&in, "quantiles", quantiles, sizeof quantiles);
    show_elements(&in, "prefix sums", rill_prefix_sum(STREAM(&in)));
    show_elements(&in, "sorted", rill_sorted(STREAM(&in)));
    show_elements(&in, "reversed", rill_sorted_reversed(STREAM(&in)));
    show_elements(&in, "distinct", rill_distinct(STREAM(&in)));
    show_collected(&in, of_numbers, sizeof of_numbers / sizeof *of_numbers);
    show_arrays(&in, RILL_OP_SUM, RILL_OP_COUNT);
    if (in.type.kind != RILL_F64) return;
    in.type = RILL_TYPE(rill_pair);
    in.count /= 2;
    show_collected(&in, of_pairs, sizeof of_pairs / sizeof *of_pairs);
    show_arrays(&in, RILL_OP_DOT, RILL_OP_WEIGHTED_MEAN);
}

int main(void) {
    static const size_t counts[] = {2, 7, 333, MOST};
    void *const data = malloc(MOST * sizeof(uint64_t));
    if (!data) return EXIT_FAILURE;
    for (int kind = RILL_I8; kind <= RILL_F64; kind++)
        for (int f = PLAIN; f < (kind >= RILL_F32 ? FLAVOURS : CANCELLING); f++)
            for (size_t i = 0; i < 5; i++) {
                sample in = {.type = rill_numeric_type((rill_kind)kind),
                             .data = data,
                             .count = counts[i < 4 ? i : 3],
                             .threads = i < 4 ? 0 : 3};
                (void)snprintf(in.name, sizeof in.name, "%zu %s of flavour %d on %d threads",
                               in.count, rill_kind_name(in.type.kind), f, in.threads);
                fill(data, in.type, (flavour)f, in.count);
                show_all(in);
            }
    free(data);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
