#include "core/base/simd.h"

extern const Kernels table_baseline, table_avx2, table_avx512;

Kernels kernels;

/* Returns NULL if the processor lacks the instructions. The features match core.mk's flags. */
static const Kernels *kernels_of(SimdLevel level)
{
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                __builtin_cpu_supports("popcnt");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512vnni");

    if (avx512 && (level == SIMD_AUTO || level == SIMD_AVX512))
        return &table_avx512;
    if (avx2 && (level == SIMD_AUTO || level == SIMD_AVX2))
        return &table_avx2;
#endif
    return level == SIMD_AUTO || level == SIMD_BASELINE ? &table_baseline : NULL;
}

bool simd_supported(SimdLevel level)
{
    return kernels_of(level) != NULL;
}

void simd_select(SimdLevel level)
{
    const Kernels *table = kernels_of(level);

    if (table)
        kernels = *table;
}
