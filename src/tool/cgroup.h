/* The CPU time that control groups allow this process. */
#ifndef RILL_TOOL_CGROUP_H
#define RILL_TOOL_CGROUP_H

/* The tightest quota of the process's cgroups and their visible ancestors, in CPUs, or infinity.
 * `root` is put before every path that is read. */
double cli_cpu_quota(const char *root);

#endif
