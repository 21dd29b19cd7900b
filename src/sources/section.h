/* What the sources over one section and over a pair of them share. */
#ifndef RILL_SOURCES_SECTION_H
#define RILL_SOURCES_SECTION_H

#include "sources/lattice.h"

enum { RILL_SECTION_SIDES = 2 };

typedef struct rill_section_source {
    rill_source base;
    rill_lattice mask; /* this and the second side have no elements if they are absent */
    rill_lattice sides[RILL_SECTION_SIDES];
} rill_section_source;

typedef struct rill_section_reader {
    rill_reader base;
    bool in_rows;
    uint8_t *kept;
    rill_lattice_reader mask;
    rill_lattice_reader first;
} rill_section_reader;

/* Copies the section. Fails unless its size, type, rank and mask are well formed. */
rill_status rill_section_adopt(rill_section *section, const rill_section *given);

/* The stream of a source with these operations over adopted sections. `second` may be null, and
 * is otherwise read in the shape and under the mask of the first. */
rill_stream rill_section_stream(const rill_source_ops *ops, rill_type type,
                                const rill_section *first, const rill_section *second);

/* These serve as its operations. */
rill_status rill_section_open(rill_reader *reader);
rill_status rill_section_layout(const rill_source *source, rill_layout *out);
bool rill_section_reads(const rill_source *source, rill_bytes bytes);

/* Gives the batch up to `most` elements of the first side, and the worker their mask. */
rill_status rill_section_advance(rill_reader *reader, size_t most, rill_batch *batch);

/* The pairs of such sections, of f32, f64, i32 or i64, with each member widened to 8 bytes. */
rill_stream rill_zip_sections(const rill_section *first, const rill_section *second);

#endif
