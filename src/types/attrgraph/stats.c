/* The aggregate attribute_stats: mean and deviation of every numeric attribute. */
#include "types/attrgraph/attrgraph.h"

#include "lib/rbtree.h"
#include "miscadmin.h"
#include "utils/json.h"

/* Running moments by Welford's method, which gives a constant a deviation of exactly zero. */
typedef struct Moments {
    double count;
    double mean;
    double squares;
} Moments;

typedef struct NamedMoments {
    RBTNode node;
    const char *name;
    bool is_array;
    int width;
    Moments *positions;
} NamedMoments;

typedef struct Stats {
    RBTree *by_name[DOMAINS];
} Stats;

static int compare_names(const RBTNode *a, const RBTNode *b, void *unused)
{
    return strcmp(((const NamedMoments *) a)->name, ((const NamedMoments *) b)->name);
}

static void keep_existing(RBTNode *existing, const RBTNode *added, void *unused)
{
}

static RBTNode *allocate_entry(void *memory)
{
    return MemoryContextAlloc(memory, sizeof(NamedMoments));
}

static Stats *new_stats(MemoryContext memory)
{
    MemoryContext caller = MemoryContextSwitchTo(memory);
    Stats *stats = palloc(sizeof(Stats));

    for (int domain = 0; domain < DOMAINS; domain++)
        stats->by_name[domain] = rbt_create(sizeof(NamedMoments), compare_names, keep_existing,
                                            allocate_entry, NULL, memory);
    MemoryContextSwitchTo(caller);
    return stats;
}

static Moments *moments_of(RBTree *by_name, const DraftAttribute *attribute, MemoryContext memory)
{
    NamedMoments wanted = {.name = attribute->name};
    bool is_new;
    NamedMoments *entry = (NamedMoments *) rbt_insert(by_name, &wanted.node, &is_new);

    if (is_new) {
        entry->name = MemoryContextStrdup(memory, attribute->name);
        entry->positions = MemoryContextAlloc(memory, sizeof(Moments));
    }
    if (attribute->length > entry->width) {
        entry->positions = repalloc(entry->positions, sizeof(Moments) * attribute->length);
        while (entry->width < attribute->length)
            entry->positions[entry->width++] = (Moments){};
    }
    entry->is_array |= attribute->kind == KIND_ARRAY;
    return entry->positions;
}

static void add_value(Moments *moments, double value)
{
    double gap = value - moments->mean;

    moments->count++;
    moments->mean += gap / moments->count;
    moments->squares += gap * (value - moments->mean);
}

static void add_element(RBTree *by_name, const DraftElement *element, MemoryContext memory)
{
    for (int i = 0; i < element->attribute_count; i++) {
        const DraftAttribute *attribute = &element->attributes[i];

        if (attribute->kind == KIND_CATEGORY)
            continue;

        Moments *moments = moments_of(by_name, attribute, memory);

        for (int position = 0; position < attribute->length; position++)
            add_value(&moments[position], attribute->numbers[position]);
    }
    CHECK_FOR_INTERRUPTS();
}

SQL_FUNCTION(attrgraph_stats_step)
{
    MemoryContext memory = aggregate_memory(fcinfo);
    Stats *stats = PG_ARGISNULL(0) ? NULL : (Stats *) PG_GETARG_POINTER(0);
    GraphDraft draft;
    Scratch scratch;

    if (PG_ARGISNULL(1)) {
        fcinfo->isnull = !stats;
        PG_RETURN_POINTER(stats);
    }
    stats = stats ? stats : new_stats(memory);
    draft_argument(&draft, fcinfo, 1, &scratch);
    for (int domain = 0; domain < DOMAINS; domain++)
        for (int i = 0; i < draft.count[domain]; i++)
            add_element(stats->by_name[domain], &draft.elements[domain][i], memory);
    scratch_release(&scratch);
    PG_RETURN_POINTER(stats);
}

static void write_figures(StringInfo out, const char *opening, const double *figures,
                          const NamedMoments *entry)
{
    appendStringInfoString(out, opening);
    if (entry->is_array)
        append_json_numbers(out, figures, entry->width);
    else
        append_json_number(out, figures[0]);
}

static void write_entry(StringInfo out, const NamedMoments *entry)
{
    double *means = palloc(sizeof(double) * entry->width);
    double *deviations = palloc(sizeof(double) * entry->width);

    for (int i = 0; i < entry->width; i++) {
        means[i] = entry->positions[i].mean;
        deviations[i] = sqrt(Max(entry->positions[i].squares, 0) / entry->positions[i].count);
    }
    escape_json(out, entry->name);
    write_figures(out, ": {\"mean\": ", means, entry);
    write_figures(out, ", \"stddev\": ", deviations, entry);
    appendStringInfoChar(out, '}');
}

SQL_FUNCTION(attrgraph_stats_final)
{
    const Stats *stats = (Stats *) PG_GETARG_POINTER(0);
    StringInfoData out;

    initStringInfo(&out);
    for (int domain = 0; domain < DOMAINS; domain++) {
        RBTreeIterator entries;
        const char *separator = "";

        appendStringInfo(&out, "%s\"%s\": {", domain == 0 ? "{" : "}, ", domain_member[domain]);
        rbt_begin_iterate(stats->by_name[domain], LeftRightWalk, &entries);
        for (RBTNode *entry; (entry = rbt_iterate(&entries)); separator = ", ") {
            appendStringInfoString(&out, separator);
            write_entry(&out, (NamedMoments *) entry);
        }
    }
    appendStringInfoString(&out, "}}");
    return jsonb_of_text(out.data);
}
