#include "collectors/columns.h"

#include "kernels/kernels.h"

rill_batch rill_columns_take(rill_batch *rest, size_t size, const rill_worker *worker) {
    const rill_batch all = *rest;
    if (!worker->form.columns) return rill_batch_take(rest, RILL_ACCOUNT_BLOCK, size);
    rest->count = 0;
    return all;
}

static const double *lent(const rill_batch *piece, const rill_form *form, size_t k) {
    return (const double *)((uintptr_t)piece->data + k * form->pitch); /* NOLINT(*-int-to-ptr) */
}

void rill_columns_read(rill_columns *out, const rill_batch *piece, size_t width, size_t k,
                       rill_worker *worker, size_t passes) {
    const bool both = k + 1 < width;
    if (worker->form.columns || width == 1) {
        out->first = lent(piece, &worker->form, k);
        out->second = both ? lent(piece, &worker->form, k + 1) : NULL;
        return;
    }
    /* The last of an odd number is read with the one before it. */
    rill_ahead share = rill_ahead_share(&worker->ahead, passes);
    rill_kernels()->unzip((const double *)piece->data + k - !both, width, piece->count,
                          out->room[0], out->room[1], &share);
    out->first = out->room[!both];
    out->second = both ? out->room[1] : NULL;
}
