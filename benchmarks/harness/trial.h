/* Running, checking and timing one case. */
#ifndef RILL_BENCHMARKS_TRIAL_H
#define RILL_BENCHMARKS_TRIAL_H

#include "benchmarks/harness/report.h"

/* Fills in the outcome's figures, and dies if the variants disagree. Without `timed`, each variant
 * runs once. */
void run_case(outcome *o, bool timed);

#endif
