#include "collectors/quantiles/narrow.h"
#include "containers/array.h"

#include "base/memory.h"
#include "collectors/quantiles/bracket.h"
#include "kernels/sort/sort.h"

size_t rill_narrowing_room = (size_t)1 << 22;

/* Where one ordinal is known to be. The ranges of two ordinals are the same or disjoint. */
typedef struct lead {
    rill_bounds keys; /* it is settled once these are equal */
    uint64_t inside;
    int64_t place; /* among the kept keys, or -1 */
} lead;

typedef struct narrowing {
    rill_run *run;
    const rill_segment *segment;
    rill_census census;
    rill_array room; /* for its kept keys */
    rill_kind kind;
    rill_ordinals ordinals;
    lead *leads; /* one an ordinal */
} narrowing;

/* A walk through a census, from the least keys to the greatest. */
typedef struct walk {
    size_t range;
    uint64_t below; /* keys up to the end of the previous range */
    uint64_t kept;  /* how many of those were kept */
    size_t bin;
    uint64_t binned; /* keys in the earlier bins of this range */
} walk;

static bool settled(const lead *l) {
    return l->keys.least == l->keys.greatest;
}

static rill_status fail_changed(const narrowing *n) {
    return rill_fail(RILL_ERR_IO, "%s: the data changed while they were being read",
                     n->census.name);
}

static void walk_to(const rill_census *c, walk *w, uint64_t ordinal) {
    while (w->range < c->range_count) {
        const rill_range_count *const count = &c->counts.ranges[w->range];
        if (ordinal < w->below + count->before + count->inside) return;
        *w = (walk){.range = w->range + 1,
                    .below = w->below + count->before + count->inside,
                    .kept = w->kept + (c->ranges[w->range].keep ? count->inside : 0)};
    }
}

static lead lead_in_gap(const narrowing *n, const walk *w) {
    const rill_census *const c = &n->census;
    lead l = {rill_all_keys(n->kind), c->counts.total - w->below, -1};
    if (w->range) l.keys.least = c->ranges[w->range - 1].keys.greatest + 1;
    if (w->range < c->range_count) {
        l.keys.greatest = c->ranges[w->range].keys.least - 1;
        l.inside = c->counts.ranges[w->range].before;
    }
    return l;
}

/* `ordinal` counts from the start of the walk's range. */
static lead lead_in_range(const rill_census *c, walk *w, uint64_t ordinal) {
    const rill_key_range *const range = &c->ranges[w->range];
    const uint64_t *const bins = c->counts.bins + (w->range << c->bin_bits);
    while (w->binned + bins[w->bin] <= ordinal) w->binned += bins[w->bin++];
    const rill_int128 first = range->keys.least + ((rill_int128)w->bin << range->shift);
    const rill_int128 last = first + ((rill_int128)1 << range->shift) - 1;
    lead l = {c->counts.ranges[w->range].seen, bins[w->bin], -1};
    if (first > l.keys.least) l.keys.least = (int64_t)first;
    if (last < l.keys.greatest) l.keys.greatest = (int64_t)last;
    if (range->keep && c->kept_count <= c->room && !settled(&l))
        l.place = (int64_t)(w->kept + ordinal);
    return l;
}

static void settle(lead *l, int64_t key) {
    *l = (lead){{key, key}, 1, -1};
}

static rill_status narrow_leads(narrowing *n);

static bool make_room(narrowing *n) {
    if (rill_array_new(&n->room, n->census.room, RILL_TYPE(int64_t))) return false;
    n->census.kept = n->room.data;
    return true;
}

static void free_narrowing(narrowing *n) {
    rill_findings_free(&n->census.counts);
    free(n->leads);
    rill_array_free(&n->room);
    free(n->census.ranges);
}

/* Narrows among the kept keys themselves, of which only `wanted` lie in the bins of their leads. */
static rill_status narrow_kept(narrowing *n, size_t count, uint64_t wanted) {
    const uint64_t total = n->census.kept_count;
    rill_source *const keys = rill_borrowed_array_source(n->census.kept, total, RILL_TYPE(int64_t));
    if (!keys) return RILL_ERR_NO_MEMORY;
    rill_segment segment = rill_segment_of(keys);
    segment.internal = true;
    narrowing inner = {.run = n->run,
                       .segment = &segment,
                       .census = {.name = n->census.name,
                                  .ranges = rill_malloc(count, sizeof(rill_key_range)),
                                  .room = wanted},
                       .kind = RILL_I64,
                       .ordinals = {.total = total, .count = count, .places = n->ordinals.keys},
                       .leads = rill_malloc(count, sizeof(lead))};
    inner.ordinals.keys = rill_malloc(count, sizeof(int64_t));
    rill_status status = RILL_ERR_NO_MEMORY;
    if (inner.census.ranges && make_room(&inner) && inner.leads && inner.ordinals.keys) {
        for (size_t i = 0, j = 0; i < n->ordinals.count; i++)
            if (n->leads[i].place >= 0)
                inner.leads[j++] = (lead){n->leads[i].keys, n->leads[i].inside, -1};
        status = narrow_leads(&inner);
    }
    for (size_t i = 0, j = 0; i < n->ordinals.count && !status; i++)
        if (n->leads[i].place >= 0) settle(&n->leads[i], inner.ordinals.keys[j++]);
    free(inner.ordinals.keys);
    free_narrowing(&inner);
    rill_source_free(keys);
    return status;
}

