#include "cli/diff/side.h"

#include <rill.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool marks_with_nan(const rill_dataset *d, const char *name) {
    const rill_attribute *const a = rill_dataset_attribute(d, name);
    for (size_t i = 0; a && !a->text && a->kind >= RILL_F32 && i < a->count; i++)
        if (isnan(a->kind == RILL_F32 ? ((const float *)a->values)[i]
                                      : ((const double *)a->values)[i]))
            return true;
    return false;
}

rill_status diff_side_open(diff_side *side, const rill_catalog *catalog,
                           const rill_dataset *dataset, bool raw, int threads, size_t cells) {
    *side = (diff_side){.dataset = dataset, .threads = threads};
    side->options = (rill_dataset_options){
        .struct_size = sizeof side->options, .raw = raw, .renumber = true, .characters = true};
    uint32_t applied = 0;
    rill_dataset_options asking = side->options;
    asking.applied = &applied;
    rill_stream unread = rill_of_dataset(dataset, &asking);
    const rill_kind kind = rill_stream_type(&unread).kind;
    const rill_status status = rill_stream_status(&unread);
    rill_close(&unread);
    if (status) return status;
    side->kind = kind >= RILL_F32 ? RILL_F64 : kind == RILL_U64 ? RILL_U64 : RILL_I64;
    const bool masks = (applied & (RILL_CF_FILL | RILL_CF_RANGE)) ||
                       (!raw && strcmp(rill_catalog_format_name(catalog), "netCDF") == 0);
    const bool ambiguous =
        !masks || marks_with_nan(dataset, "_FillValue") || marks_with_nan(dataset, "missing_value");
    side->nan_state = ambiguous ? DIFF_GAP : DIFF_NAN;
    side->numbers = calloc(cells + 1, sizeof *side->numbers);
    side->states = malloc(cells + 1);
    return side->numbers && side->states ? RILL_OK : rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
}

void diff_side_close(diff_side *side) {
    free(side->numbers);
    free(side->states);
}

/* Masked integers never arrive, and masked floats arrive as NaN. The state counts the NaNs. */
static rill_status place_values(const void *context, void *state, const rill_batch *batch,
                                void *running) {
    const diff_side side = *(const diff_side *)context;
    const diff_number *const values = batch->data;
    uint64_t nans = 0;
    (void)running;
    for (size_t i = 0; i < batch->count; i++) {
        const uint64_t at = rill_batch_position(batch, i);
        const bool nan = side.kind == RILL_F64 && isnan(values[i].f64);
        side.numbers[at] = values[i];
        side.states[at] = nan ? DIFF_MISSING : DIFF_NUMBER;
        nans += nan;
    }
    *(uint64_t *)state += nans;
    return RILL_OK;
}

static rill_status place_stored_nans(const void *context, void *state, const rill_batch *batch,
                                     void *running) {
    const diff_side *const side = context;
    const double *const values = batch->data;
    (void)state, (void)running;
    for (size_t i = 0; i < batch->count; i++)
        if (isnan(values[i])) side->states[rill_batch_position(batch, i)] = side->nan_state;
    return RILL_OK;
}

RILL_COMBINER(add_counts, uint64_t, left, right) {
    *left += *right;
}

static rill_status scatter(const diff_side *side, const rill_dataset_options *options,
                           rill_accumulator_fn *place, uint64_t *nans) {
    const rill_accumulator placing = {.struct_size = sizeof placing,
                                      .input = rill_numeric_type(side->kind),
                                      .output = RILL_TYPE(uint64_t),
                                      .batch = {place}};
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = RILL_UNORDERED | RILL_POSITIONS,
                                    .accumulator = &placing,
                                    .combiner = add_counts};
    rill_stream s = rill_of_dataset(side->dataset, options);
    rill_convert(rill_threads(&s, side->threads), side->kind);
    return rill_collect(&s, rill_collector_of(&def, side), nans, sizeof *nans);
}

/* Only a second, undecoded reading tells a stored NaN from a masked value. */
rill_status diff_side_load(diff_side *side, const char *slice, size_t n) {
    rill_dataset_options options = side->options;
    options.slice = slice;
    uint64_t nans = 0;
    memset(side->states, DIFF_MISSING, n);
    const rill_status status = scatter(side, &options, place_values, &nans);
    if (status || !nans || side->dataset->stored < RILL_F32) return status;
    options.raw = true;
    return scatter(side, &options, place_stored_nans, &nans);
}

uint64_t diff_size(const rill_dataset *dataset) {
    uint64_t size = 1;
    for (size_t k = 0; k < dataset->rank; k++)
        if (__builtin_mul_overflow(size, dataset->dimensions[k].length, &size)) size = UINT64_MAX;
    return size;
}
