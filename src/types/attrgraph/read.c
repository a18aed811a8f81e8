/* From node-link JSON to attrgraph. A function that returns false has reported a soft error. */
#include "types/attrgraph/json.h"

#include "utils/builtins.h"
#include "utils/numeric.h"

#include "core/base/host.h"

typedef struct NodeId {
    JsonbValue id;
    int vertex;
} NodeId;

typedef struct Reader {
    Node *error_context;
    GraphDraft draft;
    NodeId *ids; /* sorted once the nodes are read */
    /* The element being read */
    Domain domain;
    int position;
} Reader;

#define REFUSE(reader, code, ...)                                                                  \
    ereturn((reader)->error_context, false, errcode(code), __VA_ARGS__)
#define MALFORMED(reader, ...) REFUSE(reader, ERRCODE_INVALID_TEXT_REPRESENTATION, __VA_ARGS__)

static char *element_name(const Reader *reader)
{
    return psprintf("%s %d", reader->domain == VERTICES ? "node" : "edge", reader->position + 1);
}

static bool read_numbers(Reader *reader, const JsonbValue *value, DraftAttribute *attribute)
{
    if (value->type == jbvNumeric) {
        double *number = palloc(sizeof(double));

        *number = json_number(value);
        attribute->numbers = number;
    } else if (json_is_array(value)) {
        attribute->kind = KIND_ARRAY;
        attribute->length = json_size(value);
        attribute->numbers = json_numbers(value);
    }
    for (int i = 0; i < attribute->length; i++) {
        if (!attribute->numbers || isnan(attribute->numbers[i]))
            MALFORMED(reader,
                      errmsg("attribute \"%s\" of %s has an unsupported value", attribute->name,
                             element_name(reader)),
                      errhint("Use a number, an array of numbers, a string, a boolean or null."));
        if (isinf((float) attribute->numbers[i]))
            REFUSE(reader, ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE,
                   errmsg("attribute \"%s\" of %s is out of range for type real", attribute->name,
                          element_name(reader)));
    }
    return true;
}

static bool read_attribute(Reader *reader, const char *name, const JsonbValue *value,
                           DraftElement *element)
{
    DraftAttribute attribute = {.name = name, .kind = KIND_NUMBER, .length = 1};

    if (value->type == jbvNull)
        return true;
    if (value->type == jbvString || value->type == jbvBool) {
        attribute.kind = KIND_CATEGORY;
        attribute.word = json_text(value);
    } else if (!read_numbers(reader, value, &attribute)) {
        return false;
    }
    if (attribute.length > 0)
        element->attributes[element->attribute_count++] = attribute;
    return true;
}

static bool is_attribute(Domain domain, const char *name)
{
    if (domain == VERTICES)
        return strcmp(name, "id") != 0;
    return strcmp(name, "source") != 0 && strcmp(name, "target") != 0 && strcmp(name, "key") != 0;
}

static bool read_attributes(Reader *reader, const JsonbValue *object, DraftElement *element)
{
    JsonbIterator *members = json_iterate(object);
    JsonbValue value;
    char *name;

    element->attributes = palloc(sizeof(DraftAttribute) * json_size(object));
    while (json_next_member(&members, &name, &value))
        if (is_attribute(reader->domain, name) && !read_attribute(reader, name, &value, element))
            return false;
    return true;
}

static void read_id(Reader *reader, const JsonbValue *node, DraftElement *element)
{
    NodeId *entry = &reader->ids[reader->position];
    char position[MAXINT8LEN + 1];

    entry->vertex = reader->position;
    if (!json_member(node, "id", &entry->id)) {
        entry->id = (JsonbValue){.type = jbvNumeric,
                                 .val = {.numeric = int64_to_numeric(reader->position)}};
        return;
    }

    char *text = json_text(&entry->id);

    pg_ltoa(reader->position, position);
    element->label = strcmp(text, position) == 0 ? NULL : text;
}

static int compare_ids(const void *a, const void *b)
{
    return json_compare(&((const NodeId *) a)->id, &((const NodeId *) b)->id);
}

static bool sort_ids(Reader *reader)
{
    host_sort(reader->ids, reader->draft.count[VERTICES], sizeof(NodeId), compare_ids);
    for (int i = 1; i < reader->draft.count[VERTICES]; i++)
        if (compare_ids(&reader->ids[i - 1], &reader->ids[i]) == 0)
            MALFORMED(reader, errmsg("duplicate node id %s", json_text(&reader->ids[i].id)));
    return true;
}

static const NodeId *find_node(const Reader *reader, const NodeId *wanted)
{
    int count = reader->draft.count[VERTICES];
    bool is_too_large = false;
    int guess = wanted->id.type == jbvNumeric
                    ? numeric_int4_opt_error(wanted->id.val.numeric, &is_too_large)
                    : -1;

    /* Most graphs number their nodes from 0, and each id is then its own place in the order. */
    if (guess >= 0 && guess < count && compare_ids(wanted, &reader->ids[guess]) == 0)
        return &reader->ids[guess];
    return bsearch(wanted, reader->ids, count, sizeof(NodeId), compare_ids);
}

