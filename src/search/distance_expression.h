/*
 * The distance in a search function's statement. It is built from OIDs and never written by name,
 * since a name could resolve to another role's operator, which would then run as the caller.
 */
#ifndef SIMILARITY_SEARCH_DISTANCE_EXPRESSION_H
#define SIMILARITY_SEARCH_DISTANCE_EXPRESSION_H

#include "measures/measure.h"
#include "search/rows.h"

#include "parser/parse_node.h"

/* What the statement calls the searched relation. */
#define TABLE_ALIAS "t"

/* The distance of the searched column from the operand, for use in a hook of the parser. */
Expr *distance_expression(ParseState *state, const RowSource *source, const Measure *measure,
                          Expr *operand);

/* distance <= radius */
Expr *at_most(Expr *distance, double radius);

#endif
