#include "io/strided_read.h"

#include "base/arith.h"
#include "io/descriptor.h"

#include <string.h>

/* Reading through this many unwanted bytes costs about as much as another call. */
#define GAP_MAX 4096
#define LONG_LINE 8

static inline __attribute__((always_inline)) void copy_values(uint8_t *to, const uint8_t *from,
                                                              rill_axis along, size_t size) {
    for (uint64_t i = 0; i < along.extent; i++)
        memcpy(to + (ptrdiff_t)(i * along.step * size), from + i * along.stride, size);
}

static bool is_dense(rill_axis along, size_t size) {
    return along.step == 1 && along.stride == size;
}

static void copy_line(uint8_t *to, const uint8_t *from, rill_axis along, size_t size) {
    if (is_dense(along, size)) {
        memcpy(to, from, along.extent * size);
        return;
    }
    switch (size) {
    case 1: copy_values(to, from, along, 1); break;
    case 2: copy_values(to, from, along, 2); break;
    case 4: copy_values(to, from, along, 4); break;
    default: copy_values(to, from, along, 8); break;
    }
}

/* The values are in cache, so short lines may as well give way to the longest axis. */
void rill_copy_box(const uint8_t *from, rill_axis *axis, uint32_t rank, size_t size, uint8_t *to) {
    uint32_t longest = rank - 1;
    const bool whole_lines = is_dense(axis[longest], size) && axis[longest].extent >= LONG_LINE;
    for (uint32_t k = 0; k < rank && !whole_lines; k++)
        if (axis[k].extent > axis[longest].extent) longest = k;
    const rill_axis line = axis[longest];
    axis[longest].extent = 1;
    rill_odometer at;
    rill_odometer_seek(&at, axis, rank, 0);
    do copy_line(to + (ptrdiff_t)(at.element * size), from + at.offset, line, size);
    while (rill_odometer_next(&at, axis, rank));
    axis[longest] = line;
}

/* The window takes `group` indexes of the axis `split`, and all of each axis after it. */
typedef struct plan {
    uint32_t split;
    uint64_t group;
    uint64_t span;   /* the bytes that one index of that axis covers */
    uint64_t stride; /* of that axis in the file */
    uint64_t pitch;  /* and in the window: the same, unless the gaps are left out */
} plan;

static plan plan_reads(const rill_axes *box, size_t value_size) {
    plan p = {.split = box->rank - 1, .span = value_size};
    for (;; p.split--) {
        const rill_axis axis = box->axis[p.split];
        const bool dense = axis.stride - p.span <= GAP_MAX;
        p.stride = axis.stride;
        p.pitch = dense ? axis.stride : p.span;
        p.group = (RILL_PIECE - p.span) / p.pitch + 1;
        if (p.split == 0 || !dense || p.group < axis.extent) return p;
        p.span += (axis.extent - 1) * axis.stride;
    }
}

/* Runs that lie far apart are collected side by side, so that the copy writes whole cache lines. */
static rill_status fill_window(const rill_strided_file *from, const plan *p, uint64_t offset,
                               uint64_t n) {
    if (p->pitch == p->stride)
        return rill_file_read(from->fd, from->window, (n - 1) * p->stride + p->span, offset);
    rill_status status = RILL_OK;
    for (uint64_t i = 0; i < n && status == RILL_OK; i++)
        status =
            rill_file_read(from->fd, from->window + i * p->pitch, p->span, offset + i * p->stride);
    return status;
}

rill_status rill_read_strided(const rill_strided_file *from, uint64_t offset, rill_axes *box,
                              uint8_t *to) {
    const size_t size = from->value_size;
    if (box->rank == 1 && box->axis[0].stride == size)
        return rill_file_read(from->fd, to, box->axis[0].extent * size, offset);

    rill_origin origin = {.offset = offset};
    rill_axes_face_forward(box, &origin);
    (void)rill_axes_sort(box);
    const plan p = plan_reads(box, size);
    rill_axis *split = &box->axis[p.split];
    const uint64_t extent = split->extent;
    split->stride = p.pitch;
    rill_odometer at;
    rill_odometer_seek(&at, box->axis, p.split, 0);
    do {
        for (uint64_t i = 0; i < extent; i += p.group) {
            split->extent = rill_least(p.group, extent - i);
            const rill_status status =
                fill_window(from, &p, origin.offset + at.offset + i * p.stride, split->extent);
            if (status != RILL_OK) return status;
            const uint64_t element = origin.element + at.element + i * split->step;
            rill_copy_box(from->window, split, box->rank - p.split, size, to + element * size);
        }
    } while (rill_odometer_next(&at, box->axis, p.split));
    return RILL_OK;
}
