/* Two sections under one mask. Where columns will do, it lends rows of doubles as they are. */
#include "base/arith.h"
#include "kernels/strided_copy.h"
#include "sources/section.h"

#include <rill/moments.h>

typedef struct pair_reader {
    rill_section_reader base;
    rill_lattice_reader second;
    void *widened[RILL_SECTION_SIDES]; /* null for a side of 8 bytes */
    rill_pair *pairs;                  /* null if columns will do */
} pair_reader;

static rill_status open_reader(rill_reader *reader) {
    const rill_lattice *const sides = ((const rill_section_source *)reader->source)->sides;
    rill_arena *const arena = &reader->worker->arena;
    pair_reader *const r = (pair_reader *)reader;
    for (size_t side = 0; side < RILL_SECTION_SIDES; side++)
        if (sides[side].type.size < sizeof(double) &&
            !(r->widened[side] = rill_arena_alloc(arena, reader->capacity, sizeof(double), 1)))
            return RILL_ERR_NO_MEMORY;
    if (!reader->source->demand.columns &&
        !(r->pairs = rill_arena_alloc(arena, reader->capacity, sizeof *r->pairs, 1)))
        return RILL_ERR_NO_MEMORY;
    const rill_status status = rill_lattice_open(&r->second, &sides[1], reader);
    return status ? status : rill_section_open(reader);
}

static const void *widen(const void *in, rill_kind kind, size_t n, void *out) {
    if (kind == RILL_F32) { /* NOLINT(bugprone-branch-clone): it cannot see into the loops */
#pragma omp simd
        for (size_t i = 0; i < n; i++) ((double *)out)[i] = ((const float *)in)[i];
    } else if (kind == RILL_I32) {
#pragma omp simd
        for (size_t i = 0; i < n; i++) ((int64_t *)out)[i] = ((const int32_t *)in)[i];
    }
    return out ? out : in;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const rill_lattice *const sides = ((const rill_section_source *)reader->source)->sides;
    pair_reader *const r = (pair_reader *)reader;
    (void)rill_section_advance(reader, rill_lattice_seek(&r->second, reader->next, most), batch);
    const size_t n = batch->count;
    const void *column[] = {batch->data, rill_lattice_read(&r->second, n, &reader->worker->ahead)};
    for (size_t side = 0; side < RILL_SECTION_SIDES; side++) {
        column[side] = widen(column[side], sides[side].type.kind, n, r->widened[side]);
        if (r->pairs)
            rill_copy_strided(side ? &r->pairs->y : &r->pairs->x, sizeof *r->pairs, column[side],
                              sizeof(double), sizeof(double), n);
    }
    batch->data = r->pairs ? r->pairs : column[0];
    reader->worker->form.columns = !r->pairs;
    reader->worker->form.pitch = (uintptr_t)column[1] - (uintptr_t)column[0];
    return RILL_OK;
}

rill_stream rill_zip_sections(const rill_section *first, const rill_section *second) {
    static const rill_source_ops ops = {.name = "sections",
                                        .reader_size = sizeof(pair_reader),
                                        .open = open_reader,
                                        .advance = advance,
                                        .layout = rill_section_layout,
                                        .reads = rill_section_reads};
    return rill_section_stream(&ops, RILL_TYPE(rill_pair), first, second);
}
