/* The list of files that a call is given. */
#ifndef RILL_IO_PATHS_H
#define RILL_IO_PATHS_H

#include <rill/file.h>

static inline rill_status rill_paths_check(const char *const *paths, size_t n) {
    if (!paths || n == 0)
        return rill_fail(RILL_ERR_ARGUMENT, "no file was given: the list is %s",
                         paths ? "empty" : "null");
    if (n > RILL_MAX_FILES)
        return rill_fail(RILL_ERR_LIMIT, "%zu files are more than the limit of %zu", n,
                         RILL_MAX_FILES);
    for (size_t i = 0; i < n; i++)
        if (!paths[i]) return rill_fail(RILL_ERR_ARGUMENT, "the path of file %zu is null", i);
    return RILL_OK;
}

#endif
