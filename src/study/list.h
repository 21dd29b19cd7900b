/* The lists, with commas, that the options of scale and plot take. */
#ifndef RILL_STUDY_LIST_H
#define RILL_STUDY_LIST_H

#include <stdbool.h>
#include <string.h>

static inline bool scale_list_has(const char *list, const char *word) {
    for (const char *item = list;; item++) {
        const size_t length = strcspn(item, ",");
        if (length == strlen(word) && memcmp(item, word, length) == 0) return true;
        item += length;
        if (!*item) return false;
    }
}

#endif
