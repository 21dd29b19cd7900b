#include "tests/property/functions.h"
#include "tests/property/kernels.h"
#include "tests/property/runner.h"

#include <math.h>

RILL_MAPPER_WITH(nan_unless_passing, double, double, x, arguments, w) {
    return passes(*w, (int64_t)x) ? x : (double)NAN;
}

static rill_stream *retype(rill_stream *s, element_kind from, element_kind to) {
    if (from != RECORDS && to != RECORDS) return rill_convert(s, kernels_for(to)->type.kind);
    rill_map(s, kernels_for(from)->to_integer, NULL);
    return rill_map(s, kernels_for(to)->from_integer, NULL);
}

static rill_stream *drop_nan(rill_stream *s, const step *t) {
    rill_drop_nan(rill_map(rill_as_f64(s), nan_unless_passing, &t->with));
    return t->output == INTEGERS ? rill_as_i64(s) : s;
}

static rill_gatherer *counting_gatherer(const step *t) {
    const kernels *const k = kernels_for(t->input);
    const bool combines = t->kind == GATHER_COMBINING;
    const rill_gatherer_def def = {.struct_size = sizeof def,
                                   .integrator = combines ? k->count_and_filter : k->differences,
                                   .combiner = combines ? add_counts : NULL,
                                   .finisher = k->emit_count};
    return rill_gatherer_of(&def, &t->with);
}

static rill_gatherer *gatherer_for(const step *t, const slot *seed) {
    const kernels *const k = kernels_for(t->input);
    switch (t->kind) {
    case WINDOW_FIXED: return rill_window_fixed(WINDOW);
    case WINDOW_SLIDING: return rill_window_sliding(WINDOW);
    case FOLD: return rill_fold(k->fold, NULL, seed);
    case SCAN: return rill_scan(k->fold, NULL, seed);
    case MAP_CONCURRENT: return rill_map_concurrent(1 + (int)(t->with.a % 3), k->map, &t->with);
    case AND_THEN: return rill_and_then(rill_scan(k->fold, NULL, seed), counting_gatherer(t));
    default: return counting_gatherer(t);
    }
}

static rill_stream *add_stage(rill_stream *s, const step *t) {
    const kernels *const k = kernels_for(t->input);
    const arguments *const w = &t->with;
    const bool records = t->input == RECORDS;
    slot seed;
    k->store(&seed, 0, w->a);
    switch (t->kind) {
    case FILTER: return rill_filter(s, k->passes, w);
    case MAP: return rill_map(s, k->map, w);
    case PEEK: return rill_peek(s, k->ignore, NULL);
    case RETYPE: return retype(s, t->input, t->output);
    case DROP_NAN: return drop_nan(s, t);
    case SKIP: return rill_skip(s, (uint64_t)w->n);
    case LIMIT: return rill_limit(s, (uint64_t)w->n);
    case TAKE_WHILE: return rill_take_while(s, k->passes, w);
    case DROP_WHILE: return rill_drop_while(s, k->passes, w);
    case UNORDERED: return rill_unordered(s);
    case DISTINCT: return rill_distinct(s);
    case DISTINCT_BY_KEY: return rill_distinct_by_key(s, k->key, w);
    case SORTED: return records ? rill_sorted_by_key(s, k->value, NULL) : rill_sorted(s);
    case SORTED_REVERSED:
        return records ? rill_sorted_by_key_reversed(s, k->value, NULL) : rill_sorted_reversed(s);
    case SORTED_BY_KEY: return rill_sorted_by_key(s, k->key, w);
    case SORTED_BY_KEY_REVERSED: return rill_sorted_by_key_reversed(s, k->key, w);
    case SORTED_BY: return rill_sorted_by(s, k->by_key, w);
    case FLAT_MAP: return rill_flat_map(s, k->flatten, t);
    case MAP_MULTI: return rill_map_multi(s, k->repeat, w);
    case PREFIX_SUM: return rill_prefix_sum(s);
    case PREFIX_SUM_EXCLUSIVE: return rill_prefix_sum_exclusive(s);
    case PREFIX_SCAN: return rill_prefix_scan(s, k->compose, NULL, w->a % 2 ? NULL : &seed);
    case PREFIX_SCAN_EXCLUSIVE: return rill_prefix_scan_exclusive(s, k->compose, NULL, &seed);
    case WINDOW_FIXED:
    case WINDOW_SLIDING:
        return rill_map(rill_gather(s, gatherer_for(t, &seed)), k->squash_window, NULL);
    default: return rill_gather(s, gatherer_for(t, &seed));
    }
}

rill_stream stream_of_flow(const flow *f, int64_t outer) {
    rill_stream s = stream_of_source(f, outer);
    for (size_t i = 0; i < f->step_count; i++) add_stage(&s, &f->steps[i]);
    return s;
}
