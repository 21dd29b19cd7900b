/* A .npy file: one array without a name. */
#include "base/arith.h"
#include "io/descriptor.h"
#include "io/format.h"
#include "io/npy.h"

typedef struct npy_file {
    rill_probe *probe;
    const uint8_t *header;
    size_t size;
} npy_file;

static rill_status open_file(rill_probe *probe, void **file) {
    if (!rill_is_npy(probe->start, probe->length)) return RILL_OK;
    size_t size = 0;
    const rill_status status = rill_npy_header_size(probe->start, probe->length, &size);
    if (status) return status;
    size = rill_least(size, probe->stamp.size);
    npy_file *const npy = probe->take(probe, 1, sizeof *npy + size);
    if (!npy) return RILL_ERR_NO_MEMORY;
    *npy = (npy_file){probe, (const uint8_t *)(npy + 1), size};
    *file = npy;
    return rill_file_read(probe->fd, npy + 1, size, 0);
}

static rill_status list(void *file, rill_names *out) {
    return rill_names_add(out, ((npy_file *)file)->probe, "", 0) ? RILL_OK : RILL_ERR_NO_MEMORY;
}

typedef struct fields {
    rill_probe *probe;
    rill_names list;
    bool lost;
} fields;

static void add_field(void *context, const char *name, size_t length) {
    fields *const f = context;
    f->lost = f->lost || !rill_names_add(&f->list, f->probe, name, length);
}

static rill_status describe(void *file, const char *name, const char *field, rill_entry *out) {
    const npy_file *const npy = file;
    rill_probe *const probe = npy->probe;
    if (*name) return RILL_OK;
    fields found = {.probe = probe};
    rill_npy_values layout;
    const rill_status status = rill_npy_describe(npy->header, npy->size, field,
                                                 (rill_field_lister){add_field, &found}, &layout);
    if (status) return status;
    rill_dimension *const dimensions = probe->take(probe, layout.axes.rank, sizeof *dimensions);
    if (field) out->own = rill_probe_text(probe, field, strlen(field));
    if (!dimensions || found.lost || (field && !out->own)) return RILL_ERR_NO_MEMORY;
    for (uint32_t k = 0; k < layout.axes.rank; k++)
        dimensions[k].length = layout.axes.axis[k].extent;
    const rill_kind kind = rill_dtype_kind(layout.dtype);
    const char *const contents =
        layout.dtype.letter ? rill_dtype_contents(layout.dtype) : "records";
    out->dataset = (rill_dataset){.name = "",
                                  .stored = kind,
                                  .contents = kind == RILL_RECORD ? contents : NULL,
                                  .rank = layout.axes.rank,
                                  .dimensions = dimensions,
                                  .field_count = field ? 0 : found.list.count,
                                  .fields = found.list.names,
                                  .has_other_fields = !field && layout.other_fields};
    return RILL_OK;
}

static rill_status check_size(const rill_probe *file, uint64_t header_size,
                              const rill_npy_values *layout) {
    const uint64_t present = file->stamp.size - header_size;
    const uint64_t declared = layout->data_bytes;
    if (present == declared) return RILL_OK;
    const uint64_t count = rill_axes_count(&layout->axes);
    if (present < declared && count * layout->dtype.size == declared)
        return rill_fail(RILL_ERR_FORMAT,
                         "is truncated: its header declares %" PRIu64 " values (%" PRIu64
                         " bytes), but it holds %" PRIu64 " (%" PRIu64 " bytes)",
                         count, declared, present / layout->dtype.size, present);
    if (present < declared)
        return rill_fail(RILL_ERR_FORMAT,
                         "is truncated: its header declares %" PRIu64
                         " bytes of data, but it holds %" PRIu64,
                         declared, present);

    uint8_t after[8];
    const size_t length = rill_least(sizeof after, present - declared);
    const rill_status status = rill_file_read(file->fd, after, length, header_size + declared);
    if (status != RILL_OK) return status;
    if (rill_is_npy(after, length))
        return rill_fail(RILL_ERR_FORMAT, "holds a second array after the first; save each array "
                                          "to a file of its own");
    return rill_fail(RILL_ERR_FORMAT,
                     "has trailing bytes: its header declares %" PRIu64
                     " bytes of data, but it holds %" PRIu64,
                     declared, present);
}

static rill_status locate(void *file, const rill_entry *entry, rill_storage *out) {
    const npy_file *const npy = file;
    rill_npy_values layout;
    const rill_status status = rill_npy_parse(npy->header, npy->size, entry->own, &layout);
    if (status) return status;
    out->dtype = layout.dtype;
    out->offset = layout.offset;
    for (uint32_t k = 0; k < layout.axes.rank; k++) out->stride[k] = layout.axes.axis[k].stride;
    return check_size(npy->probe, npy->size, &layout);
}

const rill_format *rill_npy_format(void) {
    static const rill_format format = {"npy", open_file, .list = list, .describe = describe,
                                       .locate = locate};
    return &format;
}
