#include "tests/property/model.h"

#include "tests/property/functions.h"

#include <stdlib.h>

enum { OUTER_PREFIX = 3000, INNER_PREFIX = 24, MOST_FLATTENED = 300 };
#define LARGEST (INT64_C(1) << 36)

static void add_at(list *l, int64_t value, uint64_t position) {
    l->unfit |= l->count == LONGEST_LIST || llabs(value) > LARGEST;
    if (l->unfit) return;
    if (l->count == l->capacity) {
        l->capacity = 2 * l->capacity + 8;
        item *const items = realloc(l->items, l->capacity * sizeof *items);
        if (!items) abort();
        l->items = items;
    }
    l->items[l->count++] = (item){value, position};
}

static void add(list *l, int64_t value) {
    add_at(l, value, l->count);
}

static list run_flow(const flow *f, int64_t outer);

static uint64_t span_of(const list *l) {
    return l->span || !l->count ? l->span : l->items[l->count - 1].position + 1;
}

static list concatenate(const flow *f, int64_t outer) {
    list l = run_flow(f->parts[0], outer);
    const list second = run_flow(f->parts[1], outer);
    const uint64_t offset = span_of(&l);
    for (size_t i = 0; i < second.count && !l.endless; i++)
        add_at(&l, second.items[i].value, offset + second.items[i].position);
    l.endless |= second.endless;
    l.unfit |= second.unfit;
    l.indexed &= second.indexed;
    /* A concatenation without stages is no more than its parts. */
    l.span = l.indexed || !f->step_count ? offset + span_of(&second) : 0;
    free(second.items);
    return l;
}

static list run_source(const flow *f, int64_t outer) {
    if (f->source == CONCAT) return concatenate(f, outer);
    const unsigned traits = sources[f->source].traits;
    const int64_t start = source_start(f->with, outer);
    list l = {.endless = traits & ENDLESS, .indexed = traits & INDEXED};
    int64_t n = f->source == EMPTY ? 0 : source_size(f->with, outer);
    if (l.endless) n = outer == OUTERMOST ? OUTER_PREFIX : INNER_PREFIX;
    for (int64_t i = 0; i < n; i++) {
        if (f->source == RANGE || f->source == RANGE_CLOSED)
            add(&l, start + i);
        else if (f->source == ITERATE || f->source == ITERATE_WHILE)
            add(&l, start + i * f->with.a);
        else
            add(&l, source_element(f->with, start, i));
    }
    l.span = traits & SIZED ? l.count : 0;
    return l;
}

static int64_t rank(const step *s, int64_t x) {
    switch (s->kind) {
    case SORTED:
    case DISTINCT: return x;
    case SORTED_REVERSED: return -x;
    case SORTED_BY_KEY_REVERSED: return -key_of(s->with, x);
    default: return key_of(s->with, x);
    }
}

