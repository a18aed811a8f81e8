/* The attribute filter of Kriegel et al., a lower bound of the edge matching distance. */
#include "core/graphs/graph_pair.h"

#include "core/base/host.h"

/* A word in one class. `count` is how often the edges use it, negated for the columns' graph. */
typedef struct WordUse {
    int word;
    int count;
    struct WordUse *next; /* on the same axis */
} WordUse;

/* What the two graphs have on one axis. */
typedef struct AxisTotals {
    double absolute_sums[2]; /* of a numeric attribute: for the rows, then for the columns */
    WordUse *words;          /* of a categorical one */
} AxisTotals;

static void add_side(GraphPair *pair, Domain domain, bool is_columns, AxisTotals *totals)
{
    const AttributeSpace *space = &pair->spaces[domain];
    const SpaceSide *side = is_columns ? &space->column_side : &space->row_side;
    const AttributeTable *table = side->table;
    int *uses = SCRATCH_ARRAY(&pair->scratch, int, table->classes);
    WordUse *use = NULL;

    graph_class_uses(is_columns ? pair->columns : pair->rows, domain, uses);
    for (int i = 0; i < table->classes; i++) {
        for (uint32_t cell = table->first_cell[i]; cell < table->first_cell[i + 1]; cell++) {
            int axis = cell_axis(side, cell);
            double value = cell_coordinate(space, side, cell);

            if (space->cap[axis] == INFINITY) {
                totals[axis].absolute_sums[is_columns] += fabs(value) * uses[i];
                continue;
            }
            if (!use)
                use = SCRATCH_ARRAY(&pair->scratch, WordUse, table->first_cell[table->classes]);
            *use = (WordUse){.word = (int) value,
                             .count = is_columns ? -uses[i] : uses[i],
                             .next = totals[axis].words};
            totals[axis].words = use++;
        }
        if (i % 256 == 255)
            host_check_interrupts();
    }
}

/*
 * Compares how often the two graphs use each word, and returns the larger of the total surplus and
 * the total deficit. `balance` is working space by word, all zeros before and after.
 */
static int category_gap(const WordUse *words, int *balance)
{
    int surplus = 0;
    int deficit = 0;

    for (const WordUse *use = words; use; use = use->next)
        balance[use->word] += use->count;
    for (const WordUse *use = words; use; use = use->next) {
        surplus += max_int(balance[use->word], 0);
        deficit += max_int(-balance[use->word], 0);
        balance[use->word] = 0;
    }
    return max_int(surplus, deficit);
}

double graph_pair_attribute_bound(GraphPair *pair)
{
    int *balance = SCRATCH_ZEROS(&pair->scratch, int, pair->vocabulary.count + 1);
    double bound = 0;
    double magnitude = pair->leftovers;
    double steps = 2.0 * pair->columns->header->edges;
    bool whole_numbers = true;

    assert(pair->matched == EDGES);
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        const AttributeSpace *space = &pair->spaces[domain];
        AxisTotals *totals = SCRATCH_ZEROS(&pair->scratch, AxisTotals, space->axes);

        add_side(pair, domain, false, totals);
        add_side(pair, domain, true, totals);
        for (int k = 0; k < space->axes; k++) {
            const double *sums = totals[k].absolute_sums;
            double weight = space->weight[k];

            if (space->cap[k] == 1) {
                double gap = weight * category_gap(totals[k].words, balance);

                bound += gap;
                magnitude += gap;
                whole_numbers &= weight == 1;
            } else {
                bound += weight * fabs(sums[0] - sums[1]);
                magnitude += weight * (sums[0] + sums[1]);
                whole_numbers = false;
            }
        }
        steps += space->axes;
    }
    /* Unweighted counts add up exactly, both here and in the distance, so they need no margin. */
    return whole_numbers ? bound : round_down(bound, magnitude, 2 * steps);
}
