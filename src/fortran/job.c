#include "fortran/job.h"

#include "base/type.h"
#include "pipeline/pipeline.h"
#include "sources/section.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_RANK = 7 };

/* As in "(4, 3)", in Fortran's order. */
typedef struct shape_text {
    char text[MOST_RANK * 22 + 3];
} shape_text;

static shape_text describe(const rill_section *s) {
    shape_text t = {"()"};
    for (size_t d = s->rank, at = 1; d--;)
        at += (size_t)snprintf(t.text + at, sizeof t.text - at, d ? "%zu, " : "%zu)", s->shape[d]);
    return t;
}

static rill_status adopt(rill_section *s, const rill_section *given, const char *what) {
    const rill_status status = rill_section_adopt(s, given);
    if (s->rank > MOST_RANK)
        return rill_fail(RILL_ERR_LIMIT, "%s has rank %zu, past the limit of %d", what, s->rank,
                         MOST_RANK);
    if (status) return rill_fail_within(status, "%s", what);
    if (s->mask_size) return rill_fail(RILL_ERR_ARGUMENT, "%s has a mask of its own", what);
    return RILL_OK;
}

static rill_status conform(const rill_section *s, const rill_section *x, const char *what) {
    if (s->rank == x->rank && !memcmp(s->shape, x->shape, x->rank * sizeof *x->shape))
        return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT, "%s has the shape %s, but the array has %s", what,
                     describe(s).text, describe(x).text);
}

static rill_status expect(bool fits, const rill_section *s, const char *what) {
    return fits ? RILL_OK
                : rill_fail(RILL_ERR_TYPE, "%s cannot hold %s", what, rill_describe(s->type).text);
}

static rill_status adopt_floats(rill_section *s, const rill_section *given, const char *what) {
    const rill_status status = adopt(s, given, what);
    return status ? status : expect(rill_is_float(s->type.kind), s, what);
}

static rill_status put_mask(rill_section *x, const rill_section *given) {
    static const char what[] = "the mask";
    if (!given) return RILL_OK;
    rill_section mask;
    rill_status status = adopt(&mask, given, what);
    if (!status) status = expect(rill_is_integer(mask.type.kind), &mask, what);
    if (!status && mask.rank) status = conform(&mask, x, what);
    if (status) return status;
    x->mask = mask.data;
    x->mask_size = mask.type.size;
    for (size_t d = 0; d < x->rank; d++) x->mask_strides[d] = mask.rank ? mask.strides[d] : 0;
    return RILL_OK;
}

static rill_status check_op(rill_op op, bool paired) {
    if (op != RILL_OP_SUM && op != RILL_OP_MEAN && op != RILL_OP_DOT)
        return rill_fail(RILL_ERR_ARGUMENT, "the op %d is no sum, mean or dot", (int)op);
    if (paired == (op == RILL_OP_DOT)) return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT, "the second array is %snull", paired ? "not " : "");
}

static rill_status choose_axis(rill_fortran_job *job, const rill_section *x, int64_t dim) {
    if (dim < 1 || (uint64_t)dim > x->rank)
        return rill_fail(RILL_ERR_ARGUMENT, "dim is %" PRId64 ", not from 1 to %zu", dim, x->rank);
    job->rank = x->rank;
    job->axes = 1U << (x->rank - (size_t)dim);
    memcpy(job->shape, x->shape, sizeof job->shape);
    return RILL_OK;
}

void rill_private_fortran_job(rill_fortran_job *job, rill_op op, const rill_section *x,
                              const rill_section *y, const rill_section *mask, const int64_t *dim) {
    rill_section first;
    rill_section second;
    job->rank = job->axes = 0;
    rill_status status = check_op(op, y);
    if (!status) status = adopt_floats(&first, x, "the array");
    if (!status && y) status = adopt_floats(&second, y, "the second array");
    if (!status && y) status = conform(&second, &first, "the second array");
    if (!status) status = put_mask(&first, mask);
    if (!status && dim) status = choose_axis(job, &first, *dim);
    job->stream = status ? rill_stream_failed(status)
                  : y    ? rill_zip_sections(&first, &second)
                         : rill_of_section(&first);
    (void)rill_parallel(&job->stream);
}

/* Checks the cells of deposits, and counts them from 0. */
typedef struct renumbering {
    rill_stage base;
    uint64_t cells;
} renumbering;

typedef struct renumbering_sink {
    rill_sink base;
    rill_deposit *out;
} renumbering_sink;

static rill_status begin(rill_sink *sink) {
    renumbering_sink *const r = (renumbering_sink *)sink;
    r->out = rill_sink_buffer(sink, RILL_TYPE(rill_deposit));
    return r->out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const uint64_t cells = ((const renumbering *)sink->stage)->cells;
    const rill_deposit *const in = batch->data;
    rill_deposit *const out = ((renumbering_sink *)sink)->out;
    for (size_t i = 0, n = batch->count; i < n; i++) {
        out[i] = (rill_deposit){in[i].cell - 1, in[i].value};
        if (out[i].cell >= cells)
            return rill_fail(RILL_ERR_ARGUMENT, "the cell %" PRId64 " is not from 1 to %" PRIu64,
                             (int64_t)in[i].cell, cells);
    }
    batch->data = out;
    return RILL_OK;
}

rill_stream rill_private_fortran_deposits(const rill_section *x, const rill_section *cell,
                                          const rill_section *mask, int64_t n) {
    static const rill_stage_ops ops = {.name = "cells",
                                       .traits = RILL_STAGE_PURE_MAP,
                                       .sink_size = sizeof(renumbering_sink),
                                       .begin = begin,
                                       .accept = accept};
    rill_section values;
    rill_section cells;
    if (n < 0)
        return rill_stream_failed(rill_fail(RILL_ERR_ARGUMENT, "n is %" PRId64 ", below 0", n));
    rill_status status = adopt_floats(&values, x, "the array");
    if (!status) status = adopt(&cells, cell, "cell");
    if (!status)
        status = expect(cells.type.kind == RILL_I32 || cells.type.kind == RILL_I64, &cells, "cell");
    if (!status) status = conform(&cells, &values, "cell");
    if (!status) status = put_mask(&cells, mask);
    if (status) return rill_stream_failed(status);
    rill_stream s = rill_zip_sections(&cells, &values);
    renumbering *const stage = rill_append(rill_parallel(&s), &ops, sizeof *stage);
    if (stage) stage->cells = (uint64_t)n;
    return s;
}

rill_status rill_private_fortran_end(rill_status status, const rill_op *op, double *out, size_t n) {
    if (!status) return RILL_OK;
    for (size_t i = 0; out && n <= RILL_MAX_CELLS && i < n; i++) out[i] = NAN;
    if (status == RILL_ERR_EMPTY) return RILL_OK;
    return rill_fail_within(status, "rill_%s",
                            !op                   ? "deposit"
                            : *op == RILL_OP_DOT  ? "dot_product"
                            : *op == RILL_OP_MEAN ? "mean"
                                                  : "sum");
}
