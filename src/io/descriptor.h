/* Opening and reading. The messages read on from the file's name. */
#ifndef RILL_IO_DESCRIPTOR_H
#define RILL_IO_DESCRIPTOR_H

#include <rill/types.h>

#include <time.h>

/* Enough to notice that a file has been rewritten. */
typedef struct rill_stamp {
    uint64_t size;
    struct timespec modified;
} rill_stamp;

/* Opens a regular file. On failure *fd is -1. */
rill_status rill_file_open(const char *path, int *fd, rill_stamp *stamp);

/* The same, but fails unless the file still has that stamp. */
rill_status rill_file_reopen(const char *path, int *fd, const rill_stamp *stamp);

/* Reads exactly n bytes. */
rill_status rill_file_read(int fd, void *to, size_t n, uint64_t offset);

/* Sets *fd to -1, and is harmless if it is so already. */
void rill_file_close(int *fd);

#endif
