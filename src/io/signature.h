/* Tells the user what a file is when it is not what rill was asked to read. Both functions fail
 * with RILL_ERR_FORMAT, and their messages read on from its name. */
#ifndef RILL_IO_SIGNATURE_H
#define RILL_IO_SIGNATURE_H

#include "io/format.h"

/* For a file that none of these formats took. */
rill_status rill_refuse_unknown(const rill_probe *file, const rill_format *const *formats);

/* Fails only if the file is plainly not a raw array of values of this size. */
rill_status rill_check_as_raw(const rill_probe *file, uint64_t value_size);

#endif
