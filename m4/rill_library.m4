# Finding a library that rill links, and linking it so that programs find it when they run.
# VARIABLE_LIBS is in libtool's form, in which -RFOLDER is a run path.

AC_DEFUN([RILL_LIBRARY_FUNCTIONS], [
# rill_words PREFIX WORD...: prints what follows the prefix in the words that have it.
rill_words() {
    rill_prefix=$[]1
    shift
    printf '%s\n' "$[]@" | sed -n "s/^$rill_prefix//p"
}

# rill_is_system FOLDER: whether the loader looks there unasked.
rill_is_system() {
    for rill_system in $sys_lib_dlsearch_path_spec; do
        test "$[]1" -ef "$rill_system" && return
    done
    return 1
}

# rill_with_run_paths FLAG...: prints them, with the folders of the shared libraries that they name.
rill_with_run_paths() {
    rill_flags=" $[]* "
    for rill_name in `rill_words -l "$[]@"`; do
        for rill_folder in `rill_words -L $LDFLAGS "$[]@"` `echo "$LIBRARY_PATH" | tr : ' '`; do
            rill_file=$rill_folder/lib$rill_name
            test -f "$rill_file.so" || test -f "$rill_file.a" || continue
            rill_folder=`cd "$rill_folder" && pwd`
            # The name that the loader wants is beside the file itself, and not beside a link to it.
            rill_real=`readlink -f "$rill_file.so" | sed 's|/@<:@^/@:>@*$||'`
            test "$rill_real" -ef "$rill_folder" && rill_real=$rill_folder
            AS_CASE([$rill_flags], [*" -L$rill_folder "*], [],
                [rill_is_system "$rill_folder" || rill_flags=" -L$rill_folder$rill_flags"])
            # Stubs, such as CUDA's, are only for linking.
            AS_CASE([$rill_real:$rill_flags], [*/stubs:* | *" -R$rill_real "*], [],
                [test ! -f "$rill_file.so" || rill_is_system "$rill_real" ||
                     rill_flags="$rill_flags-R$rill_real "])
            break
        done
    done
    echo $rill_flags
}
])

