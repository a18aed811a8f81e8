/* The type attrgraph: an attributed graph, stored as core/graphs/graph.h describes. */
#ifndef SIMILARITY_TYPES_ATTRGRAPH_ATTRGRAPH_H
#define SIMILARITY_TYPES_ATTRGRAPH_ATTRGRAPH_H

#include "types/json.h"
#include "types/stored.h"

#include "core/assignment/assignment.h"
#include "core/graphs/attribute_space.h"
#include "core/graphs/graph_draft.h"

#define ATTRGRAPH_FORMAT ((TypeFormat) {.name = "attrgraph", .version = 1})

/* The JSON member that holds each domain's elements. */
extern const char *const domain_member[DOMAINS];

/* Detoasts the value if need be. */
void attrgraph_open(Graph *graph, Datum value);

static inline void attrgraph_argument(Graph *graph, FunctionCallInfo fcinfo, int number)
{
    attrgraph_open(graph, PointerGetDatum(packed_argument(fcinfo, number)));
}

/* Initialises `scratch` and puts the draft in it. The caller releases it. */
void draft_argument(GraphDraft *draft, FunctionCallInfo fcinfo, int number, Scratch *scratch);

/* Returns 0 after a soft error. */
Datum attrgraph_of_draft(const GraphDraft *draft, Node *error_context);

/*
 * rewrite_attributes() returns a copy of the graph in the first argument, with `rule` applied to
 * each attribute. The rule may modify the attribute, and returns false to drop it.
 */
typedef bool AttributeRule(DraftAttribute *attribute, Domain domain, const void *context);
Datum rewrite_attributes(FunctionCallInfo fcinfo, AttributeRule *rule, const void *context);

/* For a rule: gives the attribute new numbers. `how` describes them in the error if one is too
 * large. */
void replace_numbers(DraftAttribute *attribute, double *numbers, const char *how);

/*
 * Directed and undirected graphs cannot be compared, just as vectors of different dimensions
 * cannot. So a graph reports one of these constants as its dimensions.
 */
#define UNDIRECTED_GRAPHS 1
#define DIRECTED_GRAPHS 2
uint32 attrgraph_dimensions(Datum value);

void check_same_directedness(bool a_is_directed, bool b_is_directed);

/* Parses a jsonb object of names and factors, in the current memory context. NULL gives NULL. */
Weights *parse_weights(struct varlena *jsonb);

/* Implements an SQL function with the arguments (a, b, weights) or (a, b, weights, penalty). */
Datum weighted_graph_distance(FunctionCallInfo fcinfo, Domain matched);

/* Returns the pairs as the rows of edge_matching(). */
void return_edge_pairs(FunctionCallInfo fcinfo, const MatchedPair *pairs, int count);

/* The names in a text[], prepared for looking them up. `argument` is its name, for messages. */
typedef struct NameList NameList;
NameList *read_names(struct varlena *array, const char *argument);
bool name_is_listed(const NameList *list, const char *name);

extern PGDLLEXPORT Datum attrgraph_in(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum attrgraph_out(PG_FUNCTION_ARGS);

#endif
