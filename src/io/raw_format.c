/* A raw file: one array, of a type that the caller gives. */
#include "io/catalog.h"
#include "io/signature.h"

typedef struct raw_file {
    rill_dtype dtype;
    uint64_t offset;
    rill_dimension only;
    rill_probe *probe;
} raw_file;

static rill_status list(void *file, rill_names *out) {
    return rill_names_add(out, ((raw_file *)file)->probe, "", 0) ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status describe(void *file, const char *name, const char *field, rill_entry *out) {
    const raw_file *const raw = file;
    if (*name) return RILL_OK;
    if (field) return rill_fail(RILL_ERR_TYPE, "has no field '%s': it is read as raw", field);
    out->dataset = (rill_dataset){
        .name = "", .stored = rill_dtype_kind(raw->dtype), .rank = 1, .dimensions = &raw->only};
    return RILL_OK;
}

static rill_status locate(void *file, const rill_entry *entry, rill_storage *out) {
    const raw_file *const raw = file;
    (void)entry;
    out->dtype = raw->dtype;
    out->offset = raw->offset;
    out->stride[0] = raw->dtype.size;
    return RILL_OK;
}

static rill_status check_size(uint64_t size, uint64_t offset, uint64_t value_size) {
    if (offset > size)
        return rill_fail(RILL_ERR_FORMAT,
                         "has %" PRIu64 " bytes, fewer than the offset of %" PRIu64, size, offset);
    if ((size - offset) % value_size == 0) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT,
                     "its size%s, %" PRIu64 " bytes, is not a multiple of %" PRIu64
                     ", the size of its type",
                     offset ? " after the offset" : "", size - offset, value_size);
}

rill_status rill_raw_open(rill_catalog *catalog, rill_dtype dtype, uint64_t offset) {
    static const rill_format format = {"raw", .list = list, .describe = describe, .locate = locate};
    rill_probe *const probe = &catalog->probe;
    /* Whoever gives an offset knows of the header. */
    rill_status status = offset ? RILL_OK : rill_check_as_raw(probe, dtype.size);
    if (!status) status = check_size(probe->stamp.size, offset, dtype.size);
    if (status) return status;
    raw_file *const raw = probe->take(probe, 1, sizeof *raw);
    if (!raw) return RILL_ERR_NO_MEMORY;
    *raw = (raw_file){dtype, offset, {.length = (probe->stamp.size - offset) / dtype.size}, probe};
    catalog->format = &format;
    catalog->file = raw;
    return RILL_OK;
}
