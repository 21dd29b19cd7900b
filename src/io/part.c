#include "io/part.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"
#include "io/npy.h"
#include "io/signature.h"

#include <inttypes.h>
#include <string.h>

/* An open file and its first bytes. */
typedef struct probe {
    int fd;
    uint64_t size;
    size_t length;
    uint8_t start[RILL_SIGNATURE_BYTES];
} probe;

static rill_status check_size(const probe *file, uint64_t header_size,
                              const rill_file_layout *layout) {
    const uint64_t present = file->size - header_size;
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

static rill_status inspect_npy(const probe *file, const char *field, rill_file_layout *out) {
    if (!rill_is_npy(file->start, file->length))
        return rill_refuse_as_npy(file->start, file->length);
    size_t size = 0;
    rill_status status = rill_npy_header_size(file->start, file->length, &size);
    if (status != RILL_OK) return status;
    size = rill_least(size, file->size);
    uint8_t *header = rill_malloc(size, 1);
    if (!header) return RILL_ERR_NO_MEMORY;
    status = rill_file_read(file->fd, header, size, 0);
    if (status == RILL_OK) status = rill_npy_parse(header, size, field, out);
    free(header);
    return status == RILL_OK ? check_size(file, size, out) : status;
}

static rill_status inspect_raw(const probe *file, const char *path, rill_dtype dtype,
                               rill_file_layout *out) {
    const rill_status status = rill_check_as_raw(file->start, file->length, path, dtype.size);
    if (status != RILL_OK) return status;
    if (file->size % dtype.size != 0)
        return rill_fail(RILL_ERR_FORMAT,
                         "its size, %" PRIu64 " bytes, is not a multiple of %" PRIu64
                         ", the size of its type",
                         file->size, dtype.size);
    const rill_axis only = {.extent = file->size / dtype.size, .stride = dtype.size};
    *out = (rill_file_layout){.dtype = dtype, .data_bytes = file->size, .axes = {1, {only}}};
    return RILL_OK;
}

static void *duplicate(const void *from, size_t bytes) {
    void *to = rill_malloc(bytes, 1);
    return to ? memcpy(to, from, bytes) : NULL;
}

static rill_status adopt(rill_part *part, const char *path, rill_file_layout *layout,
                         const rill_slice *slice) {
    part->path = duplicate(path, strlen(path) + 1);
    if (!part->path) return RILL_ERR_NO_MEMORY;
    part->dtype = layout->dtype;
    part->origin.offset = layout->offset;
    part->span = rill_axes_count(&layout->axes);
    rill_axes_number(&layout->axes);
    const rill_status status =
        slice ? rill_axes_slice(&layout->axes, slice, &part->origin) : RILL_OK;
    if (status != RILL_OK) return status;
    part->count = rill_axes_count(&layout->axes);
    if (part->count == 0) return RILL_OK;
    rill_axes_simplify(&layout->axes, layout->dtype.size);
    part->rank = layout->axes.rank;
    part->axis = duplicate(layout->axes.axis, part->rank * sizeof(rill_axis));
    part->transposed = rill_axes_sort(&layout->axes);
    return part->axis ? RILL_OK : RILL_ERR_NO_MEMORY;
}

rill_status rill_part_inspect(rill_part *part, const char *path, rill_selection wanted) {
    probe file;
    rill_file_layout layout = {0};
    rill_status status = rill_file_open(path, &file.fd, &part->stamp);
    file.size = part->stamp.size;
    file.length = rill_least(sizeof file.start, file.size);
    if (status == RILL_OK) status = rill_file_read(file.fd, file.start, file.length, 0);
    if (status == RILL_OK)
        status = wanted.raw ? inspect_raw(&file, path, *wanted.raw, &layout)
                            : inspect_npy(&file, wanted.field, &layout);
    rill_file_close(&file.fd);
    if (status == RILL_OK) status = adopt(part, path, &layout, wanted.slice);
    return status == RILL_OK ? RILL_OK : rill_fail_within(status, "%s", path);
}

void rill_part_release(rill_part *part) {
    free(part->path);
    free(part->axis);
}