static bool read_end(Reader *reader, const JsonbValue *edge, const char *end, int *vertex)
{
    NodeId wanted;

    if (!json_member(edge, end, &wanted.id))
        MALFORMED(reader, errmsg("%s has no \"%s\"", element_name(reader), end));

    const NodeId *found = find_node(reader, &wanted);

    if (!found)
        MALFORMED(reader, errmsg("%s %s of %s is not the id of a node", end, json_text(&wanted.id),
                                 element_name(reader)));
    *vertex = found->vertex;
    return true;
}

static bool read_element(Reader *reader, const JsonbValue *object, DraftElement *element)
{
    JsonbValue key;

    if (!json_is_object(object))
        MALFORMED(reader, errmsg("%s must be a JSON object", element_name(reader)));
    if (!read_attributes(reader, object, element))
        return false;
    if (reader->domain == VERTICES) {
        read_id(reader, object, element);
        return true;
    }
    if (json_member(object, "key", &key))
        element->label = json_text(&key);
    return read_end(reader, object, "source", &element->source) &&
           read_end(reader, object, "target", &element->target);
}

static bool read_elements(Reader *reader, Domain domain, const JsonbValue *list)
{
    JsonbValue object;

    reader->domain = domain;
    reader->draft.elements[domain] = palloc0(sizeof(DraftElement) * reader->draft.count[domain]);
    if (reader->draft.count[domain] == 0)
        return true;

    JsonbIterator *iterator = json_iterate(list);

    for (reader->position = 0; json_next_element(&iterator, &object); reader->position++)
        if (!read_element(reader, &object, &reader->draft.elements[domain][reader->position]))
            return false;
    return true;
}

static bool note_list(Reader *reader, const char *name, const JsonbValue *value, Domain domain,
                      JsonbValue *lists)
{
    if (!json_is_array(value))
        MALFORMED(reader, errmsg("\"%s\" of an attrgraph must be a JSON array", name));
    if (lists[domain].type != jbvNull)
        MALFORMED(reader, errmsg("attrgraph cannot have both \"edges\" and \"links\""));
    if (json_size(value) > MAX_ELEMENTS)
        REFUSE(reader, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
               errmsg("attrgraph cannot have more than %d %s", MAX_ELEMENTS,
                      domain == VERTICES ? "vertices" : "edges"));
    lists[domain] = *value;
    reader->draft.count[domain] = json_size(value);
    return true;
}

static bool read_member(Reader *reader, const char *name, const JsonbValue *value,
                        JsonbValue *lists)
{
    bool is_directed = strcmp(name, "directed") == 0;

    if (strcmp(name, "nodes") == 0)
        return note_list(reader, name, value, VERTICES, lists);
    if (strcmp(name, "edges") == 0 || strcmp(name, "links") == 0)
        return note_list(reader, name, value, EDGES, lists);
    if (strcmp(name, "graph") == 0) {
        reader->draft.graph_object = json_text(value);
        return true;
    }
    if (!is_directed && strcmp(name, "multigraph") != 0)
        MALFORMED(reader, errmsg("unknown key \"%s\" in attrgraph", name),
                  errhint("The keys are \"directed\", \"multigraph\", \"graph\", \"nodes\", and "
                          "\"edges\" or \"links\"."));
    if (value->type != jbvBool)
        MALFORMED(reader, errmsg("\"%s\" of an attrgraph must be true or false", name));
    if (is_directed)
        reader->draft.directed = value->val.boolean;
    else
        reader->draft.multigraph = HAS_MULTIGRAPH | (value->val.boolean ? IS_MULTIGRAPH : 0);
    return true;
}

static bool read_graph(Reader *reader, const JsonbValue *json)
{
    JsonbValue lists[DOMAINS] = {{.type = jbvNull}, {.type = jbvNull}};
    JsonbValue value;
    char *name;

    if (!json_is_object(json))
        MALFORMED(reader, errmsg("attrgraph must be a JSON object"),
                  errhint("Write it like {\"nodes\": [{\"id\": 0}, {\"id\": 1}], "
                          "\"edges\": [{\"source\": 0, \"target\": 1}]}."));

    JsonbIterator *members = json_iterate(json);

    /* As everywhere in a graph, null stands for absent. */
    while (json_next_member(&members, &name, &value))
        if (value.type != jbvNull && !read_member(reader, name, &value, lists))
            return false;
    reader->ids = palloc(sizeof(NodeId) * reader->draft.count[VERTICES]);
    return read_elements(reader, VERTICES, &lists[VERTICES]) && sort_ids(reader) &&
           read_elements(reader, EDGES, &lists[EDGES]);
}

Datum attrgraph_of_json(const JsonbValue *json, Node *error_context)
{
    Reader reader = {.error_context = error_context};

    return read_graph(&reader, json) ? attrgraph_of_draft(&reader.draft, error_context) : (Datum) 0;
}
