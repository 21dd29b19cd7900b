/* Draws recipes whose result is defined: an endless stream meets a short circuit, and an unordered
 * one is sorted before anything that would see its order. */
#include "tests/property/recipe.h"
#include "tests/support/harness.h"

enum { DEEPEST = 3, INNER_SIZE = 6 };

typedef struct generator {
    recipe *recipe;
    uint64_t seed;
    unsigned required;
    size_t unpromised; /* flows that nothing has a claim on */
} generator;

/* A flow in the making. */
typedef struct draft {
    flow *flow;
    int depth;
    int64_t size;
    bool endless;
    bool pushes; /* a stage so far emits from inside a loop, which cannot be paused */
} draft;

static int64_t below(generator *g, int64_t n) {
    return (int64_t)random_below(&g->seed, (uint64_t)n);
}

/* From 0 to `most`, with the small as likely as the large. */
static int64_t up_to(generator *g, int64_t most) {
    return below(g, (below(g, 2) ? most : most >> below(g, 8)) + 1);
}

static arguments draw_arguments(generator *g, int64_t size) {
    arguments w;
    w.a = 1 + below(g, 40);
    w.b = 1 + up_to(g, 500);
    w.n = up_to(g, size);
    return w;
}

static int draw(generator *g, const operation *table, int count, unsigned traits,
                element_kind type) {
    traits |= g->required;
    for (;;) {
        const int i = (int)below(g, count);
        const bool fits = type != RECORDS || !(table[i].traits & NUMERIC);
        if (fits && (table[i].traits & traits) == traits) return i;
    }
}

static step *append(generator *g, draft *d, stage_kind kind) {
    flow *const f = d->flow;
    step *const s = &f->steps[f->step_count++];
    *s = (step){kind, draw_arguments(g, d->size), f->last_type, f->last_type, NULL};
    if (kind == SKIP) s->with.n /= 4;
    if (kind == FILTER && below(g, 2)) s->with.b = 2 + below(g, 3);
    if (kind == RETYPE) f->last_type = s->output = (element_kind)below(g, ELEMENT_KINDS);
    if (kind == LIMIT) d->endless = false;
    d->pushes |= kind == MAP_MULTI || kind >= WINDOW_FIXED;
    return s;
}

static draft draw_flow(generator *g, int depth, int64_t size);

/* A flow inside another, which it may make endless. Not so under a push: rill may hold all that a
 * push leads to, up to 1 GiB, before a limit sees it. */
static const flow *draw_nested(generator *g, draft *outer, int64_t size, element_kind type) {
    draft d = draw_flow(g, outer->depth + 1, size);
    if (d.endless && (below(g, 2) || outer->pushes)) append(g, &d, LIMIT);
    if (d.flow->last_type != type) d.flow->last_type = append(g, &d, RETYPE)->output = type;
    outer->endless |= d.endless;
    return d.flow;
}

static bool claim_flows(generator *g, const draft *d, size_t count) {
    if (d->depth == DEEPEST || g->unpromised < count) return false;
    g->unpromised -= count;
    return true;
}

static void restore_order(generator *g, draft *d) {
    for (int64_t n = below(g, 3); n--;)
        append(g, d, (stage_kind)draw(g, stages, STAGE_KINDS, BLIND, d->flow->last_type));
    append(g, d, SORTED);
}

static void draw_stage(generator *g, draft *d) {
    const element_kind type = d->flow->last_type;
    stage_kind kind = (stage_kind)draw(g, stages, STAGE_KINDS, d->endless ? LAZY : 0, type);
    if (below(g, 4) == 0) kind = below(g, 3) ? FILTER : FLAT_MAP;
    if (d->endless && below(g, 3) == 0) kind = LIMIT;
    if (kind == FLAT_MAP && !claim_flows(g, d, 1)) kind = MAP;
    step *const s = append(g, d, kind);
    if (kind == FLAT_MAP) s->inner = draw_nested(g, d, INNER_SIZE, type);
    if (kind == UNORDERED) restore_order(g, d);
}

static void draw_source(generator *g, draft *d) {
    flow *const f = d->flow;
    f->source = (source_kind)draw(g, sources, SOURCE_KINDS, 0, INTEGERS);
    if (below(g, 6) == 0) f->source = CONCAT;
    if (f->source == CONCAT && !claim_flows(g, d, 2)) f->source = ARRAY;
    f->with = draw_arguments(g, d->size);
    f->first_type = (element_kind)below(g, ELEMENT_KINDS);
    if (f->source == RANGE || f->source == RANGE_CLOSED) f->first_type = INTEGERS;
    f->last_type = f->first_type;
    d->endless = sources[f->source].traits & ENDLESS;
    for (size_t i = 0; i < 2 && f->source == CONCAT; i++)
        f->parts[i] = draw_nested(g, d, d->size, f->first_type);
    /* Java's parallel streams need the limit at once. */
    if (d->endless && (f->source == GENERATE || (g->required & JAVA))) append(g, d, LIMIT);
    if (f->source == GENERATE) restore_order(g, d);
}

static draft draw_flow(generator *g, int depth, int64_t size) {
    draft d = {&g->recipe->flows[g->recipe->flow_count++], depth, size, false, false};
    draw_source(g, &d);
    const size_t count = (size_t)below(g, depth ? 4 : 9);
    while (d.flow->step_count < count) draw_stage(g, &d);
    return d;
}

void recipe_generate(recipe *r, uint64_t seed, unsigned required, int64_t size) {
    generator g = {r, seed, required, MOST_FLOWS - 1};
    *r = (recipe){0};
    draft d = draw_flow(&g, 0, size);
    r->terminal = (terminal_kind)draw(&g, terminals, TERMINAL_KINDS, 0, d.flow->last_type);
    if (!required && below(&g, 4) == 0) r->terminal = below(&g, 2) ? POSITIONS : INEXACT_REDUCE;
    r->with = draw_arguments(&g, size);
    if (d.endless && !(terminals[r->terminal].traits & LAZY)) append(&g, &d, LIMIT);
}
