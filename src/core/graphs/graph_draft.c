/* From the stored form back to a draft. */
#include "core/graphs/graph_draft.h"

#include "core/base/host.h"

/* One element for each class of the domain, holding just its attributes. */
static DraftElement *read_classes(const Graph *graph, Domain domain, Scratch *scratch)
{
    const AttributeTable *table = &graph->tables[domain];
    DraftElement *classes = SCRATCH_ZEROS(scratch, DraftElement, table->classes);
    const Attribute *attribute_at[MAX_DIMENSIONS];

    for (int i = 0, column = 0; i < table->attribute_count; i++)
        for (int position = 0; position < table->attributes[i].width; position++)
            attribute_at[column++] = &table->attributes[i];

    for (int i = 0; i < table->classes; i++) {
        DraftElement *element = &classes[i];
        int cells = (int) (table->first_cell[i + 1] - table->first_cell[i]);
        const Attribute *previous = NULL;

        element->attributes =
            SCRATCH_ARRAY(scratch, DraftAttribute, min_int(cells, table->attribute_count));
        for (uint32_t cell = table->first_cell[i]; cell < table->first_cell[i + 1]; cell++) {
            const Attribute *attribute = attribute_at[table->cell_column[cell]];
            const double *value = &table->cell_value[cell];

            if (attribute == previous)
                element->attributes[element->attribute_count - 1].length++;
            else
                element->attributes[element->attribute_count++] = (DraftAttribute){
                    .name = attribute_name(graph, attribute),
                    .kind = attribute->kind,
                    .length = 1,
                    .numbers = value,
                    .word =
                        attribute->kind == KIND_CATEGORY ? graph_word(graph, (int) *value) : NULL};
            previous = attribute;
        }
        host_check_interrupts();
    }
    return classes;
}

static const char *next_text(const char **text, bool is_stored)
{
    const char *found = *text;

    if (!is_stored)
        return NULL;
    *text += strlen(found) + 1;
    return found[0] ? found : NULL;
}

void graph_to_draft(const Graph *graph, GraphDraft *draft, Scratch *scratch)
{
    const GraphHeader *header = graph->header;
    const DraftElement *vertex_classes = read_classes(graph, VERTICES, scratch);
    const DraftElement *edge_classes = read_classes(graph, EDGES, scratch);
    DraftElement *vertices = SCRATCH_ARRAY(scratch, DraftElement, header->vertices);
    DraftElement *edges = SCRATCH_ARRAY(scratch, DraftElement, header->edges);
    const char *text = graph->extra_text;

    *draft = (GraphDraft){
        .directed = header->directed,
        .multigraph = header->extras & (HAS_MULTIGRAPH | IS_MULTIGRAPH),
        .graph_object = next_text(&text, header->extras & HAS_GRAPH_OBJECT),
        .count = {header->vertices, header->edges},
        .elements = {vertices, edges},
    };
    for (int i = 0; i < header->vertices; i++) {
        vertices[i] = vertex_classes[graph->vertex_class[i]];
        vertices[i].label = next_text(&text, header->extras & HAS_IDS);
    }
    for (int i = 0; i < header->edges; i++) {
        const Edge *edge = &graph->edges[i];

        edges[i] = edge_classes[graph->groups[edge->group].own];
        edges[i].label = next_text(&text, header->extras & HAS_KEYS);
        edges[i].source = edge->source;
        edges[i].target = edge->target;
    }
}
