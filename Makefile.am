ACLOCAL_AMFLAGS = -I .autotools

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wcast-qual \
	-Wdouble-promotion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
	-Wwrite-strings
if WERROR
WARNINGS += -Werror
endif

AM_CPPFLAGS = -I$(top_srcdir)/src -D_XOPEN_SOURCE=700 $(CORE_CFLAGS)
# Fused multiply-adds would make the output depend on the compiler and the processor.
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -ffp-contract=off -fno-math-errno $(WARNINGS)

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_LTLIBRARIES =
dist_man_MANS =
EXTRA_DIST = scripts testdata
TESTS =
CLEANFILES =

include src/common/module.am
include src/import/module.am
include src/build/module.am
include src/doom/module.am
include src/compile/module.am
include src/vis/module.am
include src/export/module.am
include src/query/module.am
include src/edit/module.am
include src/render/module.am
include src/inspect/module.am
include src/verify/module.am
include src/api/module.am
include src/tools/module.am
include src/tests/module.am
