#include "sources/lattice.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/mix.h"
#include "kernels/strided_copy.h"
#include "numa/sampling.h"

#include <inttypes.h>

static rill_axis row_of(const rill_lattice *l) {
    return l->axis[l->rank - 1];
}

/* Whether the longest strides come first, and none is 0. */
static bool is_nested(const rill_lattice *l) {
    for (const rill_axis *a = l->axis + 1; a < l->axis + l->rank; a++)
        if (rill_axis_distance(a[-1]) < rill_axis_distance(*a)) return false;
    return row_of(l).stride != 0;
}

static rill_status measure(rill_lattice *l, size_t length, ptrdiff_t stride) {
    const rill_axis axis = {.extent = length, .stride = (uint64_t)stride};
    uint64_t *const reach = stride < 0 ? &l->below : &l->above;
    *reach = rill_add_saturating(*reach, rill_mul_saturating(length - 1, rill_axis_distance(axis)));
    l->axis[l->rank++] = axis;
    if (l->count <= RILL_MAX_EXTENT && l->below <= (uintptr_t)l->first &&
        l->above <= RILL_MAX_EXTENT)
        return RILL_OK;
    return rill_fail(RILL_ERR_LIMIT, "%" PRIu64 " elements %td bytes apart do not fit in memory",
                     l->count, stride);
}

rill_status rill_lattice_make(rill_lattice *l, const void *first, rill_type type, size_t rank,
                              const size_t *shape, const ptrdiff_t *strides) {
    *l = (rill_lattice){.first = first, .type = type, .count = 1};
    for (size_t d = 0; d < rank; d++) l->count = rill_mul_saturating(l->count, shape[d]);
    if (!l->count) return RILL_OK;
    if (!first)
        return rill_fail(RILL_ERR_ARGUMENT, "null cannot hold %" PRIu64 " elements", l->count);
    for (size_t d = 0; d < rank; d++) {
        const rill_status status = measure(l, shape[d], strides[d]);
        if (status) return status;
    }
    l->rank = rill_fold_axes(l->axis, l->rank, type.size);
    uint64_t offsets = (uintptr_t)first;
    for (uint32_t d = 0; d < l->rank; d++) offsets |= l->axis[d].stride;
    l->dense = row_of(l).stride == type.size && !(offsets & (type.align - 1));
    return RILL_OK;
}

void rill_lattice_serve(rill_lattice *l, rill_source *source) {
    source->parameters = rill_mix(source->parameters, (uintptr_t)l->first);
    for (uint32_t d = 0; d < l->rank; d++)
        source->parameters =
            rill_mix(rill_mix(source->parameters, l->axis[d].extent), l->axis[d].stride);
    const uint64_t step = rill_axis_distance(row_of(l));
    const uint64_t reach = l->below + l->above;
    if (source->followed_count && source->followed[0].address == (uintptr_t)l->first) return;
    if (l->rank == 1 && l->above)
        rill_source_follow(source, l->first, step);
    else /* Where it is sparse, most of what follows a batch is never read. */
        l->streams = reach > RILL_CACHED_BYTES && step <= RILL_CACHE_LINE && is_nested(l) &&
                     !(l->below && l->above) && reach / (2 * step) <= l->count;
}

bool rill_lattice_reads(const rill_lattice *l, rill_bytes bytes) {
    return l->count && rill_bytes_overlap(bytes, (uintptr_t)l->first - l->below,
                                          l->below + l->above + l->type.size);
}

/* How many elements start less than `offset` bytes into a nested lattice, if all its axes rose. */
static uint64_t elements_before(const rill_lattice *l, uint64_t offset) {
    uint64_t before = 0;
    uint64_t slab = l->count;
    for (const rill_axis *a = l->axis; a < l->axis + l->rank; a++) {
        const uint64_t at = offset / rill_axis_distance(*a);
        if (at >= a->extent) return before + slab;
        slab /= a->extent;
        before += at * slab;
        offset %= rill_axis_distance(*a);
    }
    return before + (offset > 0);
}

rill_status rill_lattice_layout(const rill_lattice *l, rill_layout *out) {
    if (!is_nested(l)) return RILL_OK;
    const uint64_t step = rill_axis_distance(row_of(l));
    const bool falls = rill_axis_is_reversed(l->axis[0]);
    rill_layout rising;
    rill_status status = rill_layout_sample(&rising, (uintptr_t)l->first - l->below, step,
                                            (l->below + l->above) / step + 1);
    for (size_t k = 0; k < rising.count && !status; k++) {
        const size_t i = falls ? rising.count - 1 - k : k;
        const uint64_t end = k + 1 == rising.count ? l->count
                             : falls
                                 ? l->count - elements_before(l, rising.stretches[i - 1].end * step)
                                 : elements_before(l, rising.stretches[i].end * step);
        status = rill_layout_add(out, end, rising.stretches[i].domain);
    }
    rill_layout_free(&rising);
    return status;
}

