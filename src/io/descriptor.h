/* Opening and reading. The messages read on from the file's name. */
#ifndef RILL_IO_DESCRIPTOR_H
#define RILL_IO_DESCRIPTOR_H

#include "io/stamp.h"

/* Opens a regular file. On failure *fd is -1. */
rill_status rill_file_open(const char *path, int *fd, rill_stamp *stamp);

/* The same, but fails unless the file still has that stamp, if that is not null. */
rill_status rill_file_reopen(const char *path, int *fd, const rill_stamp *stamp);

/* Fails unless an open file still has that stamp. */
rill_status rill_file_check(int fd, const rill_stamp *stamp);

/* Reads exactly n bytes. */
rill_status rill_file_read(int fd, void *to, size_t n, uint64_t offset);

/* Sets *fd to -1, and is harmless if it is so already. */
void rill_file_close(int *fd);

#endif
