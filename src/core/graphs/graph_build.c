/* From a draft to the stored form: names, words, classes and groups, each sorted and numbered. */
#include "core/base/host.h"
#include "core/graphs/graph_draft.h"

/* One attribute of one element. */
typedef struct Use {
    const DraftAttribute *attribute;
    int element;
    int word;
    int name; /* its place in Table.names */
} Use;

typedef struct Name {
    const char *text;
    AttributeKind kind;
    int width;
} Name;

/* An element's attributes as cells in column order. */
typedef struct Row {
    int element;
    int cells;
    uint16_t *column;
    double *value;
} Row;

typedef struct Table {
    size_t use_count;
    Use *uses; /* by name */
    int name_count;
    Name *names;
    int classes;
    Row *class_rows;
    size_t class_cells;
    uint16_t *class_of; /* by element */
} Table;

typedef struct Builder {
    const GraphDraft *draft;
    BuiltGraph result;
    Table tables[DOMAINS];
    int word_count;
    const char **words;
    int group_count;
    EdgeGroup *groups;
    uint16_t *group_of; /* by edge */
    Scratch scratch;
} Builder;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Use *) a)->attribute->name, ((const Use *) b)->attribute->name);
}

static int fewest_attributes(const DraftElement *elements, int count)
{
    int shared = count > 0 ? elements[0].attribute_count : 0;

    for (int i = 1; i < count; i++)
        shared = min_int(shared, elements[i].attribute_count);
    return shared;
}

/*
 * Elements mostly list the same names in the same order. Taking each position in turn, by the first
 * element's names, then leaves the uses sorted already, which the sort notices in one pass.
 */
static void gather_uses(Builder *builder, Domain domain)
{
    Table *table = &builder->tables[domain];
    const DraftElement *elements = builder->draft->elements[domain];
    int element_count = builder->draft->count[domain];
    int shared = fewest_attributes(elements, element_count);
    Use *first = SCRATCH_ARRAY(&builder->scratch, Use, shared);
    size_t count = 0;

    for (int i = 0; i < element_count; i++)
        count += elements[i].attribute_count;
    table->uses = SCRATCH_ARRAY(&builder->scratch, Use, count);
    for (int k = 0; k < shared; k++)
        first[k] = (Use){.attribute = &elements[0].attributes[k]};
    host_sort(first, shared, sizeof(Use), compare_names);
    for (int k = 0; k < shared; k++)
        for (int i = 0; i < element_count; i++)
            table->uses[table->use_count++] = (Use){
                .attribute = &elements[i].attributes[first[k].attribute - elements[0].attributes],
                .element = i};
    for (int i = 0; i < element_count; i++)
        for (int k = shared; k < elements[i].attribute_count; k++)
            table->uses[table->use_count++] =
                (Use){.attribute = &elements[i].attributes[k], .element = i};
    host_sort(table->uses, count, sizeof(Use), compare_names);
}

static bool refuse_name(Builder *builder, const Name *name, AttributeKind other)
{
    builder->result.ambiguous_name = name->text;
    builder->result.kinds[0] = name->kind < other ? name->kind : other;
    builder->result.kinds[1] = name->kind < other ? other : name->kind;
    return false;
}

static bool list_names(Builder *builder, Domain domain)
{
    Table *table = &builder->tables[domain];
    Name *name = NULL;
    int columns = 0;

    gather_uses(builder, domain);
    table->names =
        SCRATCH_ARRAY(&builder->scratch, Name,
                      table->use_count > MAX_DIMENSIONS ? MAX_DIMENSIONS + 1 : table->use_count);
    for (size_t i = 0; i < table->use_count; i++) {
        const DraftAttribute *attribute = table->uses[i].attribute;

        if (!name || strcmp(name->text, attribute->name) != 0) {
            name = &table->names[table->name_count++];
            *name = (Name){.text = attribute->name, .kind = attribute->kind, .width = 0};
        }
        table->uses[i].name = table->name_count - 1;
        if (name->kind != attribute->kind)
            return refuse_name(builder, name, attribute->kind);
        columns += max_int(attribute->length - name->width, 0);
        name->width = max_int(attribute->length, name->width);
        if (columns > MAX_DIMENSIONS) {
            builder->result.crowded = domain;
            return false;
        }
    }
    return true;
}

