/* Merge sort by a comparator. The array is cut into blocks by its length alone. Workers first sort
 * whole blocks, and then in each round of merging each writes whole blocks of the output. */
#include "exec/job.h"
#include "ops/sort/sort.h"

#include <rill/sort.h>

enum { LEAST_BLOCK = 1 << 12, MOST_BLOCKS = 1024 };

/* The blocks whose cuts a worker finds at a time. */
enum { CUT_SHARE = 64 };

typedef struct merging {
    const rill_kernel *comparator;
    size_t size, n, block, blocks;
    const char *from;
    char *to, *spare;
    size_t run;   /* the length of the sorted runs in `from`, a whole number of blocks */
    size_t *cuts; /* by block: how much of its pair's left run goes to the blocks before it */
} merging;

/* The two runs that a block is merged from, and the block's stretch of their output. */
typedef struct pair {
    const char *left, *right;
    size_t left_count, right_count;
    size_t begin, end;
} pair;

static rill_status ask(const merging *m, rill_comparison work) {
    return RILL_CALL(rill_comparator_fn, m->comparator, &work);
}

/* How often a run must double to reach n. */
static uint32_t doublings(size_t n) {
    return n > 1 ? rill_floor_log2(n - 1) + 1 : 0;
}

/* The passes go back and forth, starting so that the last one writes to `to`. */
static rill_status sort_block(void *context, uint32_t worker, uint64_t block) {
    (void)worker;
    const merging *const m = context;
    const size_t at = block * m->block * m->size;
    const size_t n = rill_least(m->block, m->n - block * m->block);
    const char *from = m->from + at;
    rill_status status = RILL_OK;
    size_t run = 1;
    for (uint64_t left = rill_most(doublings(n), 1); left && !status; left--, run *= 2) {
        char *const to = (left % 2 ? m->to : m->spare) + at;
        status = ask(m, (rill_comparison){RILL_COMPARE_MERGE_RUNS, from, n, .run = run, .out = to});
        from = to;
    }
    return status;
}

static pair pair_of(const merging *m, size_t block) {
    const size_t begin = block * m->block % (2 * m->run);
    const size_t first = block * m->block - begin;
    const size_t count = rill_least(2 * m->run, m->n - first);
    const size_t left_count = rill_least(m->run, count);
    return (pair){.left = m->from + first * m->size,
                  .right = m->from + (first + left_count) * m->size,
                  .left_count = left_count,
                  .right_count = count - left_count,
                  .begin = begin,
                  .end = rill_least(begin + m->block, count)};
}

typedef struct bounds {
    size_t low, high;
} bounds;

/* Where a block's cut can be, and with `follows` where it can follow the one before. */
static bounds bounds_of(const merging *m, size_t block, bool follows) {
    const pair p = pair_of(m, block);
    const bounds any = {p.begin - rill_least(p.begin, p.right_count),
                        rill_least(p.begin, p.left_count)};
    if (!follows || !p.begin) return any;
    return (bounds){rill_most(any.low, m->cuts[block - 1]),
                    rill_least(any.high, m->cuts[block - 1] + m->block)};
}

static rill_status find_cut(const merging *m, size_t block) {
    const pair p = pair_of(m, block);
    bounds b = bounds_of(m, block, block % CUT_SHARE);
    while (b.low < b.high) {
        const size_t middle = b.low + (b.high - b.low) / 2;
        int order = 0;
        const rill_status status =
            ask(m, (rill_comparison){RILL_COMPARE_PAIR, p.left + middle * m->size, 1,
                                     p.right + (p.begin - middle - 1) * m->size, 1, .out = &order});
        if (status) return status;
        if (order > 0)
            b.high = middle;
        else
            b.low = middle + 1;
    }
    m->cuts[block] = b.low;
    return RILL_OK;
}

static rill_status find_cuts(void *context, uint32_t worker, uint64_t share) {
    (void)worker;
    const merging *const m = context;
    const size_t end = rill_least((share + 1) * CUT_SHARE, m->blocks);
    rill_status status = RILL_OK;
    for (size_t block = share * CUT_SHARE; block < end && !status; block++)
        status = find_cut(m, block);
    return status;
}

/* Makes the pieces fit together, whatever the comparator has answered. */
static void reconcile_cuts(const merging *m) {
    for (size_t block = CUT_SHARE; block < m->blocks; block++) {
        const bounds b = bounds_of(m, block, true);
        m->cuts[block] = rill_least(rill_most(m->cuts[block], b.low), b.high);
    }
}

static rill_status merge_block(void *context, uint32_t worker, uint64_t block) {
    (void)worker;
    const merging *const m = context;
    const pair p = pair_of(m, block);
    const size_t cut = m->cuts[block];
    const size_t next = p.end < p.left_count + p.right_count ? m->cuts[block + 1] : p.left_count;
    return ask(m, (rill_comparison){.task = RILL_COMPARE_MERGE,
                                    .left = p.left + cut * m->size,
                                    .left_count = next - cut,
                                    .right = p.right + (p.begin - cut) * m->size,
                                    .right_count = p.end - p.begin - (next - cut),
                                    .out = m->to + block * m->block * m->size});
}

static void swap_buffers(merging *m) {
    char *const written = m->to;
    m->to = m->spare;
    m->spare = written;
}

static rill_status sort_and_merge(rill_run *run, merging *m) {
    if (doublings(m->blocks) % 2) swap_buffers(m);
    rill_status status = rill_parallel_for(run, m->blocks, sort_block, m);
    for (m->run = m->block; m->run < m->n && !status; m->run *= 2) {
        m->from = m->to;
        swap_buffers(m);
        status = rill_parallel_for(run, rill_divide_up(m->blocks, CUT_SHARE), find_cuts, m);
        if (status) break;
        reconcile_cuts(m);
        status = rill_parallel_for(run, m->blocks, merge_block, m);
    }
    return status;
}

rill_status rill_merge_sort(rill_run *run, const rill_kernel *comparator, const void *in, size_t n,
                            void *out) {
    const rill_type type = comparator->input;
    rill_arena arena = rill_arena_on(RILL_NO_DOMAIN);
    merging m = {.comparator = comparator, .size = type.size, .n = n, .from = in, .to = out};
    m.block = rill_most(LEAST_BLOCK, rill_divide_up(n, MOST_BLOCKS));
    m.blocks = rill_divide_up(n, m.block);
    m.cuts = rill_arena_alloc(&arena, m.blocks, sizeof *m.cuts, 1);
    m.spare = rill_arena_alloc(&arena, n, type.size, type.align);
    const rill_status status = m.cuts && m.spare ? sort_and_merge(run, &m) : RILL_ERR_NO_MEMORY;
    rill_arena_release(&arena);
    return status;
}
