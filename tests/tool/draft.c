#include "tool/draft.h"
#include "tests/support/harness.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct trial {
    int signal;
    bool elsewhere; /* another thread gets it */
    bool ignored;
} trial;

static void *suffer(void *context) {
    (void)raise(((const trial *)context)->signal);
    return NULL;
}

static bool touch(const char *path) {
    FILE *const file = fopen(path, "w");
    return file && fclose(file) == 0;
}

static rill_status write_and_suffer(void *context, const char *draft) {
    char beside[256];
    pthread_t other;
    (void)snprintf(beside, sizeof beside, "%s.lock", draft);
    if (!touch(draft) || !touch(beside)) return rill_fail(RILL_ERR_IO, "no draft");
    if (!((const trial *)context)->elsewhere) return suffer(context) ? RILL_ERR_IO : RILL_OK;
    if (!pthread_create(&other, NULL, suffer, context)) (void)pthread_join(other, NULL);
    return RILL_OK;
}

static void check_trial(trial t) {
    char folder[] = "draft-XXXXXX";
    char path[64];
    if (!CHECK(mkdtemp(folder))) return;
    (void)snprintf(path, sizeof path, "%s/out", folder);
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(t.signal, t.ignored ? SIG_IGN : SIG_DFL);
        _exit(cli_write_whole(path, write_and_suffer, &t) != RILL_OK);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child);
    if (t.ignored)
        CHECK(status == 0 && unlink(path) == 0);
    else
        CHECK(WIFSIGNALED(status) && WTERMSIG(status) == t.signal);
    CHECK_THAT(rmdir(folder) == 0, "signal %d left something in %s", t.signal, folder);
}

TEST(a_signal_leaves_no_draft) {
    check_trial((trial){.signal = SIGTERM});
    check_trial((trial){.signal = SIGINT});
    check_trial((trial){.signal = SIGHUP});
    check_trial((trial){.signal = SIGTERM, .elsewhere = true});
    check_trial((trial){.signal = SIGHUP, .ignored = true});
}

static rill_status refuse(void *context, const char *draft) {
    (void)context;
    return rill_fail(RILL_ERR_IO, "%s: %s", draft, touch(draft) ? "is full" : "no draft");
}

TEST(a_failure_names_the_file_and_leaves_no_draft) {
    char folder[] = "draft-XXXXXX";
    char path[64];
    if (!CHECK(mkdtemp(folder))) return;
    (void)snprintf(path, sizeof path, "%s/out", folder);
    CHECK_FAILS(cli_write_whole(path, refuse, NULL), RILL_ERR_IO, "/out: is full");
    CHECK(rmdir(folder) == 0);
}