static bool domains_agree(Builder *builder)
{
    const Table *a = &builder->tables[VERTICES];
    const Table *b = &builder->tables[EDGES];

    for (int i = 0, j = 0; i < a->name_count && j < b->name_count;) {
        int order = strcmp(a->names[i].text, b->names[j].text);

        if (order == 0 &&
            (a->names[i].kind == KIND_CATEGORY) != (b->names[j].kind == KIND_CATEGORY))
            return refuse_name(builder, &a->names[i], b->names[j].kind);
        i += order <= 0;
        j += order >= 0;
    }
    return true;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp((*(Use *const *) a)->attribute->word, (*(Use *const *) b)->attribute->word);
}

static void number_words(Builder *builder)
{
    size_t most = builder->tables[VERTICES].use_count + builder->tables[EDGES].use_count;
    Use **uses = SCRATCH_ARRAY(&builder->scratch, Use *, most);
    size_t count = 0;

    for (Table *table = builder->tables; table < builder->tables + DOMAINS; table++)
        for (size_t i = 0; i < table->use_count; i++)
            if (table->uses[i].attribute->kind == KIND_CATEGORY)
                uses[count++] = &table->uses[i];
    host_sort(uses, count, sizeof(Use *), compare_words);

    builder->words = SCRATCH_ARRAY(&builder->scratch, const char *, count);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_words(&uses[i - 1], &uses[i]) != 0)
            builder->words[builder->word_count++] = uses[i]->attribute->word;
        uses[i]->word = builder->word_count;
    }
}

static Row *make_rows(Builder *builder, Domain domain)
{
    const Table *table = &builder->tables[domain];
    Row *rows = SCRATCH_ZEROS(&builder->scratch, Row, builder->draft->count[domain]);

    for (size_t i = 0; i < table->use_count; i++)
        rows[table->uses[i].element].cells += table->uses[i].attribute->length;
    for (int i = 0; i < builder->draft->count[domain]; i++)
        rows[i] = (Row){.element = i,
                        .cells = 0,
                        .column = SCRATCH_ARRAY(&builder->scratch, uint16_t, rows[i].cells),
                        .value = SCRATCH_ARRAY(&builder->scratch, double, rows[i].cells)};

    const Name *name = table->names;
    int first_column = 0;

    for (const Use *use = table->uses; use < table->uses + table->use_count; use++) {
        Row *row = &rows[use->element];

        if (name != &table->names[use->name])
            first_column += name++->width;
        for (int position = 0; position < use->attribute->length; position++) {
            row->column[row->cells] = first_column + position;
            /* Adding zero turns -0 into 0. */
            row->value[row->cells++] =
                use->word ? use->word : use->attribute->numbers[position] + 0.0;
        }
        host_check_interrupts();
    }
    return rows;
}

/*
 * Orders rows as dense vectors, as an AttributeSpace does. If they are equal as such, an absent
 * attribute sorts before an explicit 0.
 */
static int compare_rows(const void *left, const void *right)
{
    const Row *a = left;
    const Row *b = right;
    int by_presence = 0;

    for (int i = 0, j = 0; i < a->cells || j < b->cells;) {
        bool in_a = i < a->cells && (j == b->cells || a->column[i] <= b->column[j]);
        bool in_b = j < b->cells && (i == a->cells || b->column[j] <= a->column[i]);
        double x = in_a ? a->value[i++] : 0;
        double y = in_b ? b->value[j++] : 0;

        if (x != y)
            return THREE_WAY(x, y);
        by_presence = by_presence ? by_presence : in_a - in_b;
    }
    return by_presence;
}

