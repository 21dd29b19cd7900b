/* Joins a dataset of each of several files into one source. */
#include "base/common_kind.h"
#include "base/fpenv.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/type.h"
#include "io/catalog.h"
#include "io/paths.h"
#include "io/reader.h"
#include "ops/drop_masked.h"

typedef struct joining {
    rill_dataset_options options;
    rill_slice slice;
    rill_excerpt *excerpts; /* one for each file that has the dataset */
    size_t count;
    rill_failure absence; /* of the first file that has not */
} joining;

static rill_status start(joining *j, const rill_dataset_options *options) {
    rill_dataset_options *const o = &j->options;
    const rill_status status = rill_dataset_options_adopt(o, options);
    if (status) return status;
    if (o->applied) *o->applied = 0;
    if (o->dropped) *o->dropped = 0;
    return o->slice ? rill_slice_parse(o->slice, &j->slice) : RILL_OK;
}

static rill_status add(joining *j, const rill_dataset *dataset) {
    return rill_excerpt_make(&j->excerpts[j->count++], (const rill_entry *)dataset,
                             j->options.slice ? &j->slice : NULL, &j->options);
}

static rill_status pass_over(joining *j, rill_catalog *catalog) {
    if (j->absence.status) return RILL_OK;
    const rill_status status = rill_fail_within(
        rill_catalog_refuse_absent(catalog, j->options.dataset), "%s", catalog->probe.path);
    if (status != RILL_ERR_TYPE || !j->options.skip_absent) return status;
    rill_failure_keep(&j->absence, status);
    return RILL_OK;
}

static rill_status add_file(joining *j, const char *path, size_t number) {
    const rill_dataset_options *const o = &j->options;
    rill_catalog *catalog;
    const rill_dataset *dataset = NULL;
    rill_status status = rill_catalog_open(path, o, &catalog);
    if (!status) status = rill_catalog_find(catalog, o->dataset, o->field, &dataset);
    if (!status) status = dataset ? add(j, dataset) : pass_over(j, catalog);
    if (!status && o->visit)
        RILL_IN_DEFAULT_FPENV(status = o->visit(o->context, number, catalog, dataset));
    rill_catalog_close(catalog);
    return status;
}

static uint32_t kind_bit(const rill_excerpt *excerpt) {
    return excerpt->holds_any ? 1U << excerpt->cf.result : 0;
}

/* Kinds that have nothing in common always include two that have not. */
static rill_status fail_to_mix(const joining *j, const rill_excerpt *last) {
    const rill_excerpt *other = j->excerpts;
    while (other < last && rill_common_kind(kind_bit(other) | kind_bit(last)) != RILL_RECORD)
        other++;
    return rill_fail(RILL_ERR_TYPE, "%s holds %s and %s holds %s, and no type holds both exactly",
                     other < last ? other->path : "another file",
                     rill_kind_name(other < last ? other->cf.result : j->options.least_kind),
                     last->path, rill_kind_name(last->cf.result));
}

/* Numbers the elements, and finds their type. */
static rill_status join(joining *j, rill_kind *kind) {
    const rill_kind least = j->options.least_kind;
    uint64_t extent = 0;
    uint64_t span = j->options.first_position;
    uint32_t kinds = least == RILL_RECORD ? 0 : 1U << least;
    *kind = kinds ? least : j->excerpts[0].cf.result;
    for (rill_excerpt *excerpt = j->excerpts; excerpt < j->excerpts + j->count; excerpt++) {
        if (rill_add_saturating(span, excerpt->span) > RILL_MAX_EXTENT)
            return rill_fail(RILL_ERR_LIMIT, "%s: brings the total to 2^63 elements or more",
                             excerpt->path);
        excerpt->first = extent;
        excerpt->position = span;
        extent += excerpt->count;
        span += excerpt->span;
        if (!(kind_bit(excerpt) & ~kinds)) continue;
        kinds |= kind_bit(excerpt);
        *kind = rill_common_kind(kinds);
        if (*kind == RILL_RECORD) return fail_to_mix(j, excerpt);
    }
    return RILL_OK;
}

