/* From node-link JSON to attrgraph. A function that returns false has reported a soft error. */
#include "types/attrgraph/json.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "core/base/host.h"

typedef struct NodeId {
    Json id;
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

static bool read_numbers(Reader *reader, const Json *value, DraftAttribute *attribute)
{
    attribute->numbers = &value->number;
    if (value->kind == JSON_ARRAY) {
        attribute->kind = KIND_ARRAY;
        attribute->length = value->size;
        attribute->numbers = json_numbers(value);
    }
    for (int i = 0; i < attribute->length; i++) {
        if (isnan(attribute->numbers[i]))
            MALFORMED(reader,
                      errmsg("attribute \"%s\" of %s has an unsupported value", attribute->name,
                             element_name(reader)),
                      errhint("Use a number, an array of numbers, a string, a boolean or null."));
        if (!is_finite((float) attribute->numbers[i]))
            REFUSE(reader, ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE,
                   errmsg("attribute \"%s\" of %s is out of range for type real", attribute->name,
                          element_name(reader)));
    }
    return true;
}

static bool read_attribute(Reader *reader, const Json *value, DraftElement *element)
{
    DraftAttribute attribute = {.name = value->name, .kind = KIND_NUMBER, .length = 1};

    if (value->kind == JSON_NULL)
        return true;
    if (value->kind == JSON_STRING || value->kind == JSON_BOOLEAN) {
        attribute.kind = KIND_CATEGORY;
        attribute.word = json_text(value);
    } else if (!read_numbers(reader, value, &attribute)) {
        return false;
    }
    if (attribute.length > 0)
        element->attributes[element->attribute_count++] = attribute;
    return true;
}

static bool is_attribute(Domain domain, const Json *member)
{
    if (domain == VERTICES)
        return !is_named(member, "id");
    return !is_named(member, "source") && !is_named(member, "target") && !is_named(member, "key");
}

static bool read_attributes(Reader *reader, const Json *object, DraftElement *element)
{
    element->attributes = palloc(sizeof(DraftAttribute) * object->size);
    FOR_EACH_ITEM (member, object)
        if (is_attribute(reader->domain, member) && !read_attribute(reader, member, element))
            return false;
    return true;
}

/* A node without an id has its position for one. */
static void read_id(Reader *reader, const Json *node, DraftElement *element)
{
    const Json *id = json_member(node, "id");
    NodeId *entry = &reader->ids[reader->position];
    char position[MAXINT8LEN + 1];

    pg_ltoa(reader->position, position);
    entry->vertex = reader->position;
    entry->id =
        id ? *id
           : (Json){.kind = JSON_NUMBER, .number = reader->position, .token = pstrdup(position)};

    const char *text = json_text(&entry->id);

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
    int guess = wanted->id.number >= 0 && wanted->id.number < count ? (int) wanted->id.number : -1;

    /* Most graphs number their nodes from 0, and each id is then its own place in the order. */
    if (guess >= 0 && compare_ids(wanted, &reader->ids[guess]) == 0)
        return &reader->ids[guess];
    return bsearch(wanted, reader->ids, count, sizeof(NodeId), compare_ids);
}

static bool read_end(Reader *reader, const Json *edge, const char *end, int *vertex)
{
    const Json *id = json_member(edge, end);

    if (!id)
        MALFORMED(reader, errmsg("%s has no \"%s\"", element_name(reader), end));

    const NodeId *found = find_node(reader, &(NodeId){.id = *id});

    if (!found)
        MALFORMED(reader, errmsg("%s %s of %s is not the id of a node", end, json_text(id),
                                 element_name(reader)));
    *vertex = found->vertex;
    return true;
}

static bool read_element(Reader *reader, const Json *object, DraftElement *element)
{
    if (object->kind != JSON_OBJECT)
        MALFORMED(reader, errmsg("%s must be a JSON object", element_name(reader)));
    if (!read_attributes(reader, object, element))
        return false;
    if (reader->domain == VERTICES) {
        read_id(reader, object, element);
        return true;
    }

    const Json *key = json_member(object, "key");

    element->label = key ? json_text(key) : NULL;
    return read_end(reader, object, "source", &element->source) &&
           read_end(reader, object, "target", &element->target);
}

static bool read_elements(Reader *reader, Domain domain, const Json *list)
{
    int count = reader->draft.count[domain];
    DraftElement *elements = reader->draft.elements[domain] = palloc0(sizeof(DraftElement) * count);

    reader->domain = domain;
    for (reader->position = 0; reader->position < count; reader->position++) {
        CHECK_FOR_INTERRUPTS();
        if (!read_element(reader, &list->items[reader->position], &elements[reader->position]))
            return false;
    }
    return true;
}

static bool note_list(Reader *reader, const char *name, const Json *value, Domain domain,
                      Json *lists)
{
    if (value->kind != JSON_ARRAY)
        MALFORMED(reader, errmsg("\"%s\" of an attrgraph must be a JSON array", name));
    if (lists[domain].kind != JSON_NULL)
        MALFORMED(reader, errmsg("attrgraph cannot have both \"edges\" and \"links\""));
    if (value->size > MAX_ELEMENTS)
        REFUSE(reader, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
               errmsg("attrgraph cannot have more than %d %s", MAX_ELEMENTS,
                      domain == VERTICES ? "vertices" : "edges"));
    lists[domain] = *value;
    reader->draft.count[domain] = value->size;
    return true;
}

static bool read_member(Reader *reader, const char *name, const Json *value, Json *lists)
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
    if (value->kind != JSON_BOOLEAN)
        MALFORMED(reader, errmsg("\"%s\" of an attrgraph must be true or false", name));
    if (is_directed)
        reader->draft.directed = json_is_true(value);
    else
        reader->draft.multigraph = HAS_MULTIGRAPH | (json_is_true(value) ? IS_MULTIGRAPH : 0);
    return true;
}

static bool read_graph(Reader *reader, const Json *json)
{
    Json lists[DOMAINS] = {{.kind = JSON_NULL}, {.kind = JSON_NULL}};

    if (json->kind != JSON_OBJECT)
        MALFORMED(reader, errmsg("attrgraph must be a JSON object"),
                  errhint("Write it like {\"nodes\": [{\"id\": 0}, {\"id\": 1}], "
                          "\"edges\": [{\"source\": 0, \"target\": 1}]}."));

    /* As everywhere in a graph, null stands for absent. */
    FOR_EACH_ITEM (member, json)
        if (member->kind != JSON_NULL && !read_member(reader, member->name, member, lists))
            return false;
    reader->ids = palloc(sizeof(NodeId) * reader->draft.count[VERTICES]);
    return read_elements(reader, VERTICES, &lists[VERTICES]) && sort_ids(reader) &&
           read_elements(reader, EDGES, &lists[EDGES]);
}

Datum attrgraph_of_json(const Json *json, Node *error_context)
{
    Reader reader = {.error_context = error_context};

    return read_graph(&reader, json) ? attrgraph_of_draft(&reader.draft, error_context) : (Datum) 0;
}
