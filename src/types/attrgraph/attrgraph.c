/* Storing and opening attrgraph values. */
#include "types/attrgraph/attrgraph.h"

#include "miscadmin.h"

const char *const domain_member[DOMAINS] = {[VERTICES] = "nodes", [EDGES] = "edges"};

static const char *const kind_names[] = {
    [KIND_NUMBER] = "a number",
    [KIND_ARRAY] = "an array",
    [KIND_CATEGORY] = "a string or boolean",
};

void attrgraph_open(Graph *graph, Datum value)
{
    const GraphHeader *header = (const GraphHeader *) PG_DETOAST_DATUM(value);

    check_version(ATTRGRAPH_FORMAT, header->version);
    graph_open(graph, header);
}

void draft_argument(GraphDraft *draft, FunctionCallInfo fcinfo, int number, Scratch *scratch)
{
    Graph graph;

    attrgraph_argument(&graph, fcinfo, number);
    scratch_init(scratch);
    graph_to_draft(&graph, draft, scratch);
}

Datum attrgraph_of_draft(const GraphDraft *draft, Node *error_context)
{
    BuiltGraph built = graph_build(draft);

    if (built.ambiguous_name)
        ereturn(error_context, (Datum) 0, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("attribute \"%s\" has two kinds in one graph", built.ambiguous_name),
                errdetail("It is %s in one place and %s in another.", kind_names[built.kinds[0]],
                          kind_names[built.kinds[1]]));
    if (!built.header)
        ereturn(error_context, (Datum) 0, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("the %s of an attrgraph cannot have more than %d attributes",
                       domain_member[built.crowded], MAX_DIMENSIONS),
                errdetail("Each position of an array counts as one."));
    built.header->version = ATTRGRAPH_FORMAT.version;
    SET_VARSIZE(built.header, built.size);
    return PointerGetDatum(built.header);
}

void replace_numbers(DraftAttribute *attribute, double *numbers, const char *how)
{
    for (int i = 0; i < attribute->length; i++)
        if (!is_finite((float) numbers[i]))
            ereport(
                ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
                errmsg("%s attribute \"%s\" is out of range for type real", how, attribute->name));
    attribute->numbers = numbers;
}

Datum rewrite_attributes(FunctionCallInfo fcinfo, AttributeRule *rule, const void *context)
{
    GraphDraft draft;
    Scratch scratch;

    draft_argument(&draft, fcinfo, 0, &scratch);
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        for (int i = 0; i < draft.count[domain]; i++) {
            DraftElement *element = &draft.elements[domain][i];
            DraftElement old = *element;

            element->attributes = SCRATCH_ARRAY(&scratch, DraftAttribute, old.attribute_count);
            element->attribute_count = 0;
            for (int k = 0; k < old.attribute_count; k++) {
                DraftAttribute attribute = old.attributes[k];

                if (rule(&attribute, domain, context))
                    element->attributes[element->attribute_count++] = attribute;
            }
            CHECK_FOR_INTERRUPTS();
        }
    }

    Datum graph = attrgraph_of_draft(&draft, NULL);

    scratch_release(&scratch);
    return graph;
}

uint32 attrgraph_dimensions(Datum value)
{
    Graph graph;

    attrgraph_open(&graph, value);
    return graph.header->directed ? DIRECTED_GRAPHS : UNDIRECTED_GRAPHS;
}

void check_same_directedness(bool a_is_directed, bool b_is_directed)
{
    if (a_is_directed != b_is_directed)
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("cannot compare a directed graph with an undirected one"));
}

COMPARISON_FUNCTIONS(attrgraph, order_by_bytes)

SQL_FUNCTION(attrgraph_vertex_count)
{
    Graph graph;

    attrgraph_argument(&graph, fcinfo, 0);
    PG_RETURN_INT32(graph.header->vertices);
}

SQL_FUNCTION(attrgraph_edge_count)
{
    Graph graph;

    attrgraph_argument(&graph, fcinfo, 0);
    PG_RETURN_INT32(graph.header->edges);
}
