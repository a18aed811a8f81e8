#include "measures/measure.h"

const Measure *const measures[] = {
    &euclidean_matching, &manhattan_matching, &oriented_matching, &edge_matching, &n_match, NULL,
};

int measure_number(const Measure *measure)
{
    int number = 0;

    while (measures[number] != measure) {
        Assert(measures[number]);
        number++;
    }
    return number;
}

MeasureQuery *query_create(const Measure *measure, Datum operand)
{
    Datum copy = PointerGetDatum(PG_DETOAST_DATUM_COPY(operand));
    MeasureQuery *query = measure->prepare(copy);

    query->measure = measure;
    query->operand = copy;
    return query;
}
