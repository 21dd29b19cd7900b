/* All the kernels, in the form that the including file describes. */
#include "kernels/forms/select.h"

const rill_kernel_table FORM_TABLE = {
    .count_kept = count_kept,
    .compress = compress,
    .kept_offsets = kept_offsets,
    .mask_not_nan = mask_not_nan,
};
