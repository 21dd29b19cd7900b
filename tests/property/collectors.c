/* Random trees of collectors, behind random pipelines, must give what a list model gives. Each side
 * writes its result as a digest of integers. */
#include "pipeline/chain.h"
#include "tests/property/functions.h"
#include "tests/property/kernels.h"
#include "tests/property/model.h"
#include "tests/property/runner.h"
#include "tests/support/scenario.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum kind {
    COUNTING,
    SUMMING,
    AVERAGING,
    SUMMARIZING,
    REDUCING,
    LISTING,
    SET,
    TO_MAP,
    MIN_BY,
    LOCATING,
    RANKING,
    MEDIAN,
    BINNING,
    MAPPING,
    FILTERING,
    FLAT_MAPPING,
    TEEING,
    GROUPING,
    PARTITIONING,
    KINDS
} kind;

typedef struct tree {
    kind kind;
    arguments with;
    const struct tree *child[2];
} tree;

enum { DEPTH = 3, BINS = 4 };

static const tree *grow(tree **next, uint64_t *seed, int depth) {
    tree *const t = (*next)++;
    const bool inner = depth < DEPTH && random_below(seed, 3);
    t->kind =
        (kind)(inner ? MAPPING + random_below(seed, KINDS - MAPPING) : random_below(seed, MAPPING));
    t->with =
        (arguments){1 + (int64_t)random_below(seed, 9), 2 + (int64_t)random_below(seed, 6), 0};
    for (int i = 0; i < (t->kind == TEEING ? 2 : inner); i++)
        t->child[i] = grow(next, seed, depth + 1);
    return t;
}

RILL_MAPPER(narrow, int64_t, int64_t, x) {
    return modulo(x, 211) - 100;
}
RILL_MAPPER_WITH(changed, int64_t, int64_t, x, arguments, w) {
    return mapped(*w, x);
}
RILL_PREDICATE_WITH(passing, int64_t, x, arguments, w) {
    return passes(*w, x);
}
RILL_KEY_WITH(keyed, int64_t, int64_t, x, arguments, w) {
    return key_of(*w, x);
}
RILL_REDUCER(composing, int64_t, f, g) {
    return composed(f, g);
}
RILL_COMPARATOR_WITH(by_its_key, int64_t, x, y, arguments, w) {
    return (int)(key_of(*w, x) - key_of(*w, y));
}
RILL_MULTI_MAPPER_WITH(repeated, int64_t, int64_t, x, arguments, w) {
    for (int64_t i = 0; i < copies(*w, x); i++) RILL_EMIT(x + i);
}

static rill_collector *build(const tree *t) {
    const arguments *const w = &t->with;
    switch (t->kind) {
    case COUNTING: return rill_counting();
    case SUMMING: return rill_summing();
    case AVERAGING: return rill_averaging();
    case SUMMARIZING: return rill_summarizing();
    case REDUCING: return rill_reducing(composing, NULL, &w->a);
    case LISTING: return rill_to_list();
    case SET: return rill_to_set();
    case TO_MAP: return rill_to_map(keyed, NULL, composing, w);
    case MIN_BY: return rill_min_by(by_its_key, w);
    case LOCATING: return rill_locating_max(NULL, NULL);
    case RANKING: return rill_ranking_top((size_t)w->b, NULL, NULL);
    case MEDIAN: return rill_selecting_median();
    case BINNING: return rill_binning(rill_uniform_bins(BINS, -8, 8));
    case MAPPING: return rill_mapping(changed, w, build(t->child[0]));
    case FILTERING: return rill_filtering(passing, w, build(t->child[0]));
    case FLAT_MAPPING: return rill_flat_mapping(repeated, w, build(t->child[0]));
    case TEEING:
        return rill_teeing((rill_collector *[]){build(t->child[0]), build(t->child[1])}, 2);
    case GROUPING: return rill_grouping_by(keyed, w, build(t->child[0]));
    default: return rill_partitioning_by(passing, w, build(t->child[0]));
    }
}

typedef RILL_LOCATED(int64_t) located;

/* Every result is a whole number of words, so a tee has no padding. */
static size_t size_of(const tree *t) {
    switch (t->kind) {
    case SUMMARIZING: return sizeof(rill_summary);
    case LISTING: return sizeof(rill_array);
    case SET:
    case TO_MAP:
    case GROUPING:
    case PARTITIONING: return sizeof(rill_groups);
    case LOCATING: return sizeof(located);
    case RANKING: return sizeof(rill_ranking);
    case BINNING: return sizeof(rill_histogram);
    case MAPPING:
    case FILTERING:
    case FLAT_MAPPING: return size_of(t->child[0]);
    case TEEING: return size_of(t->child[0]) + size_of(t->child[1]);
    default: return 8;
    }
}

