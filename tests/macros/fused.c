/* Every form of a kernel, and every place in a batch, must give the bits that unfused arithmetic
 * does. With FUSES defined they need only agree. */
#include "alone.h"

enum { N = 8 * RILL_MASK_GROUP_ };

/* gcc 12 may fuse a subtraction beside an addition, whatever it is told. */
#if __GNUC__ == 12 && defined(__FMA__)
#define MINUS +
#else
#define MINUS -
#endif

/* clang-format off */
RILL_MAPPER(cubic, rill_pair, double, p) { return p.x * p.x * p.y + p.x * p.y - 0.3; }
RILL_MAPPER(turned, rill_pair, rill_pair, p) { const rill_pair q = {p.x * 0.6 MINUS p.y * 0.8, p.y * 0.6 + p.x * 0.8}; return q; }
/* clang-format on */

static double times(double a, double b) {
    const volatile double product = a * b;
    return product;
}

static rill_pair in[N];

static void expect_same(const void *got, const void *want, size_t size, const char *name) {
    expect(!memcmp(got, want, size), "other bits", name);
}

/* Leaves in `out` what the kernel makes of one element at a time. */
static void check_rows(const rill_mapper *f, void *out) {
    rill_pair whole[N];
    for (size_t i = 0; i < N; i++) f->batch[0](NULL, in + i, 1, (char *)out + i * f->output.size);
    EACH_FORM(f, isa) {
        f->batch[isa](NULL, in, N, whole);
        expect_same(whole, out, N * f->output.size, f->name);
    }
}

int main(void) {
    for (int i = 0; i < N; i++) in[i] = (rill_pair){(i + 1) / 7.0, 3.0 / (i + 1)};
    double numbers[N];
    rill_pair pairs[N];
    check_rows(cubic, numbers);
    check_rows(turned, pairs);

    if (runs_here(RILL_ISA_AVX2)) {
        double out[2 * RILL_COLUMN_PITCH_];
        uint8_t mask[N];
        memset(mask, 1, sizeof mask);
        cubic->private_masked(NULL, in, N / RILL_MASK_GROUP_, mask, out);
        expect_same(out, numbers, sizeof numbers, "the masked loop");
        rill_pair rows[N];
        turned->private_columns(NULL, in, N, out);
        for (int i = 0; i < N; i++) rows[i] = (rill_pair){out[i], out[RILL_COLUMN_PITCH_ + i]};
        expect_same(rows, pairs, sizeof pairs, "the loop for columns");
    }

    double plain_numbers[N];
    rill_pair plain_pairs[N];
    for (int i = 0; i < N; i++) {
        const double x = in[i].x, y = in[i].y;
        plain_numbers[i] = times(times(x, x), y) + times(x, y) - 0.3;
        plain_pairs[i] =
            (rill_pair){times(x, 0.6) MINUS times(y, 0.8), times(y, 0.6) + times(x, 0.8)};
    }
#ifndef FUSES
    expect_same(numbers, plain_numbers, sizeof numbers, "unfused cubic");
    expect_same(pairs, plain_pairs, sizeof pairs, "unfused turned");
#endif
    return faults != 0;
}
