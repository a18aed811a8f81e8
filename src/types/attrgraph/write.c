/* From attrgraph to node-link JSON, spaced as Python's json.dumps spaces it. */
#include "types/attrgraph/json.h"

#include "miscadmin.h"
#include "utils/json.h"

static void write_id(StringInfo out, const char *opening, const GraphDraft *draft, int vertex)
{
    const char *id = draft->elements[VERTICES][vertex].label;

    appendStringInfoString(out, opening);
    if (id)
        appendStringInfoString(out, id);
    else
        append_json_number(out, vertex);
}

static void write_attribute(StringInfo out, const DraftAttribute *attribute)
{
    appendStringInfoString(out, ", ");
    escape_json(out, attribute->name);
    appendStringInfoString(out, ": ");
    if (attribute->kind == KIND_CATEGORY)
        appendStringInfoString(out, attribute->word);
    else if (attribute->kind == KIND_ARRAY)
        append_json_numbers(out, attribute->numbers, attribute->length);
    else
        append_json_number(out, attribute->numbers[0]);
}

static void write_element(StringInfo out, const GraphDraft *draft, Domain domain, int position)
{
    const DraftElement *element = &draft->elements[domain][position];

    if (domain == VERTICES) {
        write_id(out, "{\"id\": ", draft, position);
    } else {
        write_id(out, "{\"source\": ", draft, element->source);
        write_id(out, ", \"target\": ", draft, element->target);
        if (element->label)
            appendStringInfo(out, ", \"key\": %s", element->label);
    }
    for (int i = 0; i < element->attribute_count; i++)
        write_attribute(out, &element->attributes[i]);
    appendStringInfoChar(out, '}');
}

char *draft_text(const GraphDraft *draft)
{
    StringInfoData out;

    initStringInfo(&out);
    appendStringInfo(&out, "{\"directed\": %s", draft->directed ? "true" : "false");
    if (draft->multigraph)
        appendStringInfo(&out, ", \"multigraph\": %s",
                         draft->multigraph & IS_MULTIGRAPH ? "true" : "false");
    if (draft->graph_object)
        appendStringInfo(&out, ", \"graph\": %s", draft->graph_object);
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        appendStringInfo(&out, ", \"%s\": [", domain_member[domain]);
        for (int i = 0; i < draft->count[domain]; i++) {
            if (i > 0)
                appendStringInfoString(&out, ", ");
            write_element(&out, draft, domain, i);
            CHECK_FOR_INTERRUPTS();
        }
        appendStringInfoChar(&out, ']');
    }
    appendStringInfoChar(&out, '}');
    return out.data;
}
