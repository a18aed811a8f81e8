/* What differs between PostgreSQL 14 and 18, under the newer names. */
#ifndef SIMILARITY_TYPES_COMPAT_H
#define SIMILARITY_TYPES_COMPAT_H

#include "postgres.h"

#include "fmgr.h"

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#define RelationLocator(relation) ((relation)->rd_locator)
#define MutateExpression expression_tree_mutator
#define JsonActionResult JsonParseErrorType
#define JsonActionOutcome(is_done) ((is_done) ? JSON_SUCCESS : JSON_SEM_ACTION_FAILED)
#else
#define RelationLocator(relation) ((relation)->rd_node)
#define object_ownercheck(catalog, relation, role) pg_class_ownercheck(relation, role)
/* Before 16 the callback is declared without a prototype, which C23 takes for no arguments. */
#define MutateExpression(node, mutator, context)                                                   \
    expression_tree_mutator(node, (Node * (*) (void) )(pg_funcptr_t) (mutator), context)
/* Before 16 every input error is thrown. */
#define ereturn(context, value, ...) ereport(ERROR, __VA_ARGS__)
#define DirectInputFunctionCallSafe(function, text, ioparam, typmod, context, result)              \
    (*(result) = DirectFunctionCall3(function, CStringGetDatum(text), ObjectIdGetDatum(ioparam),   \
                                     Int32GetDatum(typmod)),                                       \
     true)
#define pg_parse_json_or_errsave(lexer, actions, context)                                          \
    (pg_parse_json_or_ereport(lexer, actions), true)
#define JsonActionResult void
#define JsonActionOutcome(is_done) ((void) (is_done))
#endif

#if PG_VERSION_NUM < 170000
#define RestrictSearchPath() ((void) 0)
#define AmAutoVacuumWorkerProcess() IsAutoVacuumWorkerProcess()
#define MakeJsonLexer(...) makeJsonLexContextCstringLen(__VA_ARGS__)
#else
#define MakeJsonLexer(...) makeJsonLexContextCstringLen(NULL, __VA_ARGS__)
#endif

#if PG_VERSION_NUM >= 150000
#define SendAndFlush(queue, size, data) shm_mq_send(queue, size, data, false, true)
#else
#define SendAndFlush(queue, size, data) shm_mq_send(queue, size, data, false)
#define MarkGUCPrefixReserved EmitWarningsOnPlaceholders
#endif

#if PG_VERSION_NUM < 150000
/* Every custom scan is taken to be able to project. */
#define CUSTOMPATH_SUPPORT_PROJECTION 0
#endif

#if PG_VERSION_NUM < 180000
#define PathKeyIsAscending(key) ((key)->pk_strategy == BTLessStrategyNumber)
#define VacuumDelayPoint() vacuum_delay_point()
#define TableIsTruncated(options) (!(options) || (options)->vacuum_truncate)
#else
#define PathKeyIsAscending(key) ((key)->pk_cmptype == COMPARE_LT)
#define VacuumDelayPoint() vacuum_delay_point(false)
#define TableIsTruncated(options)                                                                  \
    ((options) && (options)->vacuum_truncate_set ? (options)->vacuum_truncate : vacuum_truncate)
#endif

#endif
