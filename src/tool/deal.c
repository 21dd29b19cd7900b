#include "tool/deal.h"

#include "base/common_kind.h"
#include "tool/ranks.h"

#include <stdlib.h>
#include <sys/stat.h>

/* What a rank tells the others of its files. */
typedef struct survey {
    uint64_t listing; /* a hash of the sizes of all files */
    uint64_t span;
    uint32_t kinds; /* a bit for each that has values */
    uint32_t applied;
} survey;

typedef struct surveyor {
    survey found;
    const rill_dataset_options *options;
} surveyor;

/* A file goes to the rank whose share of all the bytes holds its middle. It is even enough if every
 * rank gets a file, and none more than 4/3 of the mean. */
static bool deal(const uint64_t *sizes, size_t n, cli_deal *out) {
    const size_t ranks = cli_rank_count();
    double total = 0;
    double before = 0;
    size_t next = 0;
    for (size_t i = 0; i < n; i++) total += (double)sizes[i];
    for (size_t rank = 0; rank < ranks; rank++) {
        const size_t first = next;
        const double start = before;
        while (next < n &&
               (before + (double)sizes[next] / 2) * (double)ranks <= total * (double)(rank + 1))
            before += (double)sizes[next++];
        if (next == first || 3 * (before - start) * (double)ranks > 4 * total) return false;
        if (rank == cli_rank()) *out = (cli_deal){.first = first, .count = next - first};
    }
    return next == n;
}

static bool choose_files(const char *const *paths, size_t n, cli_deal *out, uint64_t *listing) {
    uint64_t *const sizes = calloc(n, sizeof *sizes);
    bool known = sizes;
    *listing = n;
    for (size_t i = 0; i < n && known; i++) {
        struct stat file;
        known = stat(paths[i], &file) == 0;
        sizes[i] = known ? (uint64_t)file.st_size : 0;
        *listing = (*listing ^ *listing >> 32 ^ sizes[i]) * 0x9e3779b97f4a7c15U;
    }
    const bool dealt = known && deal(sizes, n, out);
    free(sizes);
    return dealt;
}

/* The library has just applied the slice, so it fits. A scalar is sliced as one value in a row. */
static uint64_t sliced_size(const rill_dataset *d, const char *text) {
    rill_slice slice;
    rill_slice_range ranges[RILL_SLICE_MAX_ITEMS];
    uint64_t shape[RILL_SLICE_MAX_ITEMS] = {1};
    const size_t rank = d->rank ? d->rank : 1;
    for (size_t k = 0; k < d->rank && k < RILL_SLICE_MAX_ITEMS; k++)
        shape[k] = d->dimensions[k].length;
    if (rill_slice_parse(text, &slice) || rill_slice_resolve(&slice, shape, rank, ranges)) return 0;
    uint64_t size = 1;
    for (size_t k = 0; k < rank; k++) size *= ranges[k].count;
    return size;
}

static rill_status measure(void *context, size_t file, rill_catalog *catalog,
                           const rill_dataset *d) {
    surveyor *const s = context;
    const rill_dataset_options *const o = s->options;
    (void)file, (void)catalog;
    if (!d) return RILL_OK;
    uint64_t size = 1;
    for (size_t k = 0; k < d->rank; k++) size *= d->dimensions[k].length;
    if (size) s->found.kinds |= 1U << (o->raw ? d->stored : d->decoded);
    s->found.span += o->renumber && o->slice ? sliced_size(d, o->slice) : size;
    return RILL_OK;
}

static rill_status survey_files(const char *const *paths, size_t n, surveyor *s) {
    rill_dataset_options o = *s->options;
    o.applied = &s->found.applied;
    o.visit = measure;
    o.context = s;
    rill_stream unread = rill_of_datasets(paths, n, &o);
    const rill_status status = rill_stream_status(&unread);
    rill_close(&unread);
    return status;
}

static bool join(const survey *all, cli_deal *out) {
    uint64_t position = 0;
    uint32_t kinds = 0;
    for (size_t rank = 0; rank < cli_rank_count(); rank++) {
        if (all[rank].listing != all[0].listing || all[rank].span > INT64_MAX - position)
            return false;
        if (rank == cli_rank()) out->first_position = position;
        position += all[rank].span;
        kinds |= all[rank].kinds;
        out->applied |= all[rank].applied;
    }
    out->kind = rill_common_kind(kinds);
    return kinds && !(kinds & 1U << RILL_RECORD) && out->kind != RILL_RECORD;
}

bool cli_deal_files(const char *const *paths, size_t n, const rill_dataset_options *options,
                    cli_deal *out) {
    if (cli_rank_count() == 1) return false;
    surveyor s = {.options = options};
    const rill_status own = choose_files(paths, n, out, &s.found.listing)
                                ? survey_files(paths + out->first, out->count, &s)
                                : rill_fail(RILL_ERR_IO, "the files cannot be dealt");
    char *all;
    size_t size;
    const bool dealt = !cli_ranks_gather(own, &s.found, sizeof s.found, &all, &size) &&
                       join((const void *)all, out);
    free(all);
    return dealt;
}