/* Whether the highest position that is read from an excerpt is past the indexes so far. */
static bool leaves_gaps(const rill_excerpt *excerpt) {
    uint64_t highest = excerpt->position + excerpt->origin.element;
    for (uint32_t k = 0; k < excerpt->rank; k++)
        if (excerpt->axis[k].step <= INT64_MAX)
            highest += (excerpt->axis[k].extent - 1) * excerpt->axis[k].step;
    return excerpt->count && highest >= excerpt->first + excerpt->count;
}

/* The source takes the excerpts. */
static rill_stream stream_of(const joining *j, rill_file_source *source) {
    const rill_dataset_options *const o = &j->options;
    bool masks = false;
    source->excerpts = j->excerpts;
    source->excerpt_count = j->count;
    source->base.stored = true;
    for (const rill_excerpt *excerpt = j->excerpts; excerpt < j->excerpts + j->count; excerpt++) {
        source->base.position_span = excerpt->position + excerpt->span;
        source->base.leaves_gaps |= leaves_gaps(excerpt);
        masks |= excerpt->cf.valid_count && rill_is_integer(source->base.type.kind);
        if (o->applied) *o->applied |= excerpt->cf.applied;
    }
    source->base.masks = masks;
    rill_stream s = rill_stream_from(&source->base);
    if (masks) rill_drop_masked(&s);
    if (masks && o->dropped) rill_count_dropped(&s, o->dropped);
    return s;
}

static rill_stream finish(joining *j, rill_status status) {
    rill_kind kind = RILL_RECORD;
    rill_file_source *source = NULL;
    if (!status) status = j->count ? join(j, &kind) : rill_failure_report(&j->absence);
    rill_failure_clear(&j->absence);
    if (!status && j->count) {
        const rill_excerpt *const last = &j->excerpts[j->count - 1];
        source = rill_source_new(sizeof *source, &rill_file_source_ops, rill_numeric_type(kind),
                                 RILL_FLAGS_ARRAY, last->first + last->count);
    }
    if (source) return stream_of(j, source);
    rill_excerpts_free(j->excerpts, j->count);
    return rill_stream_failed(status ? status : RILL_ERR_NO_MEMORY);
}

rill_stream rill_of_datasets(const char *const *paths, size_t n,
                             const rill_dataset_options *options) {
    joining j = {0};
    rill_status status = rill_paths_check(paths, n);
    if (!status) status = start(&j, options);
    if (!status && !(j.excerpts = rill_calloc(n, sizeof *j.excerpts))) status = RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < n && !status; i++) status = add_file(&j, paths[i], i);
    return finish(&j, status);
}

rill_stream rill_of_dataset(const rill_dataset *dataset, const rill_dataset_options *options) {
    if (!dataset) return rill_stream_failed(rill_fail(RILL_ERR_ARGUMENT, "the dataset is null"));
    joining j = {0};
    rill_status status = start(&j, options);
    if (!status && !(j.excerpts = rill_calloc(1, sizeof *j.excerpts))) status = RILL_ERR_NO_MEMORY;
    return finish(&j, status ? status : add(&j, dataset));
}

rill_stream rill_of_files(const char *const *paths, size_t n, const rill_file_options *options) {
    rill_file_options o = {0};
    if (options && rill_adopt_struct(&o, sizeof o, RILL_SIZE_THROUGH(rill_file_options, slice),
                                     options, "options"))
        return rill_stream_failed(RILL_ERR_ARGUMENT);
    const rill_dataset_options all = {
        .struct_size = sizeof all, .dtype = o.dtype, .field = o.field, .slice = o.slice};
    return rill_of_datasets(paths, n, &all);
}

rill_stream rill_of_npy(const char *path) {
    return rill_of_files(&path, 1, NULL);
}

rill_stream rill_of_raw(const char *path, const char *dtype) {
    if (!dtype) return rill_stream_failed(rill_fail(RILL_ERR_ARGUMENT, "a raw file needs a dtype"));
    const rill_file_options options = {.struct_size = sizeof options, .dtype = dtype};
    return rill_of_files(&path, 1, &options);
}
