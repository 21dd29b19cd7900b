/* Hints on a command whose launcher may spoil the study. None stops it, since a site's settings or
 * a wrapper may put things right. */
#ifndef RILL_STUDY_SCALE_ADVICE_H
#define RILL_STUDY_SCALE_ADVICE_H

#include "study/scale/plan.h"

/* On standard error. The plan has a command. */
void scale_advise(const scale_plan *plan);

#endif
