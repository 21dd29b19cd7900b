/* The tokens of the Python literals that a .npy header is written in. */
#ifndef RILL_IO_LITERAL_H
#define RILL_IO_LITERAL_H

#include "io/axes.h"

/* The first failure sticks and ends the text, so that a parser checks `status` once. */
typedef struct rill_literal {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
    bool utf8; /* or else Latin-1 */
    rill_status status;
} rill_literal;

/* Fails with RILL_ERR_FORMAT, saying what should have come next. */
void rill_literal_expected(rill_literal *in, const char *what);

/* Fails with RILL_ERR_LIMIT: there are more than `limit` of `what`. */
void rill_literal_too_many(rill_literal *in, int limit, const char *what);

/* The next character that is not a space, left unread, or -1 at the end. */
int rill_literal_peek(rill_literal *in);

/* Both read the token if it comes next. Otherwise one returns false, and the other fails. */
bool rill_literal_accept(rill_literal *in, const char *token);
void rill_literal_require(rill_literal *in, const char *token);

/* Call before each item of a sequence: reads the comma after the last one and returns true, or
 * reads `closer` and returns false. A trailing comma is allowed. */
bool rill_literal_more(rill_literal *in, bool first, const char *closer);

/* Reads a string as null-ended UTF-8, with its escapes resolved, into `size` >= 1 bytes. */
void rill_literal_string(rill_literal *in, char *out, size_t size);

/* Reads an integer or a tuple of them, as extents. One past 64 bits stops at UINT64_MAX. */
void rill_literal_shape(rill_literal *in, rill_axes *out);

#endif