rill_status rill_lattice_open(rill_lattice_reader *r, const rill_lattice *l, rill_reader *owner) {
    r->lattice = l;
    if (l->dense && l->rank == 1) return RILL_OK;
    r->packed =
        rill_arena_alloc(&owner->worker->arena, owner->capacity, l->type.size, l->type.align);
    return r->packed ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static uint64_t left_on(const rill_lattice_reader *r, uint32_t axis) {
    return r->lattice->axis[axis].extent - r->at.index[axis];
}

size_t rill_lattice_seek(rill_lattice_reader *r, uint64_t index, size_t most) {
    const rill_lattice *const l = r->lattice;
    if (r->index != index) rill_odometer_seek(&r->at, l->axis, l->rank, r->index = index);
    const bool lent = l->dense && row_of(l).extent * l->type.size >= RILL_LENT_ROW_BYTES;
    return lent ? rill_least(most, left_on(r, l->rank - 1)) : most;
}

/* Moves n steps along an axis, at most to its end, from where it carries into those before it. */
static inline void move(rill_lattice_reader *r, uint32_t axis, uint64_t n) {
    const rill_axis *const axes = r->lattice->axis;
    r->at.offset += n * axes[axis].stride;
    if ((r->at.index[axis] += n) < axes[axis].extent) return;
    r->at.offset -= axes[axis].extent * axes[axis].stride;
    r->at.index[axis] = 0;
    (void)rill_odometer_next(&r->at, axes, axis);
}

static const char *here(const rill_lattice_reader *r) {
    return r->lattice->first + (ptrdiff_t)r->at.offset;
}

/* Packs as many of n elements as one or a few long copies can, and returns their number. */
static size_t pack_some(rill_lattice_reader *r, char *out, size_t n) {
    const rill_lattice *const l = r->lattice;
    const uint32_t last = l->rank - 1;
    const rill_axis row = row_of(l);
    const size_t size = l->type.size;
    const size_t rows =
        last && !r->at.index[last] ? rill_least(n / row.extent, left_on(r, last - 1)) : 0;
    const bool whole = row.stride == size;
    if (rows > (whole ? 0 : row.extent)) {
        const size_t item = whole ? row.extent * size : size;
        for (size_t i = 0; i < (whole ? 1 : row.extent); i++)
            rill_copy_strided(out + i * size, row.extent * size,
                              here(r) + (ptrdiff_t)(i * row.stride),
                              (ptrdiff_t)l->axis[last - 1].stride, item, rows);
        move(r, last - 1, rows);
        return rows * row.extent;
    }
    n = rill_least(n, left_on(r, last));
    rill_copy_strided(out, size, here(r), (ptrdiff_t)row.stride, whole ? n * size : size,
                      whole ? 1 : n);
    move(r, last, n);
    return n;
}

static void look_ahead(const rill_lattice_reader *r, uintptr_t from, size_t n, rill_ahead *ahead) {
    const rill_lattice *const l = r->lattice;
    const uintptr_t to = (uintptr_t)here(r);
    const size_t bytes =
        rill_least(l->below ? from - to : to - from, 2 * n * rill_axis_distance(row_of(l)));
    /* What is noted runs forwards, so for a falling lattice it starts well behind. */
    rill_ahead_note(ahead, l->below ? from - bytes - (size_t)2 * RILL_AHEAD_DISTANCE : from, bytes);
}

const void *rill_lattice_read(rill_lattice_reader *r, size_t n, rill_ahead *ahead) {
    const rill_lattice *const l = r->lattice;
    const char *const from = here(r);
    const bool lent = l->dense && n <= left_on(r, l->rank - 1);
    if (lent) move(r, l->rank - 1, n);
    for (size_t done = 0; !lent && done < n;)
        done += pack_some(r, r->packed + done * l->type.size, n - done);
    r->index += n;
    if (l->streams) look_ahead(r, (uintptr_t)from, n, ahead);
    return lent ? from : r->packed;
}

bool rill_lattice_has_rows(const rill_lattice *l) {
    enum { SHORTEST_ROW = 8 };
    return l->type.kind == RILL_F64 && l->dense && l->rank > 1 && !l->below &&
           row_of(l).extent >= SHORTEST_ROW &&
           row_of(l).extent * l->axis[l->rank - 2].extent * sizeof(double) >= RILL_LENT_ROW_BYTES;
}

void rill_lattice_lend_rows(rill_lattice_reader *r, uint64_t index, size_t most, rill_batch *batch,
                            rill_worker *worker) {
    const rill_lattice *const l = r->lattice;
    const uint32_t last = l->rank - 1;
    const uint64_t length = row_of(l).extent;
    (void)rill_lattice_seek(r, index, most);
    const uint64_t start = r->at.index[last];
    const size_t n = rill_least(most, left_on(r, last - 1) * length - start);
    batch->data = here(r);
    batch->count = n;
    if (n > length - start)
        worker->form.rows =
            (rill_rows){length - start, length,
                        (ptrdiff_t)(l->axis[last - 1].stride / sizeof(double) - length)};
    r->at.index[last] = (start + n) % length;
    r->at.offset += (r->at.index[last] - start) * sizeof(double);
    move(r, last - 1, (start + n) / length);
    r->index += n;
    if (l->streams) look_ahead(r, (uintptr_t)batch->data, n, &worker->ahead);
}
