ACLOCAL_AMFLAGS = -I .autotools

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wcast-qual \
	-Wdouble-promotion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
	-Wwrite-strings
if WERROR
WARNINGS += -Werror
endif

AM_CPPFLAGS = -I$(top_srcdir)/src -D_XOPEN_SOURCE=700 $(CORE_CFLAGS) $(PNG_CFLAGS)
# Fused multiply-adds would make the output depend on the compiler and the processor.
AM_CFLAGS = -std=c11 $(THREAD_FLAGS) -fvisibility=hidden -ffp-contract=off -fno-math-errno $(WARNINGS)

bin_PROGRAMS =
noinst_LTLIBRARIES =
EXTRA_DIST = scripts testdata
CLEANFILES =

# Each library comes before those that it uses. A program takes only the objects that it needs.
INTERNAL_LIBS = libpipeline.la librender.la libinspect.la libverify.la libtargets.la liblight.la \
	libquery.la \
	libvis.la libdynamic.la libtree.la libpngdecode.la libformats.la libcommon.la
LDADD = libtools.la libexplorer.la $(INTERNAL_LIBS)

include src/common/module.am
include src/formats/module.am
include src/tree/module.am
include src/dynamic/module.am
include src/vis/module.am
include src/query/module.am
include src/light/module.am
include src/targets/module.am
include src/verify/module.am
include src/inspect/module.am
include src/render/module.am
include src/pipeline/module.am
include src/api/module.am
include src/tools/module.am
include src/tests/module.am
include man/module.am
