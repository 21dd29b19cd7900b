#include "tests/arrays/trial.h"

#include "base/memory.h"
#include "base/type.h"
#include "pipeline/chain.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CANARIES = 16, CANARY = 0xa5, GROUPS = 3 };

bool takes_pairs(rill_op op) {
    return op == RILL_OP_DOT || op == RILL_OP_WEIGHTED_MEAN;
}

void *allocate(size_t count, size_t size) {
    void *const memory = calloc(count ? count : 1, size);
    if (!memory) abort();
    return memory;
}

static const char *describe(const trial *t) {
    static char text[512];
    char *end = text + sprintf(text, "seed %" PRIu64 ", target %d, op %d, %s, shape", t->seed,
                               t->target, t->op, rill_kind_name(t->type.kind));
    for (size_t k = 0; k < t->rank; k++) end += sprintf(end, " %zu", t->shape[k]);
    (void)sprintf(end,
                  ", axes %#x, %zu cells, spread %d, flavours %d %d, source %d [%s], steps %d %d, "
                  "form %d, %d threads, grain %" PRIu64 ", cap %zu, isa %d, rounding %d",
                  t->axes, t->cells, t->spread, t->flavours[0], t->flavours[1], t->source, t->slice,
                  t->steps[0], t->steps[1], t->form, t->threads, t->grain, t->batch_cap, t->isa,
                  t->rounding);
    return text;
}

static rill_kind kind_of_terms(const trial *t) {
    if (!rill_is_integer(t->type.kind)) return RILL_F64;
    return t->type.kind >= RILL_U8 ? RILL_U64 : RILL_I64;
}

static oracle_term term_of(const trial *t, const char *element) {
    oracle_term term = {0};
    if (t->target == CELLS) {
        term.cell = *(const uint64_t *)element;
        element += sizeof term.cell;
    }
    if (t->type.kind == RILL_F32) {
        term.x = *(const float *)element;
    } else if (rill_is_integer(t->type.kind)) {
        const uint64_t sign = (uint64_t)(kind_of_terms(t) == RILL_I64) << (8 * t->type.size - 1);
        memcpy(&term.integer, element, t->type.size);
        term.integer = (term.integer ^ sign) - sign;
    } else {
        term.x = *(const double *)element;
        if (takes_pairs(t->op)) term.y = ((const double *)element)[1];
    }
    return term;
}

static rill_status note_terms(const void *ctx, void *state, const rill_batch *batch,
                              void *running) {
    trial *const t = *(trial *const *)ctx;
    (void)state, (void)running;
    if (!rill_reserve(&t->terms, &t->term_room, t->term_count + batch->count, sizeof *t->terms))
        return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < batch->count; i++) {
        t->terms[t->term_count] = term_of(t, (const char *)batch->data + i * t->type.size);
        t->terms[t->term_count++].position = rill_batch_position(batch, i);
    }
    return RILL_OK;
}

static void learn_terms(trial *t) {
    const rill_accumulator noting = {sizeof noting, .input = t->type, .output = RILL_TYPE(char),
                                     .batch = {note_terms}};
    const rill_collector_def def = {sizeof def, RILL_POSITIONS | RILL_UNORDERED | RILL_CONCURRENT,
                                    .accumulator = &noting};
    rill_stream s = make_source(t);
    const rill_status status =
        rill_collect(add_steps(&s, t), rill_collector_of(&def, &t), &(char){0}, 1);
    CHECK_THAT(!status, "%s: %s", describe(t), rill_last_error());
}

static uint64_t cell_along_axes(const trial *t, uint64_t position) {
    uint64_t cell = 0, stride = 1;
    for (size_t k = t->rank; k-- > 0; position /= t->shape[k]) {
        if (t->axes >> k & 1) continue;
        cell += position % t->shape[k] * stride;
        stride *= t->shape[k];
    }
    return cell;
}

static uint64_t segment_of(const trial *t, uint64_t position) {
    size_t low = 0, high = t->cells;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(t->offsets[middle] <= position ? &low : &high) = middle;
    }
    return low;
}

static uint64_t draw_share(uint64_t *seed, const trial *t, size_t k) {
    switch (t->spread) {
    case RAGGED: return random_below(seed, 50) ? random_below(seed, 10) : 200;
    case GAPS: return k < 2 || k + 2 >= t->cells ? 0 : random_below(seed, 3) / 2;
    case ONE_HOT: return k == t->seed % t->cells ? 100 * t->cells : random_below(seed, 3);
    default: return 1;
    }
}

