/* What differs between PostgreSQL 14 and 18, under the newer names. */
#ifndef SIMILARITY_TYPES_COMPAT_H
#define SIMILARITY_TYPES_COMPAT_H

#include "postgres.h"

#include "fmgr.h"

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#else
/* Before 16 every input error is thrown. */
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#define ereturn(context, value, ...) ereport(ERROR, __VA_ARGS__)
#define DirectInputFunctionCallSafe(function, text, ioparam, typmod, context, result)              \
    (*(result) = DirectFunctionCall1(function, CStringGetDatum(text)), true)
#endif

#if PG_VERSION_NUM < 150000
#define MarkGUCPrefixReserved EmitWarningsOnPlaceholders
#define pg_analyze_and_rewrite_fixedparams pg_analyze_and_rewrite
#endif

#if PG_VERSION_NUM < 180000
#define RunExecutor(query) ExecutorRun(query, ForwardScanDirection, 0, true)
#else
#define RunExecutor(query) ExecutorRun(query, ForwardScanDirection, 0)
#endif

#endif
