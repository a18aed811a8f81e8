# The core's tests without PGXS, for a compiler that has no PostgreSQL to go with it.
VPATH = $(ROOT)
TARGET_MACHINE := $(shell $(CC) -dumpmachine)
include $(ROOT)/src/core/core.mk

CPPFLAGS = -I$(ROOT)/src
CFLAGS = $(CORE_CFLAGS) -Wall -Werror -fwrapv -fno-strict-aliasing

run: $(CORE_OBJS) $(call objects_in,test/core)
	$(CC) -o $@ $^ -lm
