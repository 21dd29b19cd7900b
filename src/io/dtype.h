/* The types of stored values, and the ways to spell them. */
#ifndef RILL_IO_DTYPE_H
#define RILL_IO_DTYPE_H

#include <rill/types.h>

typedef struct rill_dtype {
    uint64_t size;
    char letter;  /* NumPy's: b, i, u or f for real numbers, and c, S, U, V, M, m or O */
    bool swapped; /* stored in the other byte order than this machine's */
} rill_dtype;

/* Reads the type of a .npy header, such as "<f8" or "|S10". Returns whether it is one. */
bool rill_dtype_of_descr(const char *text, rill_dtype *out);

/* Reads a user's name for a type that rill can stream, or fails with RILL_ERR_ARGUMENT. */
rill_status rill_dtype_of_name(const char *text, rill_dtype *out);

/* The kind that the type streams as, or RILL_RECORD if it cannot be streamed. */
rill_kind rill_dtype_kind(rill_dtype dtype);

/* What a type that cannot be streamed holds, such as "complex values". */
const char *rill_dtype_contents(rill_dtype dtype);

#endif
