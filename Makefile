# make, make install and make installcheck are PostgreSQL's own (PGXS) and install no packages.
# The tasks below fetch what they need and run on a throwaway server; docs/development.md has more.

TASKS = test tap demo psql lint format bench embeddings surface accuracy efficiency plot verify \
	versions cassert sanitize fuzz stress upgrade aarch64 packages

ROOT := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))

ifneq ($(filter $(TASKS),$(MAKECMDGOALS)),)

.PHONY: $(TASKS)
$(TASKS):
	@$(ROOT)/scripts/task $@

else

# The second is only SQL, so it is installed whether or not pgvector is there yet.
EXTENSION = similarity similarity_pgvector
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(ROOT)/similarity.control)
DATA = $(patsubst $(ROOT)/%,%,$(wildcard $(ROOT)/sql/similarity--*--*.sql))
DATA_built = $(EXTENSION:%=sql/%--$(EXTVERSION).sql)

PG_CONFIG ?= pg_config
TARGET_MACHINE := $(shell $(CC) -dumpmachine)
include $(ROOT)/src/core/core.mk

MODULE_big = similarity
OBJS = $(CORE_OBJS) $(filter-out src/core/%,$(call objects_in,src))
SHLIB_LINK = -lm

# Other extensions share the server's symbol space, so only the SQL-callable functions are visible.
PG_CPPFLAGS = -I$(ROOT)/src '-DPGDLLEXPORT=__attribute__((visibility("default")))'
PG_CFLAGS = $(CORE_CFLAGS) -fvisibility=hidden -Wno-declaration-after-statement

names_of = $(sort $(basename $(notdir $(wildcard $(ROOT)/$(1)))))
REGRESS = $(filter-out similarity--% similarity_pgvector--%,$(call names_of,sql/*.sql))
REGRESS_OPTS = --load-extension=similarity --encoding=UTF8 --no-locale
ISOLATION = $(call names_of,specs/*.spec)
ISOLATION_OPTS = --load-extension=similarity

CORE_TEST_OBJS = $(call objects_in,test/core)
EXTRA_CLEAN = $(CORE_TEST_OBJS) test/core/run

# The JIT has nothing to gain from inlining these functions, and its bitcode would need clang.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

ifneq ($(shell test $$($(CC) -dumpversion | cut -d. -f1) -ge 16 && echo yes),yes)
$(error similarity needs GCC 16 or later, and "$(CC)" is older; name another, as in: make CC=gcc-16)
endif

# Some builds of PostgreSQL have -O2 among these flags, which come after CORE_CFLAGS.
override CPPFLAGS += -O3

$(OBJS) $(CORE_TEST_OBJS): $(shell find $(ROOT)/src $(ROOT)/test/core -name '*.h')

sql/similarity--$(EXTVERSION).sql: $(wildcard $(ROOT)/sql/install/*)
	sh $(ROOT)/sql/install/assemble.sh > $@

sql/similarity_pgvector--$(EXTVERSION).sql: $(wildcard $(ROOT)/sql/install/*)
	sh $(ROOT)/sql/install/assemble_pgvector.sh > $@

test/core/run: $(CORE_TEST_OBJS) $(CORE_OBJS)
	$(CC) $(CFLAGS) -o $@ $^ -lm

endif
