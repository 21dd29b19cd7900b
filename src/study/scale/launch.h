/* What a point's process is told. */
#ifndef RILL_STUDY_SCALE_LAUNCH_H
#define RILL_STUDY_SCALE_LAUNCH_H

#include "study/rows.h"

/* Sets this process's environment for the point's child. False if there is no memory. */
bool scale_export(const scale_row *point);

/* The words with {threads} and the like replaced as last exported, or null if there is no memory.
 */
char **scale_fill_in(char *const *words);
void scale_free_words(char **words);

/* Whether the text is part of any word. */
bool scale_mentions(char *const *words, const char *text);

/* The words as one would type them, for free(), or null. */
char *scale_join(char *const *words);

#endif
