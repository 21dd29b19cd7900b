/* Top-k and bottom-k. Candidates pile up unsorted, and are pruned to the best k when there are
 * about twice as many, which costs constant time for each. The worst that is left sets the bar. */
#include "base/memory.h"
#include "collectors/keyed.h"
#include "kernels/kernels.h"
#include "kernels/key.h"
#include "kernels/sort/sort.h"
#include "ops/sort/ordering.h"
#include "saved/codec.h"

#include <rill/order.h>

/* How many candidates past 2k may wait, so that a small k does not prune at every turn. */
enum { SLACK = 256, SLACK_OF_MANY = 4 };

typedef struct ranking {
    rill_keyed keyed;
    size_t k;
    size_t most;   /* candidates in a state */
    size_t stride; /* of a candidate: its merit, and then its element */
} ranking;

/* The lower, the better. */
typedef struct merit {
    int64_t word;
    uint64_t position;
} merit;

typedef struct pile {
    char *candidates;
    size_t count;
    size_t capacity;
    bool barred;
    merit bar; /* k candidates are at least as good */
} pile;

static bool better(merit a, merit b) {
    return a.word != b.word ? a.word < b.word : a.position < b.position;
}

static merit *candidate(const ranking *r, const pile *p, size_t i) {
    return (merit *)(p->candidates + i * r->stride);
}

static rill_status bind(rill_collector *c) {
    ranking *const r = (ranking *)c;
    c->state = RILL_TYPE(pile);
    c->result = RILL_TYPE(rill_ranking);
    r->most = rill_add_saturating(rill_mul_saturating(r->k, 2), c->many ? SLACK_OF_MANY : SLACK);
    r->stride = sizeof(merit) + rill_round_up(c->input.size, _Alignof(merit));
    return rill_keyed_bind(&r->keyed);
}

static int64_t select_one(int64_t *words, size_t n, size_t place) {
    rill_select_words(words, n, &(int64_t){(int64_t)place}, 1);
    return words[place];
}

/* Sets the bar to the merit in place k. Returns how many of the best k have just that merit. */
static size_t raise_bar(const ranking *r, pile *p, int64_t *scratch) {
    for (size_t i = 0; i < p->count; i++) scratch[i] = candidate(r, p, i)->word;
    const int64_t word = select_one(scratch, p->count, r->k - 1);
    size_t wanted = r->k;
    size_t tied = 0;
    for (size_t i = 0; i < p->count; i++) {
        const merit m = *candidate(r, p, i);
        wanted -= m.word < word;
        scratch[tied] = (int64_t)m.position ^ INT64_MIN;
        tied += m.word == word;
    }
    const int64_t last = select_one(scratch, tied, wanted - 1);
    for (size_t i = 0; i < tied; i++) wanted -= scratch[i] < last;
    p->bar = (merit){word, (uint64_t)(last ^ INT64_MIN)};
    p->barred = true;
    return wanted;
}

static rill_status prune(const ranking *r, pile *p) {
    if (p->count <= r->k) return RILL_OK;
    int64_t *const scratch = rill_malloc(p->count, sizeof *scratch);
    if (!scratch) return RILL_ERR_NO_MEMORY;
    size_t at_bar = raise_bar(r, p, scratch);
    free(scratch);
    size_t kept = 0;
    for (size_t i = 0; i < p->count; i++) {
        const merit *const m = candidate(r, p, i);
        if (!better(*m, p->bar)) {
            if (better(p->bar, *m) || !at_bar) continue;
            at_bar--;
        }
        if (kept != i) rill_copy_element((char *)candidate(r, p, kept), (const char *)m, r->stride);
        kept++;
    }
    p->count = kept;
    return RILL_OK;
}

static inline rill_status offer(const ranking *r, pile *p, merit m, const void *element) {
    if (p->barred && !better(m, p->bar)) return RILL_OK;
    if (p->count == p->capacity &&
        !rill_reserve(&p->candidates, &p->capacity, p->count + 1, r->stride))
        return RILL_ERR_NO_MEMORY;
    merit *const to = candidate(r, p, p->count++);
    *to = m;
    rill_copy_element((char *)(to + 1), element, r->keyed.base.input.size);
    return p->count < r->most ? RILL_OK : prune(r, p);
}

static bool may_enter(const ranking *r, const pile *p, const rill_batch *numbers,
                      rill_ahead *ahead) {
    if (!p->barred) return true;
    const rill_kind kind = r->keyed.kind;
    rill_bounds keys = rill_kernels()->key_bounds(numbers->data, kind, numbers->count, ahead);
    if (rill_key_is_nan(keys.least, kind) || rill_key_is_nan(keys.greatest, kind))
        keys.greatest = RILL_NAN_WORD;
    const int64_t best = r->keyed.greatest ? ~keys.greatest : keys.least;
    return better((merit){best, numbers->position}, p->bar);
}

/* No word above this can be among the best k. When the input keeps improving, the bar is of no
 * use, but then the batch's own last k words are a good one. */
static int64_t worst_useful(const ranking *r, const pile *p, const int64_t *words, size_t n) {
    const int64_t bar = p->barred ? p->bar.word : INT64_MAX;
    if (r->k >= n) return bar;
    rill_ahead none = {0};
    const int64_t own =
        rill_kernels()->key_bounds(words + n - r->k, RILL_I64, r->k, &none).greatest;
    return own < bar ? own : bar;
}

