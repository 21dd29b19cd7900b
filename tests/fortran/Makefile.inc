TESTS += %D%/modules.sh
if HAVE_MPI
TESTS += %D%/ranks.sh
endif
EXTRA_DIST += %D%/common.sh %D%/modules.sh %D%/ranks.sh %D%/cases.f90 %D%/checks.f90 \
    %D%/copies.f90 %D%/form.inc %D%/forms.F90 %D%/ranks.f90
