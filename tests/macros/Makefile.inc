macro_tests = %D%/vectorised.sh %D%/warnings.sh %D%/wrong_kind.sh
macro_tests += %D%/edges.sh %D%/first_error.sh %D%/fused.sh
TESTS += $(macro_tests)
EXTRA_DIST += $(macro_tests) %D%/compilers.sh %D%/loops.c %D%/sample.c
EXTRA_DIST += %D%/alone.h %D%/edges.c %D%/fused.c
