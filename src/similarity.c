/* The module's entry point, its settings, and the services that the core asks of its host. */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "utils/guc.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "index/pause.h"
#include "index/truncate.h"
#include "planner/hooks.h"
#include "types/compat.h"

PG_MODULE_MAGIC;

/* NOLINTNEXTLINE(misc-use-internal-linkage): the server looks it up by its name */
PGDLLEXPORT void _PG_init(void);

bool debug_pauses;

static int simd_setting = SIMD_AUTO;

static const struct config_enum_entry simd_levels[] = {
    [SIMD_AUTO] = {.name = "auto", .val = SIMD_AUTO, .hidden = false},
    [SIMD_BASELINE] = {.name = "baseline", .val = SIMD_BASELINE, .hidden = false},
    [SIMD_AVX2] = {.name = "avx2", .val = SIMD_AVX2, .hidden = false},
    [SIMD_AVX512] = {.name = "avx512", .val = SIMD_AVX512, .hidden = false},
    {.name = NULL, .val = 0, .hidden = false},
};

static bool check_simd(int *level, void **extra, GucSource source)
{
    if (simd_supported(*level))
        return true;
    GUC_check_errdetail("This processor does not support %s.", simd_levels[*level].name);
    return false;
}

static void assign_simd(int level, void *extra)
{
    simd_select(level);
}

void _PG_init(void)
{
    DefineCustomEnumVariable("similarity.simd", "Chooses the instruction set of the kernels.",
                             "It changes the time and never the answer.", &simd_setting, SIMD_AUTO,
                             simd_levels, PGC_USERSET, 0, check_simd, assign_simd, NULL);
    DefineCustomBoolVariable("similarity.debug_pauses", "Lets isolation tests pause an operation.",
                             NULL, &debug_pauses, false, PGC_SUSET, GUC_NO_SHOW_ALL, NULL, NULL,
                             NULL);
    install_planner_hooks();
    install_truncation_callback();
    MarkGUCPrefixReserved("similarity");
}

void *host_alloc(size_t size)
{
    return palloc_extended(size, MCXT_ALLOC_HUGE);
}

void *host_realloc(void *memory, size_t size)
{
    return repalloc_huge(memory, size);
}

void host_free(void *memory)
{
    pfree(memory);
}

void host_check_interrupts(void)
{
    CHECK_FOR_INTERRUPTS();
}

typedef struct Comparator {
    int (*compare)(const void *, const void *);
} Comparator;

static int call_comparator(const void *a, const void *b, void *comparator)
{
    return ((Comparator *) comparator)->compare(a, b);
}

void host_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    qsort_interruptible(items, count, size, call_comparator, &(Comparator){.compare = compare});
}
