# The core's objects and flags, for the extension and for the core's own tests.

# Contracting a * b + c into one instruction would make the instruction sets disagree.
CORE_CFLAGS = -std=gnu23 -O3 -ffp-contract=off -fno-math-errno

# The core's assertions hold where PostgreSQL's do, and in its own tests when those are built alone.
ifneq ($(PG_CONFIG),)
CORE_CFLAGS += $(if $(findstring enable-cassert,$(shell $(PG_CONFIG) --configure)),,-DNDEBUG)
endif

# simd.c asks the processor for the same features.
ISA_FLAGS_baseline =
ISA_FLAGS_avx2 = -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 = $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni

INSTRUCTION_SETS = baseline $(if $(findstring x86_64,$(TARGET_MACHINE)),avx2 avx512)

objects_in = $(patsubst $(ROOT)/%.c,%.o,$(sort $(shell find $(ROOT)/$(1) -name '*.c')))
KERNEL_OBJS = $(foreach set,$(INSTRUCTION_SETS),\
	$(patsubst %.o,%.$(set).o,$(call objects_in,src/core/kernels)))
CORE_OBJS = $(filter-out src/core/kernels/%,$(call objects_in,src/core)) $(KERNEL_OBJS)

# PostgreSQL's -fwrapv keeps index arithmetic inside the kernels' inner loops.
define kernel_rule
src/core/kernels/%.$(1).o: src/core/kernels/%.c
	$$(COMPILE.c) -fno-wrapv $$(ISA_FLAGS_$(1)) -DINSTRUCTION_SET=$(1) -o $$@ $$<
endef
$(foreach set,$(INSTRUCTION_SETS),$(eval $(call kernel_rule,$(set))))
