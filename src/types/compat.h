/* What differs between PostgreSQL 14 and 18, under the newer names. */
#ifndef SIMILARITY_TYPES_COMPAT_H
#define SIMILARITY_TYPES_COMPAT_H

#include "postgres.h"

#include "fmgr.h"

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#define RelationLocator(relation) ((relation)->rd_locator)
#else
#define RelationLocator(relation) ((relation)->rd_node)
#define object_ownercheck(catalog, relation, role) pg_class_ownercheck(relation, role)
#define object_aclcheck(catalog, schema, role, mode) pg_namespace_aclcheck(schema, role, mode)
/* Before 16 every input error is thrown. */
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
#define VacuumDelayPoint() vacuum_delay_point()
#else
#define VacuumDelayPoint() vacuum_delay_point(false)
#define RunExecutor(query) ExecutorRun(query, ForwardScanDirection, 0)
#endif

#endif
