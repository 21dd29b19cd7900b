TESTS += %D%/arrays.sh
if HAVE_NETCDF
TESTS += %D%/netcdf.sh
endif
EXTRA_DIST += %D%/arrays.sh %D%/common.sh %D%/netcdf.sh %D%/peers.py