/* The segments fit the positions tightly, so elements that were dropped may lie outside. */
static void draw_offsets(trial *t) {
    uint64_t seed = t->seed, low = t->term_count ? UINT64_MAX : 0, high = 0;
    for (const oracle_term *x = t->terms; x && x < t->terms + t->term_count; x++) {
        if (x->position < low) low = x->position;
        if (x->position >= high) high = x->position + 1;
    }
    if (random_below(&seed, 4) == 0) low /= 2, high += high / 3;
    t->offsets = allocate(t->cells + 1, sizeof *t->offsets);
    t->narrow_offsets = allocate(t->cells + 1, sizeof *t->narrow_offsets);
    for (size_t k = 0; k < t->cells; k++)
        t->offsets[k + 1] = t->offsets[k] + draw_share(&seed, t, k);
    const uint64_t shares = t->offsets[t->cells] ? t->offsets[t->cells] : ++t->offsets[t->cells];
    for (size_t k = 0; k <= t->cells; k++) {
        t->offsets[k] = low + (high - low) * t->offsets[k] / shares;
        t->narrow_offsets[k] = (uint32_t)t->offsets[k];
    }
}

void open_trial(trial *t) {
    t->count = 1;
    if (t->target == AXES) t->cells = 1;
    for (size_t k = 0; k < t->rank; k++) {
        t->count *= t->shape[k];
        if (t->target == AXES && !(t->axes >> k & 1)) t->cells *= t->shape[k];
    }
    make_elements(t);
    prepare_source(t);
    learn_terms(t);
    if (t->target == SEGMENTS) draw_offsets(t);
    for (size_t i = 0; i < t->term_count && t->target != CELLS; i++)
        t->terms[i].cell =
            (t->target == AXES ? cell_along_axes : segment_of)(t, t->terms[i].position);
    t->want = allocate(t->cells, sizeof *t->want);
    oracle_reduce(t->op, kind_of_terms(t), t->terms, t->term_count, t->want, t->cells);
}

void close_trial(trial *t) {
    free(t->data);
    free(t->offsets);
    free(t->narrow_offsets);
    free(t->terms);
    free(t->want);
}

static rill_status reduce(rill_stream *s, const trial *t, double *out) {
    const void *const narrow = t->narrow_offsets, *const wide = t->offsets;
    if (t->target == AXES)
        return rill_reduce_axes(s, t->op, t->shape, t->rank, t->axes, out, t->cells);
    if (t->target == CELLS) return rill_reduce_cells(s, t->op, out, t->cells);
    switch (t->seed / 2 % 4) {
    case 0: return rill_reduce_segments_i32(s, t->op, narrow, out, t->cells);
    case 1: return rill_reduce_segments_u32(s, t->op, narrow, out, t->cells);
    case 2: return rill_reduce_segments_i64(s, t->op, wide, out, t->cells);
    default: return rill_reduce_segments_u64(s, t->op, wide, out, t->cells);
    }
}

static rill_collector *reducing(const trial *t) {
    const void *const narrow = t->narrow_offsets, *const wide = t->offsets;
    if (t->target == AXES) return rill_reducing_axes(t->op, t->shape, t->rank, t->axes);
    if (t->target == CELLS) return rill_reducing_cells(t->op, t->cells);
    switch (t->seed / 2 % 4) {
    case 0: return rill_reducing_segments_i32(t->op, narrow, t->cells);
    case 1: return rill_reducing_segments_u32(t->op, narrow, t->cells);
    case 2: return rill_reducing_segments_i64(t->op, wide, t->cells);
    default: return rill_reducing_segments_u64(t->op, wide, t->cells);
    }
}

static rill_stream *set_up(rill_stream *s, const trial *t) {
    if (t->grain) rill_grain(s, t->grain);
    return on_threads(add_steps(s, t), t->threads);
}

static void compare(const trial *t, const double *got, const double *want) {
    size_t c = 0;
    while (c < t->cells &&
           memcmp((const char *)(got + c), (const char *)(want + c), sizeof *got) == 0)
        c++;
    if (c < t->cells)
        CHECK_THAT(false, "%s: cell %zu is %a, not %a", describe(t), c, got[c], want[c]);
    else
        CU_PASS("");
}

/* The cells twice, with a count between them. */
static rill_status teed(rill_stream *s, const trial *t, double *out) {
    rill_collector *const parts[] = {reducing(t), rill_counting(), reducing(t)};
    double *const all = allocate(2 * t->cells + 1, sizeof *all);
    const rill_status status =
        rill_collect(s, rill_teeing(parts, 3), all, (2 * t->cells + 1) * sizeof *all);
    if (!status) {
        CHECK(memcmp(all + t->cells, &t->term_count, sizeof t->term_count) == 0);
        compare(t, all + t->cells + 1, t->want);
        memcpy(out, all, t->cells * sizeof *all);
    }
    free(all);
    return status;
}

static uint8_t group_of(const oracle_term *term) {
    return (uint8_t)(byte_hash(&term->x, sizeof term->x) % GROUPS);
}

static rill_status group_keys(const void *ctx, const void *in, size_t n, void *out) {
    const trial *const t = ctx;
    for (size_t i = 0; i < n; i++) {
        const oracle_term term = term_of(t, (const char *)in + i * t->type.size);
        ((uint8_t *)out)[i] = group_of(&term);
    }
    return RILL_OK;
}