static rill_status offer_batch(const ranking *r, pile *p, const rill_batch *batch,
                               const void *numbers) {
    int64_t words[RILL_BATCH_MAX];
    uint16_t listed[RILL_BATCH_MAX];
    const size_t n = batch->count;
    const size_t size = r->keyed.base.input.size;
    rill_active_sort_kernels()->to_words(numbers, r->keyed.kind, r->keyed.greatest ? -1 : 0, n,
                                         words);
    const size_t count =
        rill_kernels()->list_at_most(words, n, worst_useful(r, p, words, n), listed);
    rill_status status = RILL_OK;
    for (size_t j = 0; j < count && !status; j++) {
        const size_t i = listed[j];
        status = offer(r, p, (merit){words[i], rill_batch_position(batch, i)},
                       (const char *)batch->data + i * size);
    }
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const ranking *const r = (const ranking *)c;
    if (!r->k) return RILL_OK;
    rill_key_room room;
    rill_batch numbers;
    const rill_status status = rill_keyed_numbers(&r->keyed, batch, &room, &numbers);
    if (status || !may_enter(r, state, &numbers, &worker->ahead)) return status;
    return offer_batch(r, state, batch, numbers.data);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const ranking *const r = (const ranking *)c;
    const pile *const other = right;
    rill_status status = RILL_OK;
    for (size_t i = 0; i < other->count && !status; i++) {
        const merit *const m = candidate(r, other, i);
        status = offer(r, left, *m, m + 1);
    }
    return status;
}

static rill_status write_sorted(const ranking *r, const pile *p, rill_ranking *out) {
    const size_t n = p->count;
    const size_t size = out->type.size;
    int64_t *const words = rill_malloc(n, 3 * sizeof *words);
    out->values = words ? rill_malloc_aligned(n, size, out->type.align) : NULL;
    out->positions = out->values ? rill_malloc(n, sizeof *out->positions) : NULL;
    if (!out->positions) {
        free(words);
        rill_ranking_free(out);
        return RILL_ERR_NO_MEMORY;
    }
    int64_t *const order = words + 2 * n;
    for (size_t i = 0; i < n; i++) {
        words[2 * i] = candidate(r, p, i)->word;
        words[2 * i + 1] = (int64_t)candidate(r, p, i)->position ^ INT64_MIN;
    }
    rill_sort_indirect(words, 2, n, order);
    for (size_t i = 0; i < n; i++) {
        const merit *const m = candidate(r, p, (size_t)order[i]);
        out->positions[i] = m->position;
        memcpy((char *)out->values + i * size, m + 1, size);
    }
    out->count = n;
    free(words);
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const ranking *const r = (const ranking *)c;
    pile *const p = state;
    rill_ranking out = {.type = c->input};
    rill_status status = prune(r, p);
    if (!status && p->count) status = write_sorted(r, p, &out);
    if (!status) *(rill_ranking *)result = out;
    return status;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const ranking *const r = (const ranking *)c;
    pile *const p = state;
    out->status = prune(r, p);
    rill_put_u64(out, rill_keyed_mark(&r->keyed));
    rill_put_u64(out, r->k);
    rill_put_u64(out, p->count);
    for (size_t i = 0; i < p->count; i++) {
        const merit *const m = candidate(r, p, i);
        rill_put_u64(out, (uint64_t)m->word);
        rill_put_u64(out, m->position);
        rill_put_elements(out, m + 1, 1, c->input);
    }
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const ranking *const r = (const ranking *)c;
    const bool same = rill_get_u64(in) == rill_keyed_mark(&r->keyed) && rill_get_u64(in) == r->k;
    const uint64_t count = same ? rill_get_count(in, sizeof(merit) + c->input.size) : 0;
    if (!rill_decoder_require(in, same && count <= r->k, "was made by another ranking") || !count)
        return;
    void *const element = rill_malloc(1, c->input.size);
    if (!element) in->status = RILL_ERR_NO_MEMORY;
    for (uint64_t i = 0; element && i < count && !in->status; i++) {
        merit m = {.word = (int64_t)rill_get_u64(in)};
        m.position = rill_get_u64(in);
        rill_get_elements(in, element, 1, c->input);
        in->status = offer(r, state, m, element);
    }
    free(element);
}

static void destroy(const rill_collector *c, void *state) {
    (void)c;
    free(((pile *)state)->candidates);
}

void rill_ranking_free(rill_ranking *ranking) {
    if (!ranking) return;
    free(ranking->values);
    free(ranking->positions);
    *ranking = (rill_ranking){.type = ranking->type};
}

static void release(const rill_collector *c, void *result) {
    (void)c;
    rill_ranking_free(result);
}

static rill_collector *make(size_t k, const rill_key *key, const void *ctx, bool greatest) {
    static const rill_collector_ops ops = {.name = "ranking",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = finish,
                                           .destroy = destroy,
                                           .release = release};
    rill_collector *const c = rill_keyed_new(sizeof(ranking), &ops, key, ctx, greatest);
    if (c->ops == &ops) ((ranking *)c)->k = k;
    return c;
}

rill_collector *rill_ranking_top(size_t k, const rill_key *key, const void *ctx) {
    return rill_collector_named(make(k, key, ctx, true), "ranking_top");
}

rill_collector *rill_ranking_bottom(size_t k, const rill_key *key, const void *ctx) {
    return rill_collector_named(make(k, key, ctx, false), "ranking_bottom");
}
