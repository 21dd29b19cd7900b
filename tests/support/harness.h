/* A thin layer over CUnit. TEST(name) { ... } registers itself. A test program runs all of its
 * tests, or those whose names contain its argument. Assert on the main thread only. */
#ifndef RILL_TESTS_HARNESS_H
#define RILL_TESTS_HARNESS_H

#include <CUnit/CUnit.h>
#include <rill.h>

RILL_BEGIN_DECLS

void test_register(const char *file, const char *name, void (*body)(void), bool isolated);
bool test_check(bool ok, const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool test_check_status(rill_status got, rill_status want, const char *words, const char *file,
                       int line);
bool test_check_int(int64_t got, int64_t want, const char *text, const char *file, int line);
bool test_check_bits(double got, double want, const char *text, const char *file, int line);

/* Runs an ISOLATED_TEST in a new process, with a null-ended list of "NAME=value" added to its
 * environment. Returns whether it passed. It is skipped if its name or one of those settings is a
 * word of RILL_TESTS_LEFT_OUT. */
bool run_isolated(const char *name, ...) __attribute__((sentinel));

/* The path of a file under RILL_TEST_DATA, valid until the next call. If that is unset, says that
 * the test is skipped and returns null. */
const char *test_data(const char *relative);

/* A seeded generator (SplitMix64): 64 bits, an integer below n, and a double in [0, 1). */
uint64_t random_bits(uint64_t *seed);
uint64_t random_below(uint64_t *seed, uint64_t n);
double random_unit(uint64_t *seed);

/* Makes a stream sequential for 0 threads, and otherwise parallel. */
rill_stream *on_threads(rill_stream *s, int threads);

RILL_END_DECLS

#define REGISTER_TEST(name, isolated)                                \
    static void test_##name(void);                                   \
    __attribute__((constructor)) static void register_##name(void) { \
        test_register(__FILE__, #name, test_##name, isolated);       \
    }                                                                \
    static void test_##name(void)
#define TEST(name) REGISTER_TEST(name, false)
#define ISOLATED_TEST(name) REGISTER_TEST(name, true)

/* Each yields whether it held. */
#define CHECK(ok) test_check((ok), __FILE__, __LINE__, "%s", #ok)
#define CHECK_THAT(ok, ...) test_check((ok), __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_OK(call) test_check_status((call), RILL_OK, "", __FILE__, __LINE__)
#define CHECK_FAILS(call, status, words) \
    test_check_status((call), status, words, __FILE__, __LINE__)
#define CHECK_INT(got, want) \
    test_check_int((int64_t)(got), (int64_t)(want), #got, __FILE__, __LINE__)
#define CHECK_BITS(got, want) test_check_bits((got), (want), #got, __FILE__, __LINE__)

/* Sequential, then 1, 2, 3 and 8 threads. */
#define FOR_THREADS(t) for (int t = 0; (t) <= 8; (t) = (t) == 3 ? 8 : (t) + 1)

#endif
