/* Tells the user what a file is when it is not what rill was asked to read. Both functions take the
 * first n bytes of the file, and their messages read on from its name. */
#ifndef RILL_IO_SIGNATURE_H
#define RILL_IO_SIGNATURE_H

#include <rill/types.h>

/* Enough to find HDF5's signature behind a user block of up to 4 KiB. */
enum { RILL_SIGNATURE_BYTES = 4096 + 8 };

/* Fails with RILL_ERR_FORMAT, for a file that lacks the .npy magic. */
rill_status rill_refuse_as_npy(const uint8_t *bytes, size_t n);

/* Fails with RILL_ERR_FORMAT if the file is plainly not a raw array of values of this size. */
rill_status rill_check_as_raw(const uint8_t *bytes, size_t n, const char *path,
                              uint64_t value_size);

#endif
