/* A zip would lose its place where integers are masked. So each side is read into a slab of cells,
 * in whatever order suits its file, and then the slabs are compared. */
#include "cli/diff/compare.h"

#include "cli/diff/slab.h"

#include <rill.h>

#include <math.h>

typedef struct comparison {
    diff_side sides[2];
    diff_rules rules;
} comparison;

/* Exact, as interval.c asserts. */
static long double value_of(diff_cell cell) {
    if (cell.kind == RILL_F64) return cell.number.f64;
    return cell.kind == RILL_I64 ? (long double)cell.number.i64 : (long double)cell.number.u64;
}

static void add(diff_tally *total, const diff_tally *more) {
    if (more->count && (!total->count || more->first < total->first)) {
        total->first = more->first;
        total->cells[0] = more->cells[0];
        total->cells[1] = more->cells[1];
    }
    total->count += more->count;
    total->numbers += more->numbers;
    total->absolute = fmax(total->absolute, more->absolute);
    total->relative = fmax(total->relative, more->relative);
}

static void weigh(const comparison *c, size_t i, diff_tally *total) {
    const diff_cell a = diff_side_cell(&c->sides[0], i);
    const diff_cell b = diff_side_cell(&c->sides[1], i);
    diff_tally one = {.count = 1, .first = i, .cells = {a, b}};
    if (a.state == DIFF_NUMBER && b.state == DIFF_NUMBER) {
        const long double x = value_of(a);
        const long double y = value_of(b);
        if (x == y && (c->rules.tolerant || !signbit(x) == !signbit(y))) return;
        const long double gap = fabsl(x - y);
        const long double larger = fabsl(x) > fabsl(y) ? fabsl(x) : fabsl(y);
        const bool finite = isfinite(gap);
        if (c->rules.tolerant && finite && gap <= c->rules.absolute + c->rules.relative * larger)
            return;
        one.numbers = 1;
        one.absolute = (double)gap;
        one.relative = (double)(finite && gap > 0 ? gap / larger : gap);
    }
    add(total, &one);
}

/* The elements are the first side's states. */
static rill_status weigh_batch(const void *context, void *state, const rill_batch *batch,
                               void *running) {
    const comparison *const c = context;
    const diff_side *const a = &c->sides[0];
    const diff_side *const b = &c->sides[1];
    (void)running;
    for (size_t k = 0; k < batch->count; k++) {
        const uint64_t i = rill_batch_position(batch, k);
        const int shared = a->states[i] & b->states[i];
        const bool alike = shared == DIFF_NUMBER
                               ? a->kind == b->kind && a->numbers[i].u64 == b->numbers[i].u64
                               : shared != 0;
        if (!alike) weigh(c, i, state);
    }
    return RILL_OK;
}

RILL_COMBINER(add_tallies, diff_tally, left, right) {
    add(left, right);
}

static rill_status compare_slab(comparison *c, const diff_slab *slab, diff_tally *total) {
    static const rill_accumulator weighing = {.struct_size = sizeof weighing,
                                              .input = RILL_TYPE_INIT(uint8_t),
                                              .output = RILL_TYPE_INIT(diff_tally),
                                              .batch = {weigh_batch}};
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = RILL_UNORDERED | RILL_POSITIONS,
                                    .accumulator = &weighing,
                                    .combiner = add_tallies};
    char text[DIFF_SLICE_SIZE];
    const char *const slice = diff_slab_slice(slab, text);
    const size_t n = diff_slab_size(slab);
    rill_status status = diff_side_load(&c->sides[0], slice, n);
    if (!status) status = diff_side_load(&c->sides[1], slice, n);
    if (status) return status;
    diff_tally found;
    rill_stream s = rill_of_u8(c->sides[0].states, n);
    status = rill_collect(rill_threads(&s, c->rules.threads), rill_collector_of(&def, c), &found,
                          sizeof found);
    if (status) return status;
    found.first = diff_slab_position(slab, found.first);
    add(total, &found);
    return RILL_OK;
}

rill_status diff_compare(const diff_variable pair[2], const diff_rules *rules, diff_tally *out) {
    comparison c = {.rules = *rules};
    diff_slab slab;
    *out = (diff_tally){0};
    rill_status status = diff_slab_first(&slab, pair, rules->threads);
    for (size_t i = 0; i < 2 && !status; i++)
        status = diff_side_open(&c.sides[i], pair[i].catalog, pair[i].dataset, rules->raw,
                                rules->threads, diff_slab_size(&slab));
    for (bool more = diff_size(pair[0].dataset); more && !status; more = diff_slab_next(&slab))
        status = compare_slab(&c, &slab, out);
    diff_side_close(&c.sides[0]);
    diff_side_close(&c.sides[1]);
    return status;
}
