/* Functions of a graph and a list of attribute names: keep_attributes and filter_vector. */
#include "types/attrgraph/attrgraph.h"

#include "core/base/host.h"
#include "types/arrays.h"

#define NAMES_ARGUMENT 1

typedef struct ListedName {
    const char *name;
    int position;
} ListedName;

struct NameList {
    int count;
    ListedName sorted[FLEXIBLE_ARRAY_MEMBER];
};

static int compare_listed(const void *a, const void *b)
{
    return strcmp(((const ListedName *) a)->name, ((const ListedName *) b)->name);
}

NameList *read_names(struct varlena *array, const char *argument)
{
    int count;
    char **names = array_strings((ArrayType *) array, argument, &count);
    NameList *list = palloc(sizeof(NameList) + sizeof(ListedName) * count);

    list->count = count;
    for (int i = 0; i < count; i++)
        list->sorted[i] = (ListedName){.name = names[i], .position = i};
    host_sort(list->sorted, count, sizeof(ListedName), compare_listed);
    return list;
}

static const ListedName *find_name(const NameList *list, const char *name)
{
    return bsearch(&(ListedName){.name = name}, list->sorted, list->count, sizeof(ListedName),
                   compare_listed);
}

bool name_is_listed(const NameList *list, const char *name)
{
    return find_name(list, name);
}

static void *derive_names(struct varlena *const *arguments)
{
    return read_names(arguments[NAMES_ARGUMENT], "names");
}

static bool is_listed(DraftAttribute *attribute, Domain domain, const void *list)
{
    return find_name(list, attribute->name);
}

SQL_FUNCTION(attrgraph_keep_attributes)
{
    return rewrite_attributes(
        fcinfo, is_listed, derived_from_arguments(fcinfo, ARGUMENT(NAMES_ARGUMENT), derive_names));
}

static void *derive_distinct_names(struct varlena *const *arguments)
{
    NameList *list = read_names(arguments[NAMES_ARGUMENT], "attributes");

    for (int i = 1; i < list->count; i++)
        if (compare_listed(&list->sorted[i - 1], &list->sorted[i]) == 0)
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("attribute \"%s\" is named twice", list->sorted[i].name),
                    errdetail("Counting it twice would not give a lower bound."));
    return list;
}

/* Sums by class, so that the rounding does not depend on how the graph was numbered. */
static void add_absolute_sums(const Graph *graph, Domain domain, const NameList *list, double *sums)
{
    const AttributeTable *table = &graph->tables[domain];
    int *uses = palloc(sizeof(int) * table->classes);
    double *sum_of_column[MAX_DIMENSIONS];

    for (int i = 0, column = 0; i < table->attribute_count; i++) {
        const Attribute *attribute = &table->attributes[i];
        const ListedName *listed = find_name(list, attribute_name(graph, attribute));

        for (int position = 0; position < attribute->width; position++)
            sum_of_column[column++] =
                listed && attribute->kind != KIND_CATEGORY ? &sums[listed->position] : NULL;
    }
    graph_class_uses(graph, domain, uses);
    for (int i = 0; i < table->classes; i++)
        for (uint32 cell = table->first_cell[i]; cell < table->first_cell[i + 1]; cell++)
            if (sum_of_column[table->cell_column[cell]])
                *sum_of_column[table->cell_column[cell]] += fabs(table->cell_value[cell]) * uses[i];
}

SQL_FUNCTION(attrgraph_filter_vector)
{
    const NameList *list =
        derived_from_arguments(fcinfo, ARGUMENT(NAMES_ARGUMENT), derive_distinct_names);
    ArrayType *result = new_array(FLOAT8OID, 1 + list->count, 0);
    double *vector = (double *) ARR_DATA_PTR(result);
    Graph graph;

    attrgraph_argument(&graph, fcinfo, 0);
    vector[0] = graph.header->edges;
    add_absolute_sums(&graph, VERTICES, list, vector + 1);
    add_absolute_sums(&graph, EDGES, list, vector + 1);
    PG_RETURN_ARRAYTYPE_P(result);
}
