/* neighborhood_labels: gives each vertex a category for its surroundings, one for each round. */
#include "types/attrgraph/attrgraph.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "core/graphs/neighborhoods.h"

#define MAX_ROUNDS 100
#define LABEL_PREFIX "neighborhood_"
#define NAMES_ARGUMENT 2

/* The hashes do not depend on the database's encoding. */
static const char *as_utf8(const char *text)
{
    return GetDatabaseEncoding() == PG_SQL_ASCII
               ? text
               : pg_server_to_any(text, (int) strlen(text), PG_UTF8);
}

/* `names` is NULL for all categories. */
static uint64 hash_element(const DraftElement *element, const NameList *names)
{
    uint64 hash = 0;

    for (int i = 0; i < element->attribute_count; i++) {
        const DraftAttribute *attribute = &element->attributes[i];

        if (names && !name_is_listed(names, attribute->name))
            continue;
        if (attribute->kind == KIND_CATEGORY)
            hash = hash_with_category(hash, as_utf8(attribute->name), as_utf8(attribute->word));
        else if (names)
            ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                    errmsg("attribute \"%s\" is not categorical", attribute->name),
                    errhint("A label is made of strings and booleans."));
    }
    CHECK_FOR_INTERRUPTS();
    return hash;
}

static uint64 *hash_elements(const GraphDraft *draft, Domain domain, const NameList *names)
{
    uint64 *hashes = palloc(sizeof(uint64) * draft->count[domain]);

    for (int i = 0; i < draft->count[domain]; i++)
        hashes[i] = hash_element(&draft->elements[domain][i], names);
    return hashes;
}

/* Makes room for the labels in a copy of the attributes, which vertices of one class share. */
static void make_room(DraftElement *vertex, int rounds)
{
    DraftAttribute *attributes =
        palloc(sizeof(DraftAttribute) * (vertex->attribute_count + rounds));

    for (int i = 0; i < vertex->attribute_count; i++) {
        attributes[i] = vertex->attributes[i];
        if (strncmp(attributes[i].name, LABEL_PREFIX, strlen(LABEL_PREFIX)) == 0 &&
            isdigit((unsigned char) attributes[i].name[strlen(LABEL_PREFIX)]))
            ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
                    errmsg("graph has the attribute \"%s\" already", attributes[i].name),
                    errhint("Drop the earlier labels with keep_attributes()."));
    }
    vertex->attributes = attributes;
    CHECK_FOR_INTERRUPTS();
}

static void add_labels(GraphDraft *draft, int rounds, const NameList *names)
{
    const uint64 *edge_labels = hash_elements(draft, EDGES, NULL);
    const uint64 *labels = hash_elements(draft, VERTICES, names);
    DraftElement *vertices = draft->elements[VERTICES];

    for (int i = 0; i < draft->count[VERTICES]; i++)
        make_room(&vertices[i], rounds);
    for (int round = 1; round <= rounds; round++) {
        const char *name = psprintf(LABEL_PREFIX "%d", round);
        uint64 *next = palloc(sizeof(uint64) * draft->count[VERTICES]);

        refine_labels(draft, edge_labels, labels, next);
        labels = next;
        for (int i = 0; i < draft->count[VERTICES]; i++) {
            char word[sizeof("\"0123456789abcdef\"")];

            snprintf(word, sizeof(word), "\"%016llx\"", (unsigned long long) labels[i]);
            vertices[i].attributes[vertices[i].attribute_count++] = (DraftAttribute){
                .name = name, .kind = KIND_CATEGORY, .length = 1, .word = pstrdup(word)};
        }
        CHECK_FOR_INTERRUPTS();
    }
}

static void *derive_names(struct varlena *const *arguments)
{
    return read_names(arguments[NAMES_ARGUMENT], "attributes");
}

SQL_FUNCTION(attrgraph_neighborhood_labels)
{
    GraphDraft draft;
    Scratch scratch;

    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        PG_RETURN_NULL();
    if (PG_GETARG_INT32(1) < 0 || PG_GETARG_INT32(1) > MAX_ROUNDS)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("rounds must be between 0 and %d, not %d", MAX_ROUNDS, PG_GETARG_INT32(1)));
    draft_argument(&draft, fcinfo, 0, &scratch);
    add_labels(&draft, PG_GETARG_INT32(1),
               PG_ARGISNULL(NAMES_ARGUMENT)
                   ? NULL
                   : derived_from_arguments(fcinfo, ARGUMENT(NAMES_ARGUMENT), derive_names));

    Datum graph = attrgraph_of_draft(&draft, NULL);

    scratch_release(&scratch);
    return graph;
}
