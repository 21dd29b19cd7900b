/* A study's CSV file, which holds only whole rows whatever happens. Failures print their cause. */
#ifndef RILL_STUDY_SCALE_JOURNAL_H
#define RILL_STUDY_SCALE_JOURNAL_H

#include "study/rows.h"

#include <limits.h>
#include <sys/types.h>

typedef struct scale_journal {
    char path[PATH_MAX];
    off_t length;
    uint32_t cpus;
    int fd;
    bool created;
} scale_journal;

/* Refuses a file that holds anything. With no path, takes the first free name of study.csv,
 * study-2.csv and so on. */
bool scale_journal_open(scale_journal *journal, const char *path, uint32_t cpus);

bool scale_journal_add(scale_journal *journal, const scale_row *row);

/* A new file that got no row is removed. */
bool scale_journal_close(scale_journal *journal);

#endif
