/* opens FOLDER COMMAND...: runs the command, and lists in FOLDER.opened what it opened there. */
#include <limits.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (argc < 3 || inotify_add_watch(watcher, argv[1], IN_OPEN) < 0) return 99;
    const pid_t child = fork();
    if (child == 0) _exit(execvp(argv[2], argv + 2));
    int status = -1;
    char path[PATH_MAX];
    (void)waitpid(child, &status, 0);
    (void)snprintf(path, sizeof path, "%s.opened", argv[1]);
    FILE *const out = fopen(path, "w");
    if (!out) return 99;
    _Alignas(struct inotify_event) char events[4096];
    for (ssize_t size; (size = read(watcher, events, sizeof events)) > 0;)
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *const event = (const void *)at;
            if (event->len) (void)fprintf(out, "%s\n", event->name);
            at += sizeof *event + event->len;
        }
    return fclose(out) != 0 || status != 0;
}
