AC_PREREQ([2.69])
AC_INIT([bsp-tools], [0.2.0])
AC_CONFIG_SRCDIR([src/common/level/level.h])
AC_CONFIG_AUX_DIR([.autotools])
AC_CONFIG_MACRO_DIRS([.autotools])
AM_INIT_AUTOMAKE([1.16 foreign no-define subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

: "${CFLAGS=-g -O3}"
AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
AC_SYS_LARGEFILE

AC_CHECK_TYPE([__int128], [], [AC_MSG_ERROR([exact geometry needs a compiler with __int128])])
AS_CASE([$host_os], [mingw*], [], [THREAD_FLAGS=-pthread])
AC_SUBST([THREAD_FLAGS])
AC_SEARCH_LIBS([sqrt], [m])
PKG_CHECK_MODULES([CORE], [jansson >= 2.11 zlib >= 1.2.11])
PKG_CHECK_MODULES([PNG], [libpng >= 1.6.29])
PKG_CHECK_MODULES([CHECK], [cmocka gmp], [can_check=yes],
    [AC_MSG_WARN([cmocka or GMP is missing: the tools will build, but make check will not])])
AM_CONDITIONAL([CAN_CHECK], [test "$can_check" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_PROG_AWK
AC_CHECK_PROG([LOWDOWN], [lowdown], [lowdown])
AS_IF([test -z "$LOWDOWN" && test ! -f "$srcdir/man/bspz.5"],
    [AC_MSG_ERROR([a build from the repository needs lowdown, to make the manual pages])])

AC_CONFIG_FILES([Makefile bspz.pc:src/api/bspz.pc.in])
AC_OUTPUT
