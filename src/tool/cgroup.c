#include "tool/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the process is in one hierarchy. */
typedef struct cgroup {
    const char *path;
    bool unified; /* version 2 */
} cgroup;

static bool join(char out[PATH_MAX], const char *a, const char *b, const char *c) {
    return snprintf(out, PATH_MAX, "%s%s%s", a, b, c) < PATH_MAX;
}

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return join(path, folder, "/", name) ? fopen(path, "r") : NULL;
}

/* A file's first or second word as a number, or 0. */
static double number_in(const char *folder, const char *name, bool second) {
    char line[64];
    FILE *const file = open_in(folder, name);
    if (!file) return 0;
    const char *word = fgets(line, sizeof line, file);
    (void)fclose(file);
    if (word && second) word = strchr(word, ' ');
    return word ? (double)strtoll(word, NULL, 10) : 0;
}

/* No limit is written "max", or in version 1 "-1". */
static double quota_in(const char *folder, bool unified) {
    const double time = number_in(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    const double period = number_in(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return time > 0 && period > 0 ? time / period : HUGE_VAL;
}

static bool lists_cpu(char *commas) {
    while (commas)
        if (strcmp(strsep(&commas, ","), "cpu") == 0) return true;
    return false;
}

/* The table of mounts writes a space, a tab, a newline or a backslash as three octal digits. */
static const char *unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; to++) {
        const bool escaped = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = *from;
        if (escaped) *to = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
        from += escaped ? 4 : 1;
    }
    *to = 0;
    return text;
}

/* What follows `top` in `path`, or null if the path is not under it. A path that leaves the
 * process's cgroup namespace starts with "/..". */
static const char *below(const char *top, const char *path) {
    const size_t length = strcmp(top, "/") ? strlen(top) : 0;
    if (strncmp(path, top, length) != 0) return NULL;
    const char *const rest = path + length;
    const bool climbs = strcmp(rest, "/..") == 0 || strncmp(rest, "/../", 4) == 0;
    return !climbs && (!*rest || *rest == '/') ? rest : NULL;
}

/* `line` describes a mount: three fields, the part of the hierarchy that it shows, where it does
 * so, and after a lone dash its type, source and options. */
static double quota_under_mount(const char *root, char *line, cgroup group) {
    char *tail = strstr(line, " - ");
    if (!tail) return HUGE_VAL;
    *tail = 0;
    tail += 3;
    const char *const type = strsep(&tail, " ");
    (void)strsep(&tail, " ");
    if (strcmp(type, group.unified ? "cgroup2" : "cgroup") != 0) return HUGE_VAL;
    if (!group.unified && !lists_cpu(strsep(&tail, "\n"))) return HUGE_VAL;

    for (int i = 0; i < 3; i++) (void)strsep(&line, " ");
    char *const top = strsep(&line, " ");
    char *const point = strsep(&line, " ");
    const char *const rest = top && point ? below(unescape(top), group.path) : NULL;
    char folder[PATH_MAX];
    if (!rest || !join(folder, root, unescape(point), rest)) return HUGE_VAL;
    char *const within = folder + strlen(folder) - strlen(rest);
    double least = quota_in(folder, group.unified);
    for (char *slash; (slash = strrchr(within, '/'));) {
        *slash = 0;
        least = fmin(least, quota_in(folder, group.unified));
    }
    return least;
}

static double quota_of(const char *root, cgroup group) {
    FILE *const mounts = open_in(root, "proc/self/mountinfo");
    if (!mounts) return HUGE_VAL;
    double least = HUGE_VAL;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, mounts) > 0;)
        least = fmin(least, quota_under_mount(root, line, group));
    free(line);
    (void)fclose(mounts);
    return least;
}

double cli_cpu_quota(const char *root) {
    FILE *const groups = open_in(root, "proc/self/cgroup");
    if (!groups) return HUGE_VAL;
    double least = HUGE_VAL;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, groups) > 0;) {
        char *rest = line;
        (void)strsep(&rest, ":");
        char *const controllers = strsep(&rest, ":");
        const char *const path = strsep(&rest, "\n");
        if (!controllers || !path) continue;
        const cgroup group = {path, !*controllers};
        if (group.unified || lists_cpu(controllers)) least = fmin(least, quota_of(root, group));
    }
    free(line);
    (void)fclose(groups);
    return least;
}
