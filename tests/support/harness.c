#include "tests/support/harness.h"

#include <CUnit/Basic.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TESTS = 1024, MAX_SETTINGS = 16, MAX_REPORTED = 40 };

static struct {
    const char *file;
    const char *name;
    void (*body)(void);
    bool isolated;
} tests[MAX_TESTS];
static size_t test_count;
static char *program;

/* Past the limit a test still gets one failure, or CUnit would say that it passed. */
static bool is_one_too_many(void) {
    static CU_pTest last_to_fail;
    const bool again = last_to_fail == CU_get_current_test();
    last_to_fail = CU_get_current_test();
    return again && CU_get_number_of_failure_records() >= MAX_REPORTED;
}

void test_register(const char *file, const char *name, void (*body)(void), bool isolated) {
    if (test_count == MAX_TESTS) abort();
    tests[test_count].file = file;
    tests[test_count].name = name;
    tests[test_count].body = body;
    tests[test_count++].isolated = isolated;
}

bool test_check(bool ok, const char *file, int line, const char *format, ...) {
    char text[2048] = "";
    if (!ok) {
        if (is_one_too_many()) return false;
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
    }
    return CU_assertImplementation(ok, (unsigned)line, text, file, "", CU_FALSE);
}

bool test_check_status(rill_status got, rill_status want, const char *words, const char *file,
                       int line) {
    return test_check(got == want && strstr(rill_last_error(), words), file, line,
                      "got %s (%s), not %s (%s)", rill_status_name(got), rill_last_error(),
                      rill_status_name(want), words);
}

bool test_check_int(int64_t got, int64_t want, const char *text, const char *file, int line) {
    return test_check(got == want, file, line, "%s is %" PRId64 ", not %" PRId64, text, got, want);
}

bool test_check_bits(double got, double want, const char *text, const char *file, int line) {
    uint64_t bits[2];
    memcpy(&bits[0], &got, sizeof got);
    memcpy(&bits[1], &want, sizeof want);
    return test_check(bits[0] == bits[1], file, line, "%s is %.17g (%a), not %.17g (%a)", text, got,
                      got, want, want);
}

static bool left_out(const char *word) {
    const char *const list = getenv("RILL_TESTS_LEFT_OUT");
    const size_t n = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at++) {
        if ((at != list && at[-1] != ' ') || (at[n] && at[n] != ' ')) continue;
        printf("skipped %s, as RILL_TESTS_LEFT_OUT asks ... ", word);
        return true;
    }
    return false;
}

bool run_isolated(const char *name, ...) {
    char *command[MAX_SETTINGS + 5] = {"env"};
    size_t n = 1;
    va_list settings;
    va_start(settings, name);
    while (n <= MAX_SETTINGS && (command[n] = va_arg(settings, char *))) n++;
    va_end(settings);
    for (size_t i = 1; i < n; i++)
        if (left_out(command[i])) return true;
    if (left_out(name)) return true;
    command[n++] = program;
    command[n++] = "--isolated";
    command[n] = (char *)name;

    pid_t child;
    int status;
    (void)fflush(stdout);
    if (posix_spawnp(&child, "env", NULL, NULL, command, environ) != 0) return false;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

const char *test_data(const char *relative) {
    static char path[4096];
    const char *root = getenv("RILL_TEST_DATA");
    if (!root || !*root) {
        printf("skipped, as RILL_TEST_DATA is unset ... ");
        return NULL;
    }
    (void)snprintf(path, sizeof path, "%s/%s", root, relative);
    return path;
}

uint64_t random_bits(uint64_t *seed) {
    uint64_t z = *seed += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

uint64_t random_below(uint64_t *seed, uint64_t n) {
    return random_bits(seed) % n;
}

double random_unit(uint64_t *seed) {
    return (double)(random_bits(seed) >> 11) * 0x1p-53;
}

rill_stream *on_threads(rill_stream *s, int threads) {
    return threads ? rill_threads(s, threads) : rill_sequential(s);
}

int main(int argc, char **argv) {
    const bool isolated = argc == 3 && strcmp(argv[1], "--isolated") == 0;
    const char *wanted = argc > 1 ? argv[argc - 1] : "";
    program = argv[0];
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    if (CU_initialize_registry() != CUE_SUCCESS) return 1;

    for (size_t i = 0; i < test_count; i++) {
        if (tests[i].isolated != isolated) continue;
        if (isolated ? strcmp(tests[i].name, wanted) != 0 : !strstr(tests[i].name, wanted))
            continue;
        const char *file = basename(tests[i].file);
        CU_pSuite suite = CU_get_suite(file);
        if (!suite) suite = CU_add_suite(file, NULL, NULL);
        if (!CU_add_test(suite, tests[i].name, tests[i].body)) return 1;
    }
    if (isolated) {
        CU_run_all_tests();
        CU_basic_show_failures(CU_get_failure_list());
    } else {
        CU_basic_set_mode(CU_BRM_VERBOSE);
        CU_basic_run_tests();
    }
    /* CUnit's own result is 0 even when tests fail. */
    const bool passed = CU_get_number_of_failure_records() == 0 && CU_get_number_of_tests_run() > 0;
    CU_cleanup_registry();
    return !passed;
}
