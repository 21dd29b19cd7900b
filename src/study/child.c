/* The child leads a process group, so that ending it also ends what a wrapper script started. */
#include "study/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_MS = 2000, GRACE_STEP_MS = 10 };
enum { OUTPUT, ERRORS, PIPES };

double scale_now(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* A signal that is ignored, as under nohup, stays so. */
static void choose_signals(sigset_t *set) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    (void)signal(SIGCHLD, SIG_DFL);
    (void)sigemptyset(set);
    (void)sigaddset(set, SIGCHLD);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            (void)sigaddset(set, endings[i]);
    }
}

/* The same signal often comes twice, and must not cut the tidying short. */
static void stop_watching(sigset_t *mask, int interruption) {
    if (interruption) {
        (void)fprintf(stderr, "rill: stopped by a signal (%s)\n", strsignal(interruption));
        (void)sigaddset(mask, interruption);
    }
    (void)pthread_sigmask(SIG_SETMASK, mask, NULL);
}

/* Returns 0 or an errno. */
static int start(const scale_child *child, const int *ends, const sigset_t *mask, pid_t *pid) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t setup;
    sigset_t restored;
    (void)sigemptyset(&restored);
    (void)sigaddset(&restored, SIGPIPE);
    (void)sigaddset(&restored, SIGXFSZ);
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawnattr_init(&setup);
    (void)posix_spawnattr_setsigdefault(&setup, &restored);
    (void)posix_spawnattr_setsigmask(&setup, mask);
    (void)posix_spawnattr_setflags(&setup, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                               POSIX_SPAWN_SETSIGMASK);
    int error = child->input < 0
                    ? posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0)
                    : posix_spawn_file_actions_adddup2(&files, child->input, 0);
    if (!error) error = posix_spawn_file_actions_adddup2(&files, ends[OUTPUT], child->output);
    if (!error && child->take_errors)
        error = posix_spawn_file_actions_adddup2(&files, ends[ERRORS], STDERR_FILENO);
    if (!error) error = posix_spawnp(pid, child->program, &files, &setup, child->argv, environ);
    (void)posix_spawnattr_destroy(&setup);
    (void)posix_spawn_file_actions_destroy(&files);
    return error;
}

/* It is not reaped, so its id cannot pass to another process. */
static bool has_ended(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static void stop(pid_t pid) {
    (void)kill(-pid, SIGTERM);
    for (int ms = 0; ms < GRACE_MS && !has_ended(pid); ms += GRACE_STEP_MS)
        (void)poll(NULL, 0, GRACE_STEP_MS);
    (void)kill(-pid, SIGKILL);
}

/* Passes output on until the child has ended and the pipes are empty, which need not mean closed:
 * the child may have left a daemon. False if it must be stopped. */
static bool watch(const scale_child *child, pid_t pid, const int *ends, int signals,
                  scale_outcome *out) {
    struct pollfd sources[] = {
        {ends[OUTPUT], POLLIN, 0}, {ends[ERRORS], POLLIN, 0}, {signals, POLLIN, 0}};
    for (bool ended = false;;) {
        const int ready = poll(sources, PIPES + 1, ended ? 0 : -1);
        if (ready == 0) return true;
        if (ready < 0 && errno == EINTR) continue;
        if (ready < 0) return perror("rill: poll"), false;
        struct signalfd_siginfo got;
        if (sources[PIPES].revents && read(signals, &got, sizeof got) == sizeof got) {
            if (got.ssi_signo != SIGCHLD) return out->interruption = (int)got.ssi_signo, false;
            if (!ended && has_ended(pid)) ended = true, out->seconds = scale_now() - out->seconds;
        }
        for (int i = 0; i < PIPES; i++) {
            if (!sources[i].revents) continue;
            char piece[SCALE_PIECE_BYTES];
            const ssize_t n = read(ends[i], piece, sizeof piece);
            if (n <= 0) sources[i].fd = -1;
            __typeof__(child->take) const take = i == OUTPUT ? child->take : child->take_errors;
            if (n > 0 && take && !take(child->ctx, piece, (size_t)n)) return false;
        }
    }
}

static void see_out(const scale_child *child, pid_t pid, const int *ends, int signals,
                    scale_outcome *out) {
    const bool ended = watch(child, pid, ends, signals, out);
    if (!ended) stop(pid);
    int status = 0;
    (void)waitpid(pid, &status, 0);
    out->ok = ended && status == 0;
    if (ended && WIFSIGNALED(status))
        (void)fprintf(stderr, "rill: %s was killed by signal %d (%s)\n", child->name,
                      WTERMSIG(status), strsignal(WTERMSIG(status)));
    else if (ended && status)
        (void)fprintf(stderr, "rill: %s failed with status %d\n", child->name, WEXITSTATUS(status));
}

static void close_end(int *end) {
    if (*end >= 0) (void)close(*end);
    *end = -1;
}

scale_outcome scale_run_child(const scale_child *child) {
    sigset_t watched, before;
    choose_signals(&watched);
    (void)pthread_sigmask(SIG_BLOCK, &watched, &before);
    scale_outcome out = {0};
    int output[2] = {-1, -1}, errors[2] = {-1, -1};
    const int signals = signalfd(-1, &watched, SFD_CLOEXEC);
    if (signals < 0 || pipe2(output, O_CLOEXEC) != 0 ||
        (child->take_errors && pipe2(errors, O_CLOEXEC) != 0)) {
        out.start_error = errno;
    } else {
        pid_t pid = 0;
        out.seconds = scale_now();
        out.start_error = start(child, (int[]){output[1], errors[1]}, &before, &pid);
        close_end(&output[1]);
        close_end(&errors[1]);
        if (!out.start_error) see_out(child, pid, (int[]){output[0], errors[0]}, signals, &out);
    }
    for (int i = 0; i < 2; i++) close_end(&output[i]), close_end(&errors[i]);
    if (signals >= 0) (void)close(signals);
    if (out.start_error)
        (void)fprintf(stderr, "rill: cannot run %s: %s\n", child->name, strerror(out.start_error));
    stop_watching(&before, out.interruption);
    return out;
}

int scale_pause(int milliseconds) {
    sigset_t watched, before;
    choose_signals(&watched);
    (void)sigdelset(&watched, SIGCHLD);
    (void)pthread_sigmask(SIG_BLOCK, &watched, &before);
    const struct timespec time = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    const int got = sigtimedwait(&watched, NULL, &time), interruption = got > 0 ? got : 0;
    stop_watching(&before, interruption);
    return interruption;
}

void scale_obey(int interruption) {
    if (!interruption) return;
    sigset_t set;
    (void)sigemptyset(&set);
    (void)sigaddset(&set, interruption);
    (void)raise(interruption);
    (void)pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}
