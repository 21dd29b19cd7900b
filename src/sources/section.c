/* Sections, and those of one axis: strided elements, and a field of an array of structs. */
#include "sources/section.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/type.h"
#include "kernels/kernels.h"
#include "ops/drop_masked.h"

#include <rill/source.h>

static const rill_section_source *section_of(const rill_source *source) {
    return (const rill_section_source *)source;
}

rill_status rill_section_open(rill_reader *reader) {
    const rill_section_source *const s = section_of(reader->source);
    rill_section_reader *const r = (rill_section_reader *)reader;
    r->in_rows = s->base.demand.rows && !s->sides[1].count && rill_lattice_has_rows(s->sides);
    const rill_status status = rill_lattice_open(&r->first, s->sides, reader);
    if (status || !s->mask.count) return status;
    r->kept = rill_arena_alloc(&reader->worker->arena, reader->capacity, 1, 1);
    return r->kept ? rill_lattice_open(&r->mask, &s->mask, reader) : RILL_ERR_NO_MEMORY;
}

static void read_mask(rill_section_reader *r, size_t n) {
    rill_worker *const worker = r->base.worker;
    const rill_type type = r->mask.lattice->type;
    (void)rill_lattice_seek(&r->mask, r->base.next, n);
    const void *const flags = rill_lattice_read(&r->mask, n, &worker->ahead);
    rill_ahead share = rill_ahead_share(&worker->ahead, 3);
    /* The keys from 1 round to -1. */
    const uint64_t span = (UINT64_MAX >> (64 - 8 * type.size)) - 1;
    if (!rill_kernels()->mask_keys(flags, type.kind, n, 1, span, r->kept, &share))
        worker->form.mask = r->kept;
}

rill_status rill_section_advance(rill_reader *reader, size_t most, rill_batch *batch) {
    rill_section_reader *const r = (rill_section_reader *)reader;
    if (r->in_rows) {
        rill_lattice_lend_rows(&r->first, reader->next, most, batch, reader->worker);
    } else {
        batch->count = rill_lattice_seek(&r->first, reader->next, most);
        batch->data = rill_lattice_read(&r->first, batch->count, &reader->worker->ahead);
    }
    if (r->kept) read_mask(r, batch->count);
    reader->next += batch->count;
    return RILL_OK;
}

rill_status rill_section_layout(const rill_source *source, rill_layout *out) {
    return rill_lattice_layout(section_of(source)->sides, out);
}

bool rill_section_reads(const rill_source *source, rill_bytes bytes) {
    const rill_section_source *const s = section_of(source);
    return rill_lattice_reads(&s->sides[0], bytes) || rill_lattice_reads(&s->sides[1], bytes) ||
           rill_lattice_reads(&s->mask, bytes);
}

#define SECTION_OPS                                                        \
    .reader_size = sizeof(rill_section_reader), .open = rill_section_open, \
    .advance = rill_section_advance, .layout = rill_section_layout, .reads = rill_section_reads

static const rill_source_ops section_ops = {.name = "section", SECTION_OPS};
static const rill_source_ops strided_ops = {.name = "strided", SECTION_OPS};

static rill_status make_mask(rill_lattice *mask, const rill_section *s) {
    const rill_type type = rill_numeric_type(RILL_INTEGER_KIND_(true, s->mask_size));
    const rill_status status =
        rill_lattice_make(mask, s->mask, type, s->rank, s->shape, s->mask_strides);
    return status ? rill_fail_within(status, "the mask") : RILL_OK;
}

static rill_status fill(rill_section_source *s, const rill_section *first,
                        const rill_section *second) {
    rill_status status = first->mask_size ? make_mask(&s->mask, first) : RILL_OK;
    if (!status && second)
        status = rill_lattice_make(&s->sides[1], second->data, second->type, first->rank,
                                   first->shape, second->strides);
    if (status) return status;
    rill_lattice_serve(&s->sides[0], &s->base);
    if (second) rill_lattice_serve(&s->sides[1], &s->base);
    if (first->mask_size) rill_lattice_serve(&s->mask, &s->base);
    s->base.lends_columns = second != NULL;
    return RILL_OK;
}

static rill_stream refuse(const rill_source_ops *ops, rill_status status) {
    return rill_stream_failed(rill_fail_within(status, "%s", ops->name));
}

rill_stream rill_section_stream(const rill_source_ops *ops, rill_type type,
                                const rill_section *first, const rill_section *second) {
    rill_lattice l;
    rill_status status =
        rill_lattice_make(&l, first->data, first->type, first->rank, first->shape, first->strides);
    if (status) return refuse(ops, status);
    if (!l.count && !first->mask_size) return rill_of(NULL, 0, type);
    if (l.rank == 1 && l.dense && !first->mask_size && !second)
        return rill_of(l.first, l.count, type);
    rill_section_source *const s =
        l.count ? rill_source_new(sizeof *s, ops, type, RILL_FLAGS_ARRAY, l.count) : NULL;
    if (s) s->sides[0] = l;
    if (s && (status = fill(s, first, second))) {
        rill_source_free(&s->base);
        return refuse(ops, status);
    }
    rill_stream stream = l.count ? rill_stream_from((rill_source *)s) : rill_of(NULL, 0, type);
    if (first->mask_size) rill_drop_masked(&stream);
    return stream;
}

rill_status rill_section_adopt(rill_section *section, const rill_section *given) {
    rill_status status = rill_adopt_struct(
        section, sizeof *section, RILL_SIZE_THROUGH(rill_section, mask_strides), given, "section");
    section->struct_size = sizeof *section; /* the copy may be adopted in its turn */
    if (!status) status = rill_type_check(section->type);
    if (status) return status;
    if (section->rank > RILL_MAX_BOX_RANK)
        return rill_fail(RILL_ERR_LIMIT, "the rank is %zu, not from 0 to %d", section->rank,
                         RILL_MAX_BOX_RANK);
    const size_t size = section->mask_size;
    if (size > 8 || size & (size - 1) || (section->mask && !size))
        return rill_fail(RILL_ERR_ARGUMENT, "the mask_size is %zu, not 1, 2, 4 or 8", size);
    return RILL_OK;
}

rill_stream rill_of_section(const rill_section *section) {
    rill_section copy;
    const rill_status status = rill_section_adopt(&copy, section);
    return status ? refuse(&section_ops, status)
                  : rill_section_stream(&section_ops, copy.type, &copy, NULL);
}

rill_stream rill_of_strided(const void *first, size_t n, ptrdiff_t stride, rill_type type) {
    const rill_section line = {
        .data = first, .type = type, .rank = 1, .shape = {n}, .strides = {stride}};
    const rill_status status = rill_type_check(type);
    return status ? refuse(&strided_ops, status)
                  : rill_section_stream(&strided_ops, type, &line, NULL);
}

rill_stream rill_of_field(const void *structs, size_t n, size_t stride, size_t offset,
                          rill_type type) {
    const rill_status status = rill_type_check(type);
    if (status) return rill_stream_failed(rill_fail_within(status, "field"));
    if (stride > PTRDIFF_MAX || rill_add_saturating(offset, type.size) > stride)
        return rill_stream_failed(rill_fail(
            RILL_ERR_ARGUMENT, "field: %zu bytes at offset %zu are not inside a struct of %zu",
            type.size, offset, stride));
    const char *const first = structs && n ? (const char *)structs + offset : NULL;
    return rill_of_strided(first, n, (ptrdiff_t)stride, type);
}