static void form_classes(Builder *builder, Domain domain)
{
    Table *table = &builder->tables[domain];
    int count = builder->draft->count[domain];
    Row *rows = make_rows(builder, domain);

    host_sort(rows, count, sizeof(Row), compare_rows);
    table->class_rows = rows;
    table->class_of = SCRATCH_ARRAY(&builder->scratch, uint16_t, count);
    for (int i = 0; i < count; i++) {
        Row row = rows[i];

        if (i == 0 || compare_rows(&rows[table->classes - 1], &row) != 0) {
            rows[table->classes++] = row;
            table->class_cells += row.cells;
        }
        table->class_of[row.element] = table->classes - 1;
    }
}

static int compare_keys(const void *a, const void *b)
{
    return THREE_WAY(*(const uint64_t *) a, *(const uint64_t *) b);
}

static void form_groups(Builder *builder)
{
    int count = builder->draft->count[EDGES];
    /* Sixteen bits each: the classes of source, target and edge, then the edge's number. */
    uint64_t *keys = SCRATCH_ARRAY(&builder->scratch, uint64_t, count);

    for (int i = 0; i < count; i++) {
        const DraftElement *edge = &builder->draft->elements[EDGES][i];
        uint64_t source = builder->tables[VERTICES].class_of[edge->source];
        uint64_t target = builder->tables[VERTICES].class_of[edge->target];
        uint64_t ends = builder->draft->directed || source <= target ? source << 16 | target
                                                                     : target << 16 | source;

        keys[i] = ends << 32 | (uint64_t) builder->tables[EDGES].class_of[i] << 16 | i;
    }
    host_sort(keys, count, sizeof(uint64_t), compare_keys);

    builder->groups = SCRATCH_ARRAY(&builder->scratch, EdgeGroup, count);
    builder->group_of = SCRATCH_ARRAY(&builder->scratch, uint16_t, count);
    for (int i = 0; i < count; i++) {
        if (i == 0 || keys[i] >> 16 != keys[i - 1] >> 16)
            builder->groups[builder->group_count++] =
                (EdgeGroup){.source = keys[i] >> 48,
                            .target = (uint16_t) (keys[i] >> 32),
                            .own = (uint16_t) (keys[i] >> 16),
                            .count = 0};
        builder->groups[builder->group_count - 1].count++;
        builder->group_of[(uint16_t) keys[i]] = builder->group_count - 1;
    }
}

/* Texts are written twice: first with `memory` NULL to measure them, then to store them. */
typedef struct TextWriter {
    char *memory;
    size_t size;
} TextWriter;

static uint32_t write_text(TextWriter *writer, const char *text)
{
    size_t offset = writer->size;
    size_t bytes = strlen(text) + 1;

    if (writer->memory)
        memcpy(writer->memory + offset, text, bytes);
    writer->size += bytes;
    return (uint32_t) offset;
}

static size_t write_strings(const Builder *builder, Graph *graph)
{
    TextWriter writer = {.memory = graph ? graph->strings : NULL, .size = 0};

    for (int domain = 0; domain < DOMAINS; domain++) {
        for (int i = 0; i < builder->tables[domain].name_count; i++) {
            const Name *name = &builder->tables[domain].names[i];
            uint32_t offset = write_text(&writer, name->text);

            if (graph)
                graph->tables[domain].attributes[i] =
                    (Attribute){.name = offset, .kind = name->kind, .width = name->width};
        }
    }
    for (int i = 0; i < builder->word_count; i++) {
        uint32_t offset = write_text(&writer, builder->words[i]);

        if (graph)
            graph->words[i] = offset;
    }
    return writer.size + writer.size % 2;
}

