/* Finds, for each distinct value of a column, the values within a radius of it. */
#ifndef SIMILARITY_SEARCH_NEIGHBOURS_H
#define SIMILARITY_SEARCH_NEIGHBOURS_H

#include "search/select.h"
#include "types/measure/measure.h"

typedef struct Neighbourhood {
    const RowSource *source;
    const Measure *measure;
    double radius;
    int n;                       /* for n-match; otherwise 0 */
    const struct varlena *scale; /* for n-match, or NULL */
    bool has_options;            /* the measure takes a similarity_measure, with these options */
    MeasureOptions options;
    uint32 count;
    struct varlena **values; /* in the order of order_by_bytes(), without duplicates */
    SearchWork work;
} Neighbourhood;

/* Receives the positions of a value and of its neighbours, which usually include the value. */
typedef void NeighbourVisitor(uint32 value, const uint32 *neighbours, uint32 count, void *context);

/*
 * Visits each value for which `wanted` is NULL or true, in no certain order. Uses an index if there
 * is one, and parallel workers if that takes long.
 */
void find_neighbours(Neighbourhood *all, const bool *wanted, NeighbourVisitor *visit,
                     void *context);

#endif
