/* Public structs that start with their own size, and so may come from an older or a newer header.
 * This is inline because librill-hdf5 needs it too. */
#ifndef RILL_BASE_SIZED_H
#define RILL_BASE_SIZED_H

#include "base/arith.h"

#include <rill/status.h>

#include <string.h>

/* The size of a struct that ended with `member`. Name the last member of the first release, and
 * never a later one: old programs go on passing that size. */
#define RILL_SIZE_THROUGH(T, member) (offsetof(T, member) + sizeof(__typeof__(((T *)0)->member)))

/* No struct of rill's will grow this large, so such a size was never filled in. */
enum { RILL_LARGEST_STRUCT = 4096 };

/* Copies `given` into `copy`, of `size` bytes, and zeroes the members that it lacks. Those that
 * only it has are passed over. After a failure all of `copy` is zero. */
static inline rill_status rill_adopt_known(void *copy, size_t size, size_t first_size,
                                           const void *given, const char *what) {
    size_t given_size;
    memset(copy, 0, size);
    if (!given) return rill_fail(RILL_ERR_ARGUMENT, "the %s is null", what);
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < first_size || given_size > RILL_LARGEST_STRUCT)
        return rill_fail(RILL_ERR_ARGUMENT, "the struct_size of the %s is %zu, not %zu", what,
                         given_size, size);
    memcpy(copy, given, rill_least(size, given_size));
    return RILL_OK;
}

/* The same, but fails if a member that only `given` has is set, and then keeps the copy. */
static inline rill_status rill_adopt_struct(void *copy, size_t size, size_t first_size,
                                            const void *given, const char *what) {
    const rill_status status = rill_adopt_known(copy, size, first_size, given, what);
    size_t given_size;
    memcpy(&given_size, copy, sizeof given_size);
    for (size_t i = size; i < given_size; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): it has that many bytes */
        if (((const unsigned char *)given)[i])
            return rill_fail(RILL_ERR_ARGUMENT, "a member of the %s needs a newer version of rill",
                             what);
    return status;
}

#endif
