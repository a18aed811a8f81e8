#include "measures/measure.h"

#include "types/pgvector/pgvector.h"

const Measure *const measures[] = {
    &euclidean_matching,
    &manhattan_matching,
    &oriented_matching,
    &edge_matching,
    &n_match,
    &set_elements,
    &graph_elements,
    &vector_measures[0],
    &vector_measures[1],
    &vector_measures[2],
    &halfvec_measures[0],
    &halfvec_measures[1],
    &halfvec_measures[2],
    NULL,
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

bool spelling_is_function(const Spelling *spelling, Oid function, PGFunction address)
{
    return spelling->function ? spelling->function == address
                              : is_pgvector_function(function, spelling->pgvector_function);
}

MeasureQuery *query_create(const Measure *measure, Datum operand)
{
    Datum copy = PointerGetDatum(PG_DETOAST_DATUM_COPY(operand));
    MeasureQuery *query = measure->prepare(copy);

    query->measure = measure;
    query->operand = copy;
    return query;
}
