EXTRA_DIST += %D%/cluster.sh %D%/jobs.sh %D%/run.sh

# With exec, a SIGTERM that make passes on reaches the script.
.PHONY: check-slurm
check-slurm: $(bin_PROGRAMS)
	exec env MPI_PLUGIN='$(MPI_PLUGIN)' $(srcdir)/%D%/run.sh $(dist_slurm_DATA:%=$(srcdir)/%)
