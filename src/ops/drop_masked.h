#ifndef RILL_OPS_DROP_MASKED_H
#define RILL_OPS_DROP_MASKED_H

#include <rill/stream.h>

/* For a new stream whose source leaves a mask in its worker's form, with `dropped` at 0. Adds the
 * step that drops what that masks. */
void rill_drop_masked(rill_stream *s);

#endif
