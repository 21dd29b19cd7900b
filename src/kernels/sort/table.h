/* The sorting kernels, in the form that the including file describes. */
#include "kernels/sort/quickselect.h"
#include "kernels/sort/runs.h"
#include "kernels/sort/words.h"

const rill_sort_kernels FORM_TABLE = {
    .to_words = to_words,
    .from_words = from_words,
    .sort = quicksort,
    .select = quickselect,
    .classify = classify,
    .copy_run = copy_run,
};