static void digest_double(outcome *o, double x) {
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    digest(o, bits);
}

static void digest_words(outcome *o, const void *words, size_t n) {
    for (size_t i = 0; i < n; i++) digest(o, ((const int64_t *)words)[i]);
}

/* Digests a result, and frees it if it is not inside a grouping. */
static void read_result(const tree *t, void *result, bool owned, outcome *o) {
    const rill_summary *const summary = result;
    rill_array *const array = result;
    rill_groups *const groups = result;
    rill_ranking *const ranking = result;
    rill_histogram *const histogram = result;
    switch (t->kind) {
    case SUMMARIZING:
        digest_double(o, summary->sum);
        digest(o, (int64_t)summary->argmax);
        break;
    case LISTING:
        digest_words(o, array->data, array->count);
        if (owned) rill_array_free(array);
        break;
    case SET:
    case TO_MAP:
    case GROUPING:
    case PARTITIONING:
        for (size_t i = 0; i < groups->count; i++) {
            const void *const key = (const char *)groups->keys + i * groups->key_type.size;
            void *const value = t->kind == SET ? NULL : rill_groups_find(groups, key);
            digest(o, t->kind == PARTITIONING ? *(const bool *)key : *(const int64_t *)key);
            if (t->kind == TO_MAP) digest_words(o, value, 1);
            if (t->kind >= GROUPING) read_result(t->child[0], value, false, o);
        }
        if (owned) rill_groups_free(groups);
        break;
    case RANKING:
        digest_words(o, ranking->values, ranking->count);
        digest_words(o, ranking->positions, ranking->count);
        if (owned) rill_ranking_free(ranking);
        break;
    case BINNING:
        digest_words(o, histogram->counts, BINS);
        digest(o, (int64_t)histogram->below);
        if (owned) rill_histogram_free(histogram);
        break;
    case MAPPING:
    case FILTERING:
    case FLAT_MAPPING: read_result(t->child[0], result, owned, o); break;
    case TEEING:
        read_result(t->child[0], result, owned, o);
        read_result(t->child[1], (char *)result + size_of(t->child[0]), owned, o);
        break;
    default: digest_words(o, result, size_of(t) / 8);
    }
}

