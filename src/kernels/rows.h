/* Elements that lie in rows, with a gap after each. */
#ifndef RILL_KERNELS_ROWS_H
#define RILL_KERNELS_ROWS_H

#include <stddef.h>

/* The first and the last may be only parts of a row. */
typedef struct rill_rows {
    size_t first; /* how many elements are left in the first */
    size_t length;
    ptrdiff_t gap; /* from the end of one to the start of the next, in elements */
} rill_rows;

#endif
