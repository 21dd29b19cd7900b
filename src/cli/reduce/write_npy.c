/* A result in version 1 of NumPy's format, with NaN for a missing cell. */
#include "cli/reduce/write.h"

#include <inttypes.h>
#include <math.h>

/* Integers have no NaN, so with a missing cell they must all be doubles. */
static rill_status settle_type(reduce_result *result) {
    reduce_numbers *const cells = &result->cells;
    size_t missing = 0;
    for (size_t i = 0; result->counts && i < cells->count; i++) missing += result->counts[i] == 0;
    if (!missing) return RILL_OK;
    for (size_t i = 0; i < cells->count; i++)
        if ((double)reduce_number(cells, i) != reduce_number(cells, i))
            return rill_fail(RILL_ERR_TYPE, "a .npy file cannot hold both missing cells and "
                                            "integers past 2^53; write .nc or .csv");
    double *const values = reduce_as_doubles(cells);
    for (size_t i = 0; i < cells->count; i++) values[i] = result->counts[i] == 0 ? NAN : values[i];
    return RILL_OK;
}

rill_status reduce_write_npy(FILE *out, const reduce_job *job, reduce_result *result) {
    enum { PREFIX = 10, ALIGNMENT = 64 };
    const rill_status status = settle_type(result);
    if (status) return status;
    const reduce_numbers *const cells = &result->cells;
    const reduce_variable *const data = &job->field.data;
    char header[ALIGNMENT + RILL_MAX_AXES * sizeof "18446744073709551615, "];
    int n =
        sprintf(header, "{'descr': '%c%c8', 'fortran_order': False, 'shape': (",
                __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', *rill_kind_name(cells->kind));
    for (size_t k = 0; k < data->rank; k++)
        if (!(job->axes >> k & 1))
            n += sprintf(header + n, "%" PRIu64 ", ", data->dimensions[k].length);
    n += sprintf(header + n, ")}");
    const int length = (PREFIX + n) / ALIGNMENT * ALIGNMENT + ALIGNMENT - PREFIX;
    (void)fprintf(out, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length % 256, length / 256, length - 1,
                  header);
    (void)fwrite(cells->data, sizeof(double), cells->count, out);
    return RILL_OK;
}