static int best_first(const void *left, const void *right) {
    const item *const a = left;
    const item *const b = right;
    if (a->value != b->value) return a->value > b->value ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static bool model(const tree *t, const item *x, size_t n, outcome *o);

/* `sorted` is x with the best first. False if a result needs an element and has none. */
static bool model_leaf(const tree *t, const item *x, const item *sorted, size_t n, outcome *o) {
    int64_t sum = 0;
    int64_t reduced = t->with.a;
    int64_t bins[BINS + 1] = {0};
    size_t least = 0;
    for (size_t i = 0; i < n; i++) {
        const int64_t v = x[i].value;
        sum += v;
        reduced = composed(reduced, v);
        if (v <= 8) bins[v < -8 ? BINS : v == 8 ? BINS - 1 : (v + 8) / 4]++;
        if (key_of(t->with, v) < key_of(t->with, x[least].value)) least = i;
        if (t->kind == LISTING) digest(o, v);
    }
    if (!n &&
        (t->kind == AVERAGING || t->kind == MIN_BY || t->kind == LOCATING || t->kind == MEDIAN))
        return false;
    const size_t kept = n < (size_t)t->with.b ? n : (size_t)t->with.b;
    const size_t middle[] = {(n - 1) / 2, n / 2};
    switch (t->kind) {
    case COUNTING: digest(o, (int64_t)n); break;
    case SUMMING: digest_double(o, (double)sum); break;
    case AVERAGING: digest_double(o, (double)sum / (double)n); break;
    case SUMMARIZING:
        digest_double(o, (double)sum);
        digest(o, n ? (int64_t)sorted->position : -1);
        break;
    case REDUCING: digest(o, reduced); break;
    case MIN_BY: digest(o, x[least].value); break;
    case LOCATING:
        digest(o, (int64_t)sorted->position);
        digest(o, sorted->value);
        break;
    case RANKING:
        for (size_t i = 0; i < kept; i++) digest(o, sorted[i].value);
        for (size_t i = 0; i < kept; i++) digest(o, (int64_t)sorted[i].position);
        break;
    case MEDIAN:
        digest_double(o, (double)(sorted[middle[0]].value + sorted[middle[1]].value) / 2);
        break;
    case BINNING: digest_words(o, bins, BINS + 1); break;
    default: break;
    }
    return true;
}

static int64_t group_of(const tree *t, int64_t x) {
    return t->kind == SET ? x : t->kind == PARTITIONING ? passes(t->with, x) : key_of(t->with, x);
}

static bool model_group(const tree *t, int64_t key, const item *x, size_t n, item *members,
                        outcome *o) {
    size_t count = 0;
    int64_t merged = 0;
    for (size_t i = 0; i < n; i++) {
        if (group_of(t, x[i].value) != key) continue;
        merged = count ? composed(merged, x[i].value) : x[i].value;
        members[count++] = x[i];
    }
    digest(o, key);
    if (t->kind == TO_MAP) digest(o, merged);
    return t->kind < GROUPING || model(t->child[0], members, count, o);
}

static bool model(const tree *t, const item *x, size_t n, outcome *o) {
    item *const y = malloc((3 * n + 1) * sizeof *y);
    size_t m = 0;
    bool whole = true;
    bool seen[512] = {0};
    switch (t->kind) {
    case MAPPING:
    case FILTERING:
    case FLAT_MAPPING:
        for (size_t i = 0; i < n; i++) {
            const int64_t v = x[i].value;
            const int64_t outputs = t->kind == MAPPING     ? 1
                                    : t->kind == FILTERING ? passes(t->with, v)
                                                           : copies(t->with, v);
            for (int64_t k = 0; k < outputs; k++)
                y[m++] = (item){t->kind == MAPPING ? mapped(t->with, v) : v + k, x[i].position};
        }
        whole = model(t->child[0], y, m, o);
        break;
    case TEEING: whole = model(t->child[0], x, n, o) && model(t->child[1], x, n, o); break;
    case PARTITIONING:
        whole = model_group(t, 0, x, n, y, o) && model_group(t, 1, x, n, y, o);
        break;
    case SET:
    case TO_MAP:
    case GROUPING:
        for (size_t i = 0; i < n && whole; i++) {
            const int64_t key = group_of(t, x[i].value);
            if (!seen[key + 256]) whole = model_group(t, key, x, n, y, o);
            seen[key + 256] = true;
        }
        break;
    default:
        for (size_t i = 0; i < n; i++) y[i] = x[i];
        qsort(y, n, sizeof *y, best_first);
        whole = model_leaf(t, x, y, n, o);
    }
    free(y);
    return whole;
}

/* The case in hand. It is static for fail_each_allocation, whose scenario takes no context. */
static struct {
    uint64_t seed;
    recipe recipe;
    tree trees[2 << DEPTH];
    bool whole;
    outcome want;
} now;

static bool take_up(uint64_t seed, int64_t size) {
    now.seed = seed;
    recipe_generate(&now.recipe, seed, 0, size);
    const list elements = model_elements(&now.recipe);
    const bool fit = !elements.unfit && !elements.endless;
    (void)grow(&(tree *){now.trees}, &seed, 0);
    for (size_t i = 0; i < elements.count; i++)
        elements.items[i].value = modulo(elements.items[i].value, 211) - 100;
    now.want = (outcome){0};
    now.whole = fit && model(now.trees, elements.items, elements.count, &now.want);
    free(elements.items);
    return fit;
}

static rill_status run_case(int threads) {
    const flow *const f = now.recipe.flows;
    void *const result = malloc(size_of(now.trees));
    outcome got = {0};
    rill_stream s = stream_of_flow(f, OUTERMOST);
    rill_map(rill_map(on_threads(&s, threads), kernels_for(f->last_type)->to_integer, &f->with),
             narrow, NULL);
    if ((now.seed + (uint64_t)threads) % 4) rill_grain(&s, 1 + now.seed % 23);
    const rill_status status = rill_collect(&s, build(now.trees), result, size_of(now.trees));
    if (!status) read_result(now.trees, result, true, &got);
    free(result);
    if (status == RILL_ERR_NO_MEMORY) return status;
    CHECK_THAT(now.whole ? !status && got.count == now.want.count && got.value == now.want.value
                         : status == RILL_ERR_EMPTY,
               "seed %" PRIu64 ", %d threads, kind %d: %s", now.seed, threads, now.trees->kind,
               status ? rill_last_error() : "the model differs");
    return RILL_OK;
}

TEST(collectors_agree_with_the_model) {
    int whole[KINDS] = {0};
    for (uint64_t seed = 0; seed < 900; seed++) {
        if (!take_up(seed, seed % 40 ? 200 : 4000)) continue;
        whole[now.trees->kind] += now.whole;
        FOR_THREADS(t) {
            rill_batch_cap = t == 3 ? 3 : 0;
            CHECK_OK(run_case(t));
        }
    }
    for (int k = 0; k < KINDS; k++) CHECK_THAT(whole[k] > 0, "no tree starts with kind %d", k);
}

TEST(any_allocation_of_a_collector_may_fail) {
    for (uint64_t seed = 5000; seed < 5060; seed++)
        if (take_up(seed, 8)) fail_each_allocation(run_case);
}
