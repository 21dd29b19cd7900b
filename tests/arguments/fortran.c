#include "tests/arguments/spoil.h"

#include <rill/fortran.h>

#include <string.h>

/* A failure leaves NaN here. */
static double out[4];

#define FLOATS OR_BAD(sized(SECTION(4)), CELLS(4), TYPE, "cannot hold i32")
#define INTEGERS(n) OR_BAD(CELLS(n), SECTION(4), TYPE, "cannot hold f64")
#define CONFORMING OR_BAD(4, 3, ARGUMENT, "has the shape (3)")
#define MASK options(INTEGERS(CONFORMING))

TEST(calls_for_fortran) {
    ROW(rill_fortran_reduce(OR_BAD(RILL_OP_SUM, RILL_OP_MIN, ARGUMENT, "op"), FLOATS,
                            OR_BAD(NULL, SECTION(4), ARGUMENT, "not null"), MASK, NULL, NEEDED(out),
                            OR_BAD(1, SIZE_MAX, TYPE, "bytes")));
    ROW(rill_fortran_reduce(RILL_OP_DOT, FLOATS, sized(SECTION(CONFORMING)), MASK,
                            &(int64_t){POSITIVE(OR_BAD(1, 2, ARGUMENT, "dim is 2"))}, NEEDED(out),
                            OR_BAD(1, SIZE_MAX, ARGUMENT, "cells")));
    ROW(rill_fortran_deposit(FLOATS, sized(INTEGERS(CONFORMING)), MASK, NEEDED(out),
                             OR_BAD(OR_BAD(4, 3, ARGUMENT, "cell 4"), -1, ARGUMENT, "below 0")));
    rill_total total = {0};
    ROW(rill_fortran_add(NEEDED(&total), FLOATS, options(SECTION(CONFORMING)), MASK));
}

TEST(a_message_for_fortran_is_cut_or_padded) {
    char text[] = "######";
    (void)rill_fail(RILL_ERR_IO, "abc");
    rill_fortran_message(NULL, 5);
    rill_fortran_message(text, 2);
    CHECK(!strcmp(text, "ab####"));
    rill_fortran_message(text, 5);
    CHECK(!strcmp(text, "abc  #"));
}
