/* Reading through H5Dread, one worker at a time: for any filter, type and layout. */
#include "base/arith.h"
#include "io/hdf5/box.h"
#include "io/hdf5/locator.h"
#include "io/hdf5/sources.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_SCRATCH = 8 << 20 };

typedef struct reader {
    const rill_h5_locator *at;
    hid_t file;
    hid_t data;
    hid_t creation;
    rill_h5_member member;
} reader;

rill_stamp rill_h5_stamp(hid_t data) {
    const hid_t home = H5Iget_file_id(data);
    const int fd = rill_h5_descriptor(home);
    (void)H5Fclose(home);
    struct stat file;
    if (fd < 0 || fstat(fd, &file) != 0) return (rill_stamp){0};
    return (rill_stamp){(uint64_t)file.st_size, file.st_mtim};
}

static void close_reader(void *handle) {
    reader *const r = handle;
    rill_h5_lock();
    if (r->data >= 0) {
        rill_h5_member_close(&r->member);
        (void)H5Pclose(r->creation);
        (void)H5Dclose(r->data);
    }
    if (r->file >= 0) (void)H5Fclose(r->file);
    rill_h5_unlock();
    free(r);
}

/* A file that this process is writing has no stamp to vouch for it. */
static bool has_shrunk(const reader *r) {
    hsize_t shape[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(r->data);
    bool shrunk = H5Sget_simple_extent_dims(space, shape, NULL) != (int)r->at->rank;
    (void)H5Sclose(space);
    for (uint32_t k = 0; k < r->at->rank && !shrunk; k++) shrunk = shape[k] < r->at->extent[k];
    return shrunk;
}

static rill_status open_dataset(reader *r) {
    const rill_h5_locator *const at = r->at;
    if ((r->data = H5Dopen2(r->file, at->names, H5P_DEFAULT)) < 0)
        return rill_h5_fail(RILL_ERR_IO, "changed after the stream was made");
    r->creation = H5Dget_create_plist(r->data);
    const rill_status status =
        rill_h5_member_open(r->data, at->field ? at->names + at->field : NULL, &r->member);
    if (status) return status;
    const rill_h5_array *const now = &r->member.values;
    const bool same =
        now->dtype.size == at->values.dtype.size && now->dtype.letter == at->values.dtype.letter &&
        now->dtype.swapped == at->values.dtype.swapped && now->rank == at->values.rank &&
        !memcmp(now->length, at->values.length, sizeof now->length);
    return same && !has_shrunk(r) ? RILL_OK
                                  : rill_fail(RILL_ERR_IO, "changed after the stream was made");
}

static rill_status open_reader(const char *path, int fd, const void *locator, void **handle) {
    rill_status status = rill_h5_check_room();
    if (status) return status;
    reader *const r = malloc(sizeof *r);
    if (!r) return rill_h5_no_memory();
    *r = (reader){.at = locator, .data = H5I_INVALID_HID};
    rill_h5_lock();
    status = rill_h5_open(path, fd, &r->file);
    if (!status) status = open_dataset(r);
    rill_h5_unlock();
    if (status)
        close_reader(r);
    else
        *handle = r;
    return status;
}

/* A filter that is not installed is only a fault once a chunk needs it. */
static rill_status explain_failed_read(const reader *r) {
    rill_status status = rill_h5_fail(RILL_ERR_IO, "cannot be read");
    for (int i = 0; i < H5Pget_nfilters(r->creation); i++) {
        char name[128] = "";
        const H5Z_filter_t filter = H5Pget_filter2(r->creation, (unsigned)i, NULL, &(size_t){0},
                                                   NULL, sizeof name, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            status = rill_fail(
                RILL_ERR_FORMAT,
                "needs the filter '%s' (number %d), which is not installed; see HDF5_PLUGIN_PATH",
                name, filter);
    }
    return status;
}

/* After the read, as they may have gone since the stream was made. */
static rill_status check_other_files(const reader *r, const rill_slice_range *rows) {
    const uint64_t first = r->at->rank ? rows->start : 0;
    const uint64_t last = r->at->rank ? first + (rows->count - 1) * (uint64_t)rows->step : 0;
    const rill_status status =
        r->at->has_sources ? rill_h5_check_sources(r->data, r->creation, first, last) : RILL_OK;
    if (status || !r->at->stamp.size) return status;
    const rill_stamp now = rill_h5_stamp(r->data);
    return now.size ? rill_stamp_check(&r->at->stamp, &now) : RILL_OK;
}

/* Reads whole members, over fills: libhdf5 skips what was never written if filling is off. */
static rill_status read_members(const reader *r, const rill_slice_range *box, void *out) {
    const rill_h5_locator *const at = r->at;
    hsize_t start[H5S_MAX_RANK];
    hsize_t step[H5S_MAX_RANK];
    hsize_t count[H5S_MAX_RANK];
    hsize_t stored[H5S_MAX_RANK];
    static const hsize_t origin[H5S_MAX_RANK];
    for (uint32_t k = 0; k < at->rank; k++) {
        start[k] = box[k].start;
        step[k] = (hsize_t)box[k].step;
        count[k] = box[k].count;
        if (!(stored[k] = rill_h5_stored(box[k], at->extent[k]))) return RILL_OK;
    }
    rill_h5_lock();
    const hid_t in_file = H5Dget_space(r->data);
    const hid_t in_memory = H5Screate_simple((int)at->rank, count, NULL);
    const bool ok =
        (!at->rank ||
         (H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, step, stored, NULL) >= 0 &&
          H5Sselect_hyperslab(in_memory, H5S_SELECT_SET, origin, NULL, stored, NULL) >= 0)) &&
        H5Dread(r->data, r->member.memory, in_memory, in_file, H5P_DEFAULT, out) >= 0;
    const rill_status status = ok ? RILL_OK : explain_failed_read(r);
    (void)H5Sclose(in_memory);
    (void)H5Sclose(in_file);
    const rill_status change = check_other_files(r, box);
    rill_h5_unlock();
    return change ? change : status;
}

static uint64_t count_of(const rill_slice_range *box, uint32_t rank) {
    uint64_t count = 1;
    for (uint32_t k = 0; k < rank; k++) count *= box[k].count;
    return count;
}

/* libhdf5 cannot read a part of an array member. The box is halved until whole ones fit. */
static rill_status read_portions(const reader *r, rill_slice_range *box, uint8_t *out) {
    const rill_h5_member *const m = &r->member;
    const uint32_t rank = r->at->rank;
    const size_t size = m->values.dtype.size;
    rill_h5_span axis[H5S_MAX_RANK + 1];
    uint64_t first = 0;
    axis[0] = (rill_h5_span){count_of(box, rank), size, size};
    for (uint32_t k = m->values.rank; k--;) {
        const rill_slice_range a = box[rank + k];
        axis[k + 1] = (rill_h5_span){a.count, axis->from * (uint64_t)a.step, axis->to};
        first += a.start * axis->from;
        axis->from *= m->values.length[k];
        axis->to *= a.count;
    }
    const uint64_t bytes = rill_mul_saturating(axis->count, axis->from);
    if (bytes > MOST_SCRATCH && axis->count > 1) {
        rill_slice_range *cut = box;
        while (cut->count == 1) cut++;
        const rill_slice_range whole = *cut;
        const uint64_t half = cut->count /= 2;
        rill_status status = read_portions(r, box, out);
        cut->start += half * (uint64_t)whole.step;
        cut->count = whole.count - half;
        if (!status)
            status = read_portions(r, box, out + axis->count / whole.count * half * axis->to);
        *cut = whole;
        return status;
    }
    uint8_t *const members = malloc(bytes);
    if (!members) return rill_h5_no_memory();
    rill_h5_fill(&r->at->fill, size, bytes / size, members);
    const rill_status status = read_members(r, box, members);
    if (!status) rill_h5_copy(axis, m->values.rank + 1, size, members + first, out);
    free(members);
    return status;
}

static rill_status read_box(void *handle, const rill_slice_range *box, void *out) {
    const reader *const r = handle;
    const uint32_t rank = r->at->rank + r->member.values.rank;
    if (r->member.values.rank) {
        rill_slice_range copy[RILL_MOST_DIMENSIONS];
        return read_portions(r, memcpy(copy, box, rank * sizeof *box), out);
    }
    rill_h5_fill(&r->at->fill, r->member.values.dtype.size, count_of(box, rank), out);
    return r->at->unwritten ? RILL_OK : read_members(r, box, out);
}

static herr_t read_chunk(hid_t data, const hsize_t *corner, rill_h5_buffer *to, uint32_t *skipped) {
#if H5_VERSION_GE(2, 0, 0)
    return H5Dread_chunk2(data, H5P_DEFAULT, corner, skipped, to->data, &(size_t){to->room});
#else
    return H5Dread_chunk(data, H5P_DEFAULT, corner, skipped, to->data);
#endif
}

rill_status rill_h5_fetch(void *handle, const uint64_t *corner, rill_h5_buffer *to,
                          rill_h5_chunk *out) {
    const reader *const r = handle;
    hsize_t at[H5S_MAX_RANK];
    hsize_t size = 0;
    for (uint32_t k = 0; k < r->at->rank; k++) at[k] = corner[k];
    rill_h5_lock();
    const bool known = H5Dget_chunk_storage_size(r->data, at, &size) >= 0;
    *out = (rill_h5_chunk){.size = known ? size : 0};
    rill_status status =
        out->size <= r->at->tree.end
            ? rill_h5_reserve(to, out->size)
            : rill_fail(RILL_ERR_IO, "cannot be read: the index of its chunks is damaged");
    if (!status && out->size && read_chunk(r->data, at, to, &out->skipped) < 0)
        status = rill_h5_fail(RILL_ERR_IO, "cannot be read");
    rill_h5_unlock();
    if (status || known) return status;
    /* The chunk was never written or the index is damaged, and only in the first case can one of
     * its values be read. */
    rill_slice_range one[RILL_MOST_DIMENSIONS];
    for (uint32_t k = 0; k < RILL_MOST_DIMENSIONS; k++)
        one[k] = (rill_slice_range){k < r->at->rank ? corner[k] : 0, 1, 1};
    return read_box(handle, one, &(uint64_t){0});
}

const rill_chunk_ops rill_h5_library_ops = {open_reader, read_box, close_reader};