# RILL_LOCATE(VARIABLE, LIBRARY, HEADER, DIR, PACKAGES): sets VARIABLE_CFLAGS and VARIABLE_LIBS from
# DIR, or else from another library's DIR, whose flags would bring in its copy anyway, or else from
# the first of the packages that pkg-config knows. rill_private is what an archive would also need.
AC_DEFUN([RILL_LOCATE], [
AC_REQUIRE([RILL_LIBRARY_FUNCTIONS])
AC_ARG_VAR([$1_CFLAGS], [compiler flags for lib$2, in place of pkg-config's])
AC_ARG_VAR([$1_LIBS], [linker flags for lib$2, in place of pkg-config's])
rill_home= rill_private=
AS_CASE(["$4"],
    [yes | no | ''],
    [for rill_dir in "$with_hwloc" "$with_netcdf" "$with_hdf5"; do
         AS_CASE([$rill_dir], [yes | no | '' | /usr | /usr/], [],
             [test -z "$$1_CFLAGS$$1_LIBS" && test -f "$rill_dir/include/$3" && rill_home=$rill_dir])
     done],
    [test -f "$4/include/$3" || AC_MSG_ERROR([--with-$2: there is no $4/include/$3])
     rill_home=$4])
AS_IF([test -n "$rill_home"],
    [rill_home=`cd "$rill_home" && pwd`
     $1_CFLAGS= $1_LIBS=
     test "$rill_home" = /usr || $1_CFLAGS=-I$rill_home/include
     for rill_dir in "$rill_home/lib64" "$rill_home/lib" "$rill_home/lib/$host_cpu-$host_os"; do
         test -f "$rill_dir/lib$2.so" || test -f "$rill_dir/lib$2.a" || continue
         $1_LIBS="-L$rill_dir -l$2"
         for rill_package in $5; do
             test -f "$rill_dir/pkgconfig/$rill_package.pc" || continue
             rill_private=`PKG_CONFIG_PATH=$rill_dir/pkgconfig:$PKG_CONFIG_PATH \
                 ${PKG_CONFIG:-false} --static --libs $rill_package 2>&AS_MESSAGE_LOG_FD`
         done
         break
     done
     test -n "$$1_LIBS" || AC_MSG_ERROR([$rill_home has $3, but no lib$2 in lib or lib64])],
    [for rill_package in $5; do
         ${PKG_CONFIG:-false} --exists $rill_package || continue
         test -n "$$1_CFLAGS" || $1_CFLAGS=`$PKG_CONFIG --cflags $rill_package`
         test -n "$$1_LIBS" || rill_private=`$PKG_CONFIG --static --libs $rill_package`
         test -n "$$1_LIBS" || $1_LIBS=`$PKG_CONFIG --libs $rill_package`
         break
     done
     test -n "$$1_LIBS" || $1_LIBS=-l$2])
])

# RILL_LINK(CFLAGS, LIBS): links conftest.c, and sets rill_found, and rill_loaded to what ldd says.
AC_DEFUN([RILL_LINK], [
rill_saved_CPPFLAGS=$CPPFLAGS rill_saved_LIBS=$LIBS
CPPFLAGS="$1 $CPPFLAGS"
LIBS=`echo " $2 $LIBS" | sed 's/ -R/ -Wl,-rpath,/g'`
AC_LINK_IFELSE([], [rill_found=yes rill_loaded=`ldd ./conftest$EXEEXT 2>&1`],
    [rill_found=no rill_loaded=])
CPPFLAGS=$rill_saved_CPPFLAGS LIBS=$rill_saved_LIBS
])

# RILL_USE(VARIABLE, NAME, PROLOGUE, BODY, [MPI-CFLAGS], [MPI-LIBS]): sets rill_found, and completes
# VARIABLE's flags, with MPI's if it is a parallel build. VARIABLE_ARCHIVES is the flags that link it
# under -static, if any do. conftest.c is left for further links.
AC_DEFUN([RILL_USE], [
AC_REQUIRE([RILL_LIBRARY_FUNCTIONS])
AC_MSG_CHECKING([for $2])
AC_LANG_CONFTEST([AC_LANG_PROGRAM([[$3]], [[$4]])])
rill_cflags=$$1_CFLAGS rill_libs=$$1_LIBS
for rill_way in alone m4_ifval([$5], [parallel]) archive; do
    AS_CASE([$rill_way],
        m4_ifval([$5], [[parallel], [rill_cflags="$rill_cflags $5" rill_libs="$rill_libs $6"],])
        [archive], [rill_libs="$rill_libs $rill_private"])
    $1_CFLAGS=$rill_cflags $1_LIBS=`rill_with_run_paths $rill_libs`
    RILL_LINK([$$1_CFLAGS], [$$1_LIBS])
    test "$rill_found" = no || break
done
AC_MSG_RESULT([$rill_found])
AS_IF([test "$rill_found" = yes], [
    # If it cannot find what it needs itself, only the older kind of run path serves that too.
    AS_CASE([$$1_LIBS:$rill_loaded], [*" -R"*:*"not found"*],
        [rill_more=`rill_words -R $$1_LIBS | sed 's/^/-Wl,-rpath-link,/'`
         rill_more=`echo $rill_more -Wl,--disable-new-dtags`
         $1_LIBS="$$1_LIBS $rill_more" LIBS="$LIBS $rill_more"
         RILL_LINK([$$1_CFLAGS], [$$1_LIBS])])
    rill_lost=`echo "$rill_loaded" | awk '/=> not found/ { printf " %s", $[]1 }'`
    test -z "$rill_lost" || AC_MSG_WARN([$2 will need LD_LIBRARY_PATH to find$rill_lost])
    RILL_LINK([$$1_CFLAGS], [-static $$1_LIBS $rill_private -lm -pthread])
    test "$rill_found" = no || $1_ARCHIVES=`echo $$1_LIBS $rill_private`
    rill_found=yes])
AC_SUBST([$1_ARCHIVES])
])

# RILL_REFUSE_TWO(VARIABLE, OTHER-LIBS, PATTERN, CAUSE): after RILL_USE. Two builds of a library in
# one process would take each other's calls, so that sets rill_found to no and rill_cause.
AC_DEFUN([RILL_REFUSE_TWO], [
AS_IF([test "$rill_found" = yes], [
    RILL_LINK([$$1_CFLAGS], [-Wl,--no-as-needed $2 $$1_LIBS])
    rill_found=yes
    rill_both=`echo "$rill_loaded" | awk '$[]1 ~ /^$3\.so/ { printf "%s%s", n++ ? " and " : "", $[]1 }'`
    AS_CASE([$rill_both], [*" and "*], [rill_found=no rill_cause="$4 ($rill_both)"])])
])
