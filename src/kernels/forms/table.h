/* All the kernels, in the form that the including file describes. */
#include "kernels/forms/binning.h"
#include "kernels/forms/bounds.h"
#include "kernels/forms/bytes.h"
#include "kernels/forms/columns.h"
#include "kernels/forms/compress.h"
#include "kernels/forms/float_sums.h"
#include "kernels/forms/hashing.h"
#include "kernels/forms/integer_sums.h"
#include "kernels/forms/key_masks.h"
#include "kernels/forms/levels.h"
#include "kernels/forms/masks.h"
#include "kernels/forms/products.h"
#include "kernels/forms/quick_sum.h"
#include "kernels/forms/running_sums.h"
#include "kernels/forms/sift.h"
#include "kernels/forms/streaming.h"
#include "kernels/forms/tiles.h"

const rill_kernel_table FORM_TABLE = {
    .count_kept = count_kept,
    .mask_both = mask_both,
    .fill_dropped = fill_dropped,
    .compress = compress,
    .kept_offsets = kept_offsets,
    .mask_not_nan = mask_not_nan,
    .mask_keys = mask_keys,
    .exponents = exponents,
#if FORM_BYTES > 16
    .add_quickly = add_quickly,
    .add_rows_quickly = add_rows_quickly,
    .add_products_quickly = add_products_quickly,
#endif
    .add_sliced = add_sliced,
    .add_direct = add_direct,
    .split_products = split_products,
    .add_to_levels = add_to_levels,
    .sum_integers = sum_integers,
    .running_sums = running_sums,
    .add_across = add_across,
    .add_floats_across = add_floats_across,
    .sum_rows = sum_rows,
    .round_levels = round_levels,
    .count_across = count_across,
    .to_scores = to_scores,
    .best_across = best_across,
    .copy_far = copy_far,
    .settle_far = settle_far,
    .swap_bytes = swap_bytes,
    .to_doubles = to_doubles,
    .guess_slots = guess_slots,
    .unzip = unzip,
    .key_bounds = key_bounds,
    .extreme_key = extreme_key,
    .find_key = find_key,
    .sift = sift,
    .list_at_most = list_at_most,
    .mix_words = mix_words,
    .probe = probe,
};
