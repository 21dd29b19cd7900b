#include "ops/sort/splitters.h"

#include "exec/job.h"

enum {
    OVERSAMPLING = 16, /* with this many samples a bucket, few buckets exceed twice the mean size */
    SHARE = 512,       /* samples that a worker takes at a time */
    ALONE = 4096       /* so many are not worth a fork */
};

typedef struct sampling {
    const rill_ordering *o;
    const char *in;
    size_t stretch, share;
    int64_t *words;
} sampling;

/* One element from each of many equal stretches, at a scrambled offset so that periodic input is
 * sampled fairly. */
static rill_status sample(void *context, uint32_t worker, uint64_t share) {
    (void)worker;
    const sampling *const s = context;
    const rill_ordering *const o = s->o;
    rill_arena arena = rill_arena_on(RILL_NO_DOMAIN);
    void *const room = rill_ordering_room(o, 1, &arena);
    rill_status status = room ? RILL_OK : RILL_ERR_NO_MEMORY;
    for (size_t i = share * s->share; i < (share + 1) * s->share && !status; i++) {
        const uint64_t mixed = (i + 1) * 0x9e3779b97f4a7c15U;
        const uint64_t offset = ((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 16) % s->stretch;
        status = rill_ordering_words(o, s->in + (i * s->stretch + offset) * o->type.size, 1, room,
                                     s->words + i * o->width);
    }
    rill_arena_release(&arena);
    return status;
}

static void plant_tree(const int64_t *sorted, uint32_t levels, int64_t *tree) {
    for (size_t node = 1; node < (size_t)1 << levels; node++) {
        const uint32_t level = rill_floor_log2(node);
        const size_t across = node - ((size_t)1 << level);
        tree[node] = sorted[((2 * across + 1) << (levels - 1 - level)) - 1];
    }
}

rill_status rill_splitters_choose(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                                  uint32_t levels, rill_arena *arena, rill_splitters *out) {
    const size_t leaves = (size_t)1 << levels;
    const size_t count = leaves * OVERSAMPLING;
    const size_t key_bytes = o->width * sizeof(int64_t);
    int64_t *const words = rill_arena_alloc(arena, count, key_bytes, 1);
    int64_t *const order = rill_arena_alloc(arena, count, sizeof *order, 1);
    int64_t *const sorted = rill_arena_alloc(arena, leaves, key_bytes, 1);
    int64_t *const tree = rill_arena_alloc(arena, leaves, sizeof *tree, 1);
    if (!words || !order || !sorted || !tree) return RILL_ERR_NO_MEMORY;
    sampling s = {o, in, n / count, count > ALONE ? SHARE : count, words};
    const rill_status status = rill_parallel_for(run, count / s.share, sample, &s);
    if (status) return status;

    rill_sort_indirect(words, o->width, count, order);
    for (size_t i = 0; i + 1 < leaves; i++)
        memcpy(sorted + i * o->width, words + (size_t)order[(i + 1) * OVERSAMPLING] * o->width,
               key_bytes);
    for (size_t w = 0; w < o->width; w++) sorted[(leaves - 1) * o->width + w] = INT64_MAX;
    if (o->width == 1) plant_tree(sorted, levels, tree);
    *out = (rill_splitters){levels, sorted, o->width == 1 ? tree : NULL};
    return RILL_OK;
}

static bool precedes(const int64_t *a, const int64_t *b, size_t width) {
    size_t w = 0;
    while (w + 1 < width && a[w] == b[w]) w++;
    return a[w] < b[w];
}

void rill_splitters_classify(const rill_splitters *by, size_t width, const int64_t *words, size_t n,
                             uint16_t *buckets) {
    if (by->tree) {
        rill_active_sort_kernels()->classify(by, words, n, buckets);
        return;
    }
    for (size_t i = 0; i < n; i++, words += width) {
        size_t leaf = 0;
        for (size_t step = (size_t)1 << by->levels >> 1; step; step /= 2)
            leaf += step * precedes(by->sorted + (leaf + step - 1) * width, words, width);
        buckets[i] = (uint16_t)(2 * leaf + !precedes(words, by->sorted + leaf * width, width));
    }
}
