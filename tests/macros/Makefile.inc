macro_tests = %D%/vectorised.sh %D%/warnings.sh %D%/wrong_kind.sh
TESTS += $(macro_tests)
EXTRA_DIST += $(macro_tests) %D%/compilers.sh %D%/loops.c %D%/sample.c