/* Settles the leads that have a place. The ordinals' keys serve as room for the list of places. */
static rill_status select_kept(narrowing *n) {
    const uint64_t kept = n->census.kept_count;
    const lead *last = NULL;
    size_t count = 0;
    size_t bins = 0;
    uint64_t wanted = 0;
    for (const lead *l = n->leads; l < n->leads + n->ordinals.count; l++) {
        if (l->place < 0) continue;
        n->ordinals.keys[count++] = l->place;
        if (last && last->keys.least == l->keys.least) continue;
        bins++;
        wanted += l->inside;
        last = l;
    }
    if (!count) return RILL_OK;
    if (rill_team_should_narrow(n->run, bins) && rill_narrowing_pays(kept) && wanted <= kept / 2)
        return narrow_kept(n, count, wanted);
    rill_select_words(n->census.kept, kept, n->ordinals.keys, count);
    for (lead *l = n->leads; l < n->leads + n->ordinals.count; l++)
        if (l->place >= 0) settle(l, n->census.kept[l->place]);
    return RILL_OK;
}

/* Only a guess can miss its ordinal, unless the data have changed. */
static rill_status follow_leads(narrowing *n, bool guessed) {
    const rill_census *const c = &n->census;
    walk w = {0};
    for (size_t i = 0; i < n->ordinals.count; i++) {
        lead *const l = &n->leads[i];
        if (settled(l)) continue;
        const uint64_t ordinal = (uint64_t)n->ordinals.places[i];
        walk_to(c, &w, ordinal);
        const uint64_t start = w.below + c->counts.ranges[w.range].before;
        const bool hit = w.range < c->range_count && ordinal >= start;
        if (!guessed && (!hit || c->ranges[w.range].keys.least != l->keys.least))
            return fail_changed(n);
        *l = hit ? lead_in_range(c, &w, ordinal - start) : lead_in_gap(n, &w);
    }
    return select_kept(n);
}

/* Lists the ranges of the leads that are not settled, and keeps as many as there is room for. */
static void list_ranges(narrowing *n) {
    rill_census *const c = &n->census;
    uint64_t room = c->room;
    c->range_count = 0;
    for (const lead *l = n->leads; l < n->leads + n->ordinals.count; l++) {
        if (settled(l)) continue;
        if (c->range_count && c->ranges[c->range_count - 1].keys.least == l->keys.least) continue;
        const bool keep = l->inside <= room;
        if (keep) room -= l->inside;
        c->ranges[c->range_count++] = (rill_key_range){l->keys, keep, .expected = l->inside};
    }
}

/* Each key is in one range or gap. Counts that say otherwise come from data changed in mid-batch.
 */
static bool adds_up(const rill_census *c) {
    uint64_t left = c->counts.total;
    for (const rill_range_count *r = c->counts.ranges; r < c->counts.ranges + c->range_count; r++) {
        if (r->before > left || r->inside > left - r->before) return false;
        left -= r->before + r->inside;
    }
    return true;
}

static bool as_expected(const narrowing *n) {
    const rill_census *const c = &n->census;
    for (size_t i = 0; i < c->range_count; i++)
        if (c->counts.ranges[i].inside != c->ranges[i].expected) return false;
    return !c->counts.nan && c->counts.total == n->ordinals.total && adds_up(c);
}

/* Reads until every key is known. */
static rill_status narrow_leads(narrowing *n) {
    rill_status status = RILL_OK;
    while (!status) {
        list_ranges(n);
        if (!n->census.range_count) break;
        status = rill_census_take(&n->census, n->run, n->segment);
        if (!status) status = as_expected(n) ? follow_leads(n, false) : fail_changed(n);
    }
    for (size_t i = 0; i < n->ordinals.count; i++) n->ordinals.keys[i] = n->leads[i].keys.least;
    return status;
}

/* Goes on from the first census. */
static rill_status find_keys(narrowing *n) {
    if (!adds_up(&n->census)) return fail_changed(n);
    n->leads = rill_malloc(n->ordinals.count, sizeof *n->leads);
    if (!n->leads) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < n->ordinals.count; i++)
        n->leads[i] = (lead){rill_all_keys(n->kind), n->ordinals.total, -1};
    const rill_status status = follow_leads(n, true);
    return status ? status : narrow_leads(n);
}

rill_status rill_narrow(rill_run *run, const rill_segment *segment, const char *name,
                        rill_fractions fractions, double *out) {
    narrowing n = {.run = run,
                   .segment = segment,
                   .census = {.name = name, .room = rill_narrowing_room},
                   .kind = rill_segment_type(segment).kind};
    rill_census *const c = &n.census;
    c->ranges = rill_malloc(rill_most(2 * fractions.count, RILL_FEW_RANGES), sizeof *c->ranges);
    rill_status status =
        c->ranges && make_room(&n) ? rill_bracket(c, run, segment, fractions) : RILL_ERR_NO_MEMORY;
    if (!status) status = rill_census_take(c, run, segment);
    const bool nan = c->counts.nan;
    if (!status && !nan) {
        status = rill_ordinals_of(fractions, c->counts.total, &n.ordinals);
        status = status ? rill_fail_within(status, "%s", name) : find_keys(&n);
    }
    if (!status) rill_interpolate(fractions, nan ? NULL : &n.ordinals, n.kind, out);
    rill_ordinals_free(&n.ordinals);
    free_narrowing(&n);
    return status;
}
