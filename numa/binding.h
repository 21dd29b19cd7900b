/* OpenMP runtimes rebind a thread that they did not start when they first meet it: libomp at its
 * first query, and libgomp at its first region. rill undoes that where it was the cause. The main
 * thread is left alone, since its place is what the job asked for. */
#ifndef RILL_NUMA_BINDING_H
#define RILL_NUMA_BINDING_H

/* Calls fn(context), and puts the calling thread's CPU mask back if that changed it. */
void rill_keeping_binding(void (*fn)(void *context), void *context);

/* Comes before a thread's first OpenMP query. Later calls cost nothing. */
void rill_meet_openmp(void);

#endif
