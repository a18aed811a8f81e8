/* The paper's attribute filter for the edge matching distance. */
#include "core/graph_pair.h"

#include "core/host.h"

/* One attribute's values in both graphs, each with the number of times that the edges use it. */
typedef struct Axis {
    const double *values[2];
    size_t step[2];
    const int *uses[2];
    int classes[2];
} Axis;

static double absolute_sum(const Axis *axis, int side)
{
    double sum = 0;

    for (int i = 0; i < axis->classes[side]; i++)
        sum += fabs(axis->values[side][i * axis->step[side]]) * axis->uses[side][i];
    return sum;
}

/* The larger of total surplus and total deficit. `balance` is zeros by word, before and after. */
static int category_gap(const Axis *axis, int *balance)
{
    int surplus = 0;

    for (int side = 0; side < 2; side++)
        for (int i = 0; i < axis->classes[side]; i++)
            balance[(int) axis->values[side][i * axis->step[side]]] +=
                side ? -axis->uses[side][i] : axis->uses[side][i];
    balance[0] = 0;

    int deficit = 0;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < axis->classes[side]; i++) {
            int *entry = &balance[(int) axis->values[side][i * axis->step[side]]];

            surplus += max_int(*entry, 0);
            deficit += max_int(-*entry, 0);
            *entry = 0;
        }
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

    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        const AttributeSpace *space = &pair->spaces[domain];
        int *row_uses = SCRATCH_ARRAY(&pair->scratch, int, space->row_classes);
        int *column_uses = SCRATCH_ARRAY(&pair->scratch, int, space->column_classes);

        graph_class_uses(pair->rows, domain, row_uses);
        graph_class_uses(pair->columns, domain, column_uses);
        for (int k = 0; k < space->axes; k++) {
            Axis axis = {
                {space->rows + k, space->columns + (size_t) k * padded(space->column_classes)},
                {space->axes, 1},
                {row_uses, column_uses},
                {space->row_classes, space->column_classes}};
            double weight = space->weight[k];

            if (space->cap[k] == 1) {
                double gap = weight * category_gap(&axis, balance);

                bound += gap;
                magnitude += gap;
                whole_numbers &= weight == 1;
            } else {
                double a = absolute_sum(&axis, 0);
                double b = absolute_sum(&axis, 1);

                bound += weight * fabs(a - b);
                magnitude += weight * (a + b);
                whole_numbers = false;
            }
            if (k % 256 == 255)
                host_check_interrupts();
        }
        steps += space->axes;
    }
    /* Counts are added exactly, here and in the distance. */
    return whole_numbers ? bound : round_down(bound, magnitude, 2 * steps);
}
