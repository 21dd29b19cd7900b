#include "base/memory.h"
#include "base/sized.h"
#include "io/paths.h"
#include "io/reader.h"

#include <rill/file.h>

static rill_status check_call(const char *const *paths, size_t n, const rill_file_options *options,
                              rill_dtype *raw) {
    const rill_status status = rill_paths_check(paths, n);
    if (status != RILL_OK) return status;
    if (options->dtype && options->field)
        return rill_fail(RILL_ERR_ARGUMENT, "a raw file has no fields: give a dtype or a field");
    return options->dtype ? rill_dtype_of_name(options->dtype, raw) : RILL_OK;
}

static uint32_t kind_bit(const rill_part *part) {
    return part->span ? 1U << rill_dtype_kind(part->dtype) : 0;
}

/* Kinds that have nothing in common always include two that have not. */
static rill_status fail_to_mix(const rill_part *parts, const rill_part *last) {
    const rill_part *other = parts;
    while (other < last && rill_common_kind(kind_bit(other) | kind_bit(last)) != RILL_RECORD)
        other++;
    return rill_fail(RILL_ERR_TYPE, "%s holds %s and %s holds %s, and no type holds both exactly",
                     other->path, rill_kind_name(rill_dtype_kind(other->dtype)), last->path,
                     rill_kind_name(rill_dtype_kind(last->dtype)));
}

/* Numbers the elements, and finds their type. */
static rill_status join(rill_part *parts, size_t n, rill_kind *kind) {
    uint64_t extent = 0;
    uint64_t span = 0;
    uint32_t kinds = 0;
    *kind = rill_dtype_kind(parts[0].dtype);
    for (rill_part *part = parts; part < parts + n; part++) {
        if (part->span > RILL_MAX_EXTENT - span)
            return rill_fail(RILL_ERR_LIMIT, "%s: brings the total to 2^63 elements or more",
                             part->path);
        part->first = extent;
        part->position = span;
        extent += part->count;
        span += part->span;
        if (!(kind_bit(part) & ~kinds)) continue;
        kinds |= kind_bit(part);
        *kind = rill_common_kind(kinds);
        if (*kind == RILL_RECORD) return fail_to_mix(parts, part);
    }
    return RILL_OK;
}

/* Whether the highest position that is read from a part is past the indexes so far. */
static bool leaves_gaps(const rill_part *part) {
    uint64_t highest = part->position + part->origin.element;
    for (uint32_t k = 0; k < part->rank; k++)
        if (part->axis[k].step <= INT64_MAX)
            highest += (part->axis[k].extent - 1) * part->axis[k].step;
    return part->count && highest >= part->first + part->count;
}

/* Takes the parts, on success only. */
static rill_status make_source(rill_part *parts, size_t n, rill_file_source **out) {
    rill_kind kind;
    const rill_status status = join(parts, n, &kind);
    if (status != RILL_OK) return status;
    const rill_part *last = &parts[n - 1];
    *out = rill_source_new(sizeof **out, &rill_file_source_ops, rill_numeric_type(kind),
                           RILL_FLAGS_ARRAY, last->first + last->count);
    if (!*out) return RILL_ERR_NO_MEMORY;
    (*out)->base.position_span = last->position + last->span;
    for (size_t i = 0; i < n; i++) (*out)->base.leaves_gaps |= leaves_gaps(&parts[i]);
    (*out)->base.stored = true;
    (*out)->parts = parts;
    (*out)->part_count = n;
    return RILL_OK;
}

rill_stream rill_of_files(const char *const *paths, size_t n, const rill_file_options *options) {
    rill_file_options o = {0};
    rill_status status = RILL_OK;
    if (options)
        status = rill_adopt_struct(&o, sizeof o, RILL_SIZE_THROUGH(rill_file_options, slice),
                                   options, "options");
    rill_dtype raw;
    if (status == RILL_OK) status = check_call(paths, n, &o, &raw);
    rill_slice slice;
    if (status == RILL_OK && o.slice) status = rill_slice_parse(o.slice, &slice);
    if (status != RILL_OK) return rill_stream_failed(status);
    const rill_selection wanted = {o.field, o.dtype ? &raw : NULL, o.slice ? &slice : NULL};

    rill_part *parts = rill_calloc(n, sizeof *parts);
    if (!parts) return rill_stream_failed(RILL_ERR_NO_MEMORY);
    for (size_t i = 0; i < n && status == RILL_OK; i++)
        status = rill_part_inspect(&parts[i], paths[i], wanted);
    rill_file_source *source = NULL;
    if (status == RILL_OK) status = make_source(parts, n, &source);
    if (status == RILL_OK) return rill_stream_from(&source->base);
    rill_parts_free(parts, n);
    return rill_stream_failed(status);
}

rill_stream rill_of_npy(const char *path) {
    return rill_of_files(&path, 1, NULL);
}

rill_stream rill_of_raw(const char *path, const char *dtype) {
    if (!dtype) return rill_stream_failed(rill_fail(RILL_ERR_ARGUMENT, "a raw file needs a dtype"));
    const rill_file_options options = {.struct_size = sizeof options, .dtype = dtype};
    return rill_of_files(&path, 1, &options);
}
