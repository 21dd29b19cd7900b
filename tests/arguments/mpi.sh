#!/bin/sh
# The rows that need MPI running, as a job of one rank. Runs in the build folder.
set -eu
# shellcheck source=tests/install/common.sh
. "${srcdir:-.}/tests/install/common.sh"
use_local_mpi
timeout 120 tests/arguments/mpi --isolated one_rank