static void check_group(const trial *t, uint8_t key, const double *got) {
    oracle_term *const terms = allocate(t->term_count, sizeof *terms);
    double *const want = allocate(t->cells, sizeof *want);
    size_t count = 0;
    for (size_t i = 0; i < t->term_count; i++)
        if (group_of(&t->terms[i]) == key) terms[count++] = t->terms[i];
    oracle_reduce(t->op, kind_of_terms(t), terms, count, want, t->cells);
    if (CHECK(!got == !count) && got) compare(t, got, want);
    free(terms);
    free(want);
}

static rill_status grouped(rill_stream *s, const trial *t) {
    const rill_key key = {sizeof key, .input = t->type, .output = RILL_TYPE(uint8_t),
                          .batch = {group_keys}};
    rill_groups groups;
    rill_collector *const c =
        (t->seed % 3 ? rill_grouping_by : rill_grouping_by_concurrent)(&key, t, reducing(t));
    const rill_status status = rill_collect(s, c, &groups, sizeof groups);
    if (status) return status;
    (void)fesetround(FE_TONEAREST);
    for (size_t k = 0; k < GROUPS; k++)
        check_group(t, (uint8_t)k, rill_groups_find(&groups, &(uint8_t){(uint8_t)k}));
    rill_groups_free(&groups);
    return RILL_OK;
}

static rill_status collect_shard(const trial *t, uint64_t k, rill_partial **out) {
    rill_stream s = make_source(t);
    return rill_collect_partial(set_up(rill_shard(&s, k, 3), t), reducing(t), out);
}

static rill_status absorb_shard(const trial *t, uint64_t k, rill_partial *whole) {
    rill_partial *part = NULL;
    rill_array bytes = {0};
    rill_status status = collect_shard(t, k, &part);
    if (!status) status = rill_partial_encode(part, &bytes);
    if (!status) status = rill_partial_absorb(whole, bytes.data, bytes.count);
    rill_array_free(&bytes);
    rill_partial_free(part);
    return status;
}

static rill_status in_parts(const trial *t, double *out) {
    rill_partial *whole = NULL;
    rill_status status = collect_shard(t, 0, &whole);
    for (uint64_t k = 1; k < 3 && !status; k++) status = absorb_shard(t, k, whole);
    if (status) return rill_partial_free(whole), status;
    return rill_partial_finish(whole, out, t->cells * sizeof *out);
}

static rill_status as_team(const trial *t, double *out) {
    int worst = RILL_OK;
#pragma omp parallel num_threads(t->threads ? t->threads : 1) reduction(max : worst)
    {
        rill_stream s = make_source(t);
        rill_team(set_up(&s, t));
        worst = (int)(t->form == TEAM ? reduce(&s, t, out)
                                      : rill_collect(&s, reducing(t), out, t->cells * sizeof *out));
    }
    return (rill_status)worst;
}

/* Steps that count elements would act differently on shards, and no type holds 0 cells. */
static form form_of(const trial *t) {
    if (t->cells == 0) return t->form >= TEAM ? TEAM : TERMINAL;
    const bool counts =
        t->source == ITERATE || t->steps[0] >= STATELESS_STEPS || t->steps[1] >= STATELESS_STEPS;
    return t->form == PARTS && counts ? COLLECTOR : t->form;
}

static rill_status run_form(const trial *t, double *out) {
    if (t->form == PARTS) return in_parts(t, out);
    if (t->form >= TEAM) return as_team(t, out);
    rill_stream s = make_source(t);
    set_up(&s, t);
    switch (t->form) {
    case COLLECTOR: return rill_collect(&s, reducing(t), out, t->cells * sizeof *out);
    case TEED: return teed(&s, t, out);
    case GROUPED: return grouped(&s, t);
    default: return reduce(&s, t, out);
    }
}

static rill_status run_with_settings(const trial *t, double *out) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if (t->isa) (void)use_isa(t->isa - 1);
    rill_batch_cap = t->batch_cap;
    (void)fesetround(modes[t->rounding]);
    const rill_status status = run_form(t, out);
    if (t->form != GROUPED) CHECK_INT(fegetround(), modes[t->rounding]);
    (void)fesetround(FE_TONEAREST);
    rill_batch_cap = 0;
    rill_isa_force(rill_best_isa());
    return status;
}

rill_status run_trial(const trial *chosen) {
    trial t = *chosen;
    t.form = form_of(chosen);
    const size_t guard = CANARIES * sizeof(double), bytes = t.cells * sizeof(double);
    uint8_t *const room = memset(allocate(bytes + 2 * guard, 1), CANARY, bytes + 2 * guard);
    double *const out = (double *)(room + guard);
    const rill_status status = run_with_settings(&t, out);
    if (!status && t.form != GROUPED) compare(&t, out, t.want);
    bool intact = true;
    for (size_t i = 0; i < guard; i++)
        intact &= room[i] == CANARY && room[guard + bytes + i] == CANARY;
    CHECK_THAT(intact, "%s: it wrote outside its output", describe(&t));
    free(room);
    return status;
}

void check_trial(trial t) {
    open_trial(&t);
    const rill_status status = run_trial(&t);
    CHECK_THAT(!status, "%s: %s (%s)", describe(&t), rill_status_name(status), rill_last_error());
    close_trial(&t);
}