static int by_value_then_position(const void *left, const void *right) {
    const item *const a = left, *const b = right;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

/* Each element's rank and index, in that order. */
static list ranking(const step *s, const list *in) {
    list ranks = {0};
    for (size_t i = 0; i < in->count; i++) add(&ranks, rank(s, in->items[i].value));
    if (ranks.count) qsort(ranks.items, ranks.count, sizeof(item), by_value_then_position);
    return ranks;
}

static void sort(const step *s, const list *in, list *out) {
    const list ranks = ranking(s, in);
    for (size_t i = 0; i < ranks.count; i++) add(out, in->items[ranks.items[i].position].value);
    free(ranks.items);
}

static void keep_firsts(const step *s, const list *in, list *out) {
    const list ranks = ranking(s, in);
    bool *const first = calloc(in->count + 1, sizeof *first);
    if (!first) abort();
    for (size_t i = 0; i < ranks.count; i++)
        first[ranks.items[i].position] = !i || ranks.items[i].value != ranks.items[i - 1].value;
    for (size_t i = 0; i < in->count; i++)
        if (first[i]) add_at(out, in->items[i].value, in->items[i].position);
    free(first);
    free(ranks.items);
}

static void flatten(const step *s, const list *in, list *out) {
    out->unfit |= in->count > MOST_FLATTENED && !in->endless;
    for (size_t i = 0; i < in->count && i < MOST_FLATTENED && !out->unfit; i++) {
        const list inner = run_flow(s->inner, in->items[i].value);
        for (size_t j = 0; j < inner.count; j++) add(out, inner.items[j].value);
        free(inner.items);
        out->unfit |= inner.unfit;
        out->endless |= inner.endless;
        if (inner.endless) break;
    }
}

static void windows(size_t stride, const list *in, list *out) {
    for (size_t i = 0; i < in->count; i += stride) {
        const size_t n = in->count - i < WINDOW ? in->count - i : WINDOW;
        if (n < WINDOW && (in->endless || (stride == 1 && i))) break;
        int64_t state = (int64_t)n;
        for (size_t j = 0; j < n; j++) state = folded(state, in->items[i + j].value);
        add(out, state);
    }
}

static void running(const step *s, const list *in, list *out) {
    const bool sums = s->kind == PREFIX_SUM || s->kind == PREFIX_SUM_EXCLUSIVE;
    const bool exclusive = s->kind == PREFIX_SUM_EXCLUSIVE || s->kind == PREFIX_SCAN_EXCLUSIVE;
    const bool unseeded = s->kind == PREFIX_SCAN && s->with.a % 2;
    int64_t total = sums ? 0 : s->with.a;
    for (size_t i = 0; i < in->count; i++) {
        const int64_t x = in->items[i].value, before = total;
        if (sums)
            total += x;
        else if (s->kind == PREFIX_SCAN || exclusive)
            total = unseeded && !i ? x : composed(total, x);
        else
            total = folded(total, x);
        if (s->kind != FOLD) add(out, exclusive ? before : total);
    }
    if (s->kind == FOLD) add(out, total);
}

/* Emits the differences between neighbours, stops after n + 1 of them, and ends with their count.
 */
static void differences(const step *s, const list *in, list *out) {
    int64_t n = 0;
    for (; (size_t)n < in->count && n <= s->with.n; n++)
        add(out, in->items[n].value - (n ? in->items[n - 1].value : 0));
    out->endless &= n <= s->with.n;
    if (!out->endless) add(out, n);
}

static void scan_then_differences(const step *s, const list *in, list *out) {
    list between = {0};
    running(s, in, &between);
    differences(s, &between, out);
    free(between.items);
}

/* The stages that keep a run of the elements. */
static void slice(const step *s, const list *in, list *out) {
    size_t cut = 0;
    if (s->kind == SKIP || s->kind == LIMIT)
        cut = (size_t)s->with.n;
    else
        while (cut < in->count && passes(s->with, in->items[cut].value)) cut++;
    const bool front = s->kind == LIMIT || s->kind == TAKE_WHILE;
    for (size_t i = 0; i < in->count; i++)
        if ((i < cut) == front) add_at(out, in->items[i].value, in->items[i].position);
    if (front && cut < in->count) out->endless = false;
}

static void each(const step *s, const list *in, list *out) {
    for (size_t i = 0; i < in->count; i++) {
        const int64_t x = in->items[i].value;
        const uint64_t at = stages[s->kind].traits & RENUMBERS ? out->count : in->items[i].position;
        if (s->kind == FILTER || s->kind == DROP_NAN || s->kind == GATHER_COMBINING) {
            if (passes(s->with, x)) add_at(out, x, at);
        } else if (s->kind == MAP_MULTI) {
            for (int64_t j = 0; j < copies(s->with, x); j++) add(out, x + j);
        } else {
            add_at(out, s->kind == MAP || s->kind == MAP_CONCURRENT ? mapped(s->with, x) : x, at);
        }
    }
    if (s->kind == GATHER_COMBINING && !in->endless) add(out, (int64_t)in->count);
}

static void apply(const step *s, const list *in, list *out) {
    switch (s->kind) {
    case SKIP:
    case LIMIT:
    case TAKE_WHILE:
    case DROP_WHILE: slice(s, in, out); break;
    case DISTINCT:
    case DISTINCT_BY_KEY: keep_firsts(s, in, out); break;
    case SORTED:
    case SORTED_REVERSED:
    case SORTED_BY_KEY:
    case SORTED_BY_KEY_REVERSED:
    case SORTED_BY: sort(s, in, out); break;
    case FLAT_MAP: flatten(s, in, out); break;
    case PREFIX_SUM:
    case PREFIX_SUM_EXCLUSIVE:
    case PREFIX_SCAN:
    case PREFIX_SCAN_EXCLUSIVE:
    case FOLD:
    case SCAN: running(s, in, out); break;
    case WINDOW_FIXED: windows(WINDOW, in, out); break;
    case WINDOW_SLIDING: windows(1, in, out); break;
    case GATHER: differences(s, in, out); break;
    case AND_THEN: scan_then_differences(s, in, out); break;
    default: each(s, in, out);
    }
}

static list run_flow(const flow *f, int64_t outer) {
    list l = run_source(f, outer);
    for (const step *s = f->steps; s < f->steps + f->step_count && !l.unfit; s++) {
        const unsigned traits = stages[s->kind].traits;
        list out = {.endless = l.endless,
                    .unfit = l.endless && !(traits & LAZY),
                    .indexed = l.indexed && (traits & STATELESS),
                    .span = traits & RENUMBERS ? 0 : l.span};
        apply(s, &l, &out);
        free(l.items);
        l = out;
    }
    return l;
}

list model_elements(const recipe *r) {
    return run_flow(r->flows, OUTERMOST);
}

static bool match(const recipe *r, const list *l, outcome *out) {
    bool found = false;
    for (size_t i = 0; i < l->count; i++)
        found |= passes(r->with, l->items[i].value) != (r->terminal == ALL_MATCH);
    *out = (outcome){1, found == (r->terminal == ANY_MATCH)};
    return found || !l->endless;
}

/* Adds an element to the result of a terminal that gives one value. */
static outcome reduced(terminal_kind terminal, outcome so_far, int64_t x) {
    const int64_t best = (int64_t)so_far.value;
    if (!so_far.count) return (outcome){1, (uint64_t)x};
    if (terminal == SUM) return (outcome){1, (uint64_t)(best + x)};
    if (terminal == REDUCE) return (outcome){1, (uint64_t)composed(best, x)};
    const bool better = (terminal == MINIMUM && x < best) || (terminal == MAXIMUM && x > best);
    return better ? (outcome){1, (uint64_t)x} : so_far;
}

bool model_outcome(const recipe *r, const list *elements, outcome *out) {
    const terminal_kind t = r->terminal;
    if (elements->unfit) return false;
    if (t == ANY_MATCH || t == ALL_MATCH || t == NONE_MATCH) return match(r, elements, out);
    *out = (outcome){t == SUM, 0};
    if (t == REDUCE && r->with.a % 2) *out = (outcome){1, (uint64_t)r->with.a};
    for (size_t i = 0; i < elements->count; i++) {
        const item x = elements->items[i];
        switch (t) {
        case COUNT: out->count++; break;
        case FOR_EACH: *out = (outcome){out->count + 1, out->value + scattered(x.value)}; break;
        case SUM:
        case MINIMUM:
        case MAXIMUM:
        case REDUCE:
        case INEXACT_REDUCE:
        case FIND_FIRST:
        case FIND_ANY: *out = reduced(t, *out, x.value); break;
        case POSITIONS: digest(out, x.value + ((int64_t)x.position << 38)); break;
        default: digest(out, x.value);
        }
    }
    return !elements->endless || (t == FIND_FIRST && elements->count);
}

bool model_allows(const recipe *r, const list *elements, outcome want, outcome got) {
    if (got.count != want.count) return false;
    for (size_t i = 0; i < elements->count && r->terminal == FIND_ANY; i++)
        if (got.value == (uint64_t)elements->items[i].value) return true;
    return r->terminal == INEXACT_REDUCE || got.value == want.value;
}
