/* A draft lies in a hidden folder of its own, so a signal can remove whatever a library has put
 * beside it too. */
#include "tool/draft.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const int endings[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
enum { ENDINGS = sizeof endings / sizeof endings[0] };

static char folder[PATH_MAX];
static pthread_t writer;

/* It runs in a signal's handler, where readdir may not. glibc has getdents64 only from 2.30. */
static void remove_folder(void) {
    _Alignas(struct dirent64) char entries[4096];
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const ssize_t size = syscall(SYS_getdents64, fd, entries, sizeof entries);
    for (ssize_t at = 0; at < size;) {
        const struct dirent64 *const entry = (const void *)(entries + at);
        (void)unlinkat(fd, entry->d_name, 0);
        at += entry->d_reclen;
    }
    (void)close(fd);
    (void)rmdir(folder);
}

/* Only the writer cleans up, as it cannot create a file meanwhile. */
static void end_on(int number) {
    if (!pthread_equal(pthread_self(), writer)) {
        (void)pthread_kill(writer, number);
        return;
    }
    remove_folder();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static rill_status unsaved(const char *path, int error) {
    return rill_fail(RILL_ERR_IO, "%s: cannot be saved: %s", path, strerror(error));
}

/* Signals that were ignored, as under nohup, stay so. Returns 0 or an errno. */
static int make_folder(struct sigaction before[ENDINGS]) {
    struct sigaction action = {.sa_handler = end_on, .sa_flags = SA_RESTART};
    sigset_t mask;
    writer = pthread_self();
    (void)sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < ENDINGS; i++) (void)sigaddset(&action.sa_mask, endings[i]);
    (void)pthread_sigmask(SIG_BLOCK, &action.sa_mask, &mask);
    for (size_t i = 0; i < ENDINGS; i++) {
        (void)sigaction(endings[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN) (void)sigaction(endings[i], &action, NULL);
    }
    const int error = mkdtemp(folder) ? 0 : errno;
    if (error) *folder = '\0';
    (void)pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return error;
}

static rill_status publish(const char *draft, const char *path) {
    const int fd = open(draft, O_RDONLY | O_CLOEXEC);
    const int error = fd >= 0 && fsync(fd) == 0 && rename(draft, path) == 0 ? 0 : errno;
    if (fd >= 0) (void)close(fd);
    return error ? unsaved(path, error) : RILL_OK;
}

static rill_status rename_in_message(rill_status status, const char *draft, const char *path) {
    char message[2 * PATH_MAX];
    (void)snprintf(message, sizeof message, "%s", rill_last_error());
    const char *const at = strstr(message, draft);
    if (!at) return status;
    return rill_fail(status, "%.*s%s%s", (int)(at - message), message, path, at + strlen(draft));
}

rill_status cli_write_whole(const char *path,
                            rill_status (*write)(void *context, const char *draft), void *context) {
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return rill_fail(RILL_ERR_IO, "%s: cannot be saved, as it is not a regular file", path);
    const char *const slash = strrchr(path, '/');
    const int length = snprintf(folder, sizeof folder, "%.*s.rill-XXXXXX",
                                slash ? (int)(slash + 1 - path) : 0, path);
    if (length < 0 || (size_t)length >= sizeof folder) return unsaved(path, ENAMETOOLONG);
    struct sigaction before[ENDINGS];
    const int error = make_folder(before);
    char draft[sizeof folder + sizeof "/draft"];
    (void)snprintf(draft, sizeof draft, "%s/draft", folder);
    rill_status status = error ? unsaved(path, error) : write(context, draft);
    if (!error) {
        status = status ? rename_in_message(status, draft, path) : publish(draft, path);
        remove_folder();
    }
    for (size_t i = 0; i < ENDINGS; i++) (void)sigaction(endings[i], &before[i], NULL);
    return status;
}
