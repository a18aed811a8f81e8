#include "core/graphs/summary/features.h"

#include "core/base/host.h"

/* FNV-1a. Indexes store the resulting hashes, so these two functions must never change. */
static uint32_t hash_text(uint32_t hash, const char *text)
{
    do
        hash = (hash ^ (uint8_t) *text) * 16777619U;
    while (*text++);
    return hash;
}

static uint32_t hash_variant(uint32_t hash, uint32_t variant)
{
    hash = (hash ^ variant) * 2654435761U;
    return (hash ^ hash >> 15) * 2246822519U;
}

typedef struct Column {
    uint32_t hash;
    uint16_t attribute;
    bool is_category;
    double sums[2]; /* of the positive and of the negative values; for a category, of its uses */
} Column;

static void add_feature(Bytes *features, const Column *column, FeatureKind kind, uint32_t hash,
                        double value)
{
    Feature feature = {.hash = hash,
                       .kind = kind,
                       .attribute = column->attribute,
                       .value = min_double(value, LARGEST_FEATURE)};

    bytes_append(features, &feature, sizeof(feature));
}

static int list_columns(const Graph *graph, Domain domain, Column *columns)
{
    const AttributeTable *table = &graph->tables[domain];
    int first = domain == EDGES ? graph->tables[VERTICES].attribute_count : 0;
    int count = 0;

    for (int i = 0; i < table->attribute_count; i++) {
        const Attribute *attribute = &table->attributes[i];
        uint32_t hash = hash_text(2166136261U + domain, attribute_name(graph, attribute));

        for (int position = 0; position < attribute->width; position++)
            columns[count++] = (Column){.hash = hash + 4 * position,
                                        .attribute = first + i,
                                        .is_category = attribute->kind == KIND_CATEGORY};
    }
    return count;
}

static void add_domain(const Graph *graph, Domain domain, Bytes *features)
{
    const AttributeTable *table = &graph->tables[domain];
    Column columns[MAX_DIMENSIONS];
    int count = list_columns(graph, domain, columns);
    int uses[MAX_ELEMENTS];

    graph_class_uses(graph, domain, uses);
    for (int i = 0; i < table->classes; i++) {
        for (uint32_t cell = table->first_cell[i]; cell < table->first_cell[i + 1] && uses[i];
             cell++) {
            Column *column = &columns[table->cell_column[cell]];
            double value = table->cell_value[cell];

            if (column->is_category)
                add_feature(
                    features, column, FEATURE_WORD,
                    hash_variant(hash_text(column->hash, graph_word(graph, (int) value)), 3),
                    WORD_USE * uses[i]);
            column->sums[value < 0] += (column->is_category ? WORD_USE : fabs(value)) * uses[i];
        }
        host_check_interrupts();
    }
    for (const Column *column = columns; column < columns + count; column++)
        for (int sign = 0; sign < 2; sign++)
            if (column->sums[sign] > 0)
                add_feature(
                    features, column, column->is_category ? FEATURE_ANY_WORD : FEATURE_NUMBER,
                    hash_variant(column->hash, column->is_category ? 2 : sign), column->sums[sign]);
}

static int compare_features(const void *a, const void *b)
{
    const Feature *x = a;
    const Feature *y = b;

    if (x->hash != y->hash)
        return THREE_WAY(x->hash, y->hash);
    return x->attribute != y->attribute ? x->attribute - y->attribute : x->kind - y->kind;
}

size_t graph_features(const Graph *graph, Bytes *features)
{
    size_t count = 0;

    features->size = 0;
    bytes_reserve(features, sizeof(Feature));
    add_domain(graph, VERTICES, features);
    add_domain(graph, EDGES, features);

    Feature *list = (Feature *) features->data;

    host_sort(list, features->size / sizeof(Feature), sizeof(Feature), compare_features);
    for (size_t i = 0; i < features->size / sizeof(Feature); i++) {
        if (count > 0 && compare_features(&list[count - 1], &list[i]) == 0)
            list[count - 1].value += list[i].value;
        else
            list[count++] = list[i];
    }
    features->size = sizeof(Feature) * count;
    return count;
}