static bool has_labels(const GraphDraft *draft, Domain domain)
{
    for (int i = 0; i < draft->count[domain]; i++)
        if (draft->elements[domain][i].label)
            return true;
    return false;
}

static size_t write_extra_text(const GraphDraft *draft, TextWriter writer)
{
    if (draft->graph_object)
        write_text(&writer, draft->graph_object);
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        if (!has_labels(draft, domain))
            continue;
        for (int i = 0; i < draft->count[domain]; i++) {
            const char *label = draft->elements[domain][i].label;

            write_text(&writer, label ? label : "");
        }
    }
    return writer.size;
}

static GraphHeader make_header(const Builder *builder)
{
    const GraphDraft *draft = builder->draft;
    GraphHeader header = {
        .extras = draft->multigraph | (draft->graph_object ? HAS_GRAPH_OBJECT : 0) |
                  (has_labels(draft, VERTICES) ? HAS_IDS : 0) |
                  (has_labels(draft, EDGES) ? HAS_KEYS : 0),
        .directed = draft->directed,
        .vertices = draft->count[VERTICES],
        .edges = draft->count[EDGES],
        .groups = builder->group_count,
        .words = builder->word_count,
        .string_bytes = write_strings(builder, NULL),
    };

    for (int domain = 0; domain < DOMAINS; domain++) {
        const Table *table = &builder->tables[domain];

        header.tables[domain] = (TableCounts){.cells = table->class_cells,
                                              .attributes = table->name_count,
                                              .classes = table->classes};
    }
    return header;
}

static void write_classes(const Table *table, AttributeTable *stored)
{
    for (int i = 0; i < table->classes; i++) {
        const Row *row = &table->class_rows[i];
        uint32_t first = stored->first_cell[i];

        memcpy(stored->cell_column + first, row->column, sizeof(uint16_t) * row->cells);
        memcpy(stored->cell_value + first, row->value, sizeof(double) * row->cells);
        stored->first_cell[i + 1] = first + row->cells;
    }
}

static void write_graph(Builder *builder)
{
    const GraphDraft *draft = builder->draft;
    GraphHeader header = make_header(builder);
    size_t size = graph_fixed_size(&header) + write_extra_text(draft, (TextWriter){});
    Graph graph;

    builder->result.size = size;
    builder->result.header = memset(host_alloc(size), 0, size);
    *builder->result.header = header;
    graph_open(&graph, builder->result.header);

    write_strings(builder, &graph);
    write_extra_text(draft, (TextWriter){.memory = graph.extra_text, .size = 0});
    for (int domain = 0; domain < DOMAINS; domain++)
        write_classes(&builder->tables[domain], &graph.tables[domain]);
    memcpy(graph.groups, builder->groups, sizeof(EdgeGroup) * builder->group_count);
    for (int i = 0; i < header.vertices; i++) {
        graph.vertex_class[i] = builder->tables[VERTICES].class_of[i];
        graph.class_size[graph.vertex_class[i]]++;
    }
    for (int i = 0; i < header.edges; i++)
        graph.edges[i] = (Edge){.source = draft->elements[EDGES][i].source,
                                .target = draft->elements[EDGES][i].target,
                                .group = builder->group_of[i]};
}

BuiltGraph graph_build(const GraphDraft *draft)
{
    Builder builder;

    assert(draft->count[VERTICES] <= MAX_ELEMENTS && draft->count[EDGES] <= MAX_ELEMENTS);
    memset(&builder, 0, offsetof(Builder, scratch));
    builder.draft = draft;
    scratch_init(&builder.scratch);
    if (list_names(&builder, VERTICES) && list_names(&builder, EDGES) && domains_agree(&builder)) {
        number_words(&builder);
        form_classes(&builder, VERTICES);
        form_classes(&builder, EDGES);
        form_groups(&builder);
        write_graph(&builder);
    }
    scratch_release(&builder.scratch);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): it points to none of the scratch */
    return builder.result;
}
