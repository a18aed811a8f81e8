/* A collector compares rows with a query, and keeps the best of them in one or more rankings. */
#ifndef SIMILARITY_MEASURES_COLLECTOR_H
#define SIMILARITY_MEASURES_COLLECTOR_H

#include "measures/measure.h"

#include "core/base/ranking.h"
#include "core/base/work.h"

#define ALL_ROWS PG_INT64_MAX

/* What a search is to find. It holds no pointer, so that parallel workers can be given a copy. */
struct SearchGoal {
    int64 k;       /* or ALL_ROWS */
    double radius; /* the greatest distance of interest */
    TieRule ties;
    int rankings; /* 1, unless the measure's collector ranks rows in several ways at once */
    int method;   /* how to search the index, as its kind defines; 0 is automatic */
};

/* How much a collector may do to rule a row out early. */
typedef enum Scoring {
    SCORE_WITH_BOUND,  /* try the measure's bound, then compute the distance up to the threshold */
    SCORE_WITH_CUTOFF, /* skip the bound, because the row has passed a better one */
    SCORE_IN_FULL
} Scoring;

struct Collector {
    const MeasureQuery *query;
    SearchWork *work;
    int count;
    Ranking *rankings; /* the last has the greatest threshold */
    Ranked row;        /* the row at hand */

    /*
     * Fills in `row` from its value, and returns whether it would enter a ranking. The caller has
     * set the row's place, or a lower bound of that.
     */
    bool (*score)(Collector *collector, Datum value, Scoring scoring);

    /* Enters the row last scored, now with its true place and id. False if it ranks nowhere. */
    bool (*enter)(Collector *collector);
};

/* The collector stays in the current memory context, and counts its work in `work`. */
Collector *collector_create(const MeasureQuery *query, const SearchGoal *goal, SearchWork *work);

/* No row at a greater distance can enter. */
static inline double collector_threshold(const Collector *collector)
{
    return collector->rankings[collector->count - 1].threshold;
}

/* Whether some ranking has its k rows, and so may have turned others away. */
bool collector_is_full(const Collector *collector);

/* The distance, or some lower bound above `cutoff` if the distance is above it. */
double distance_within(const MeasureQuery *query, Datum value, double cutoff, SearchWork *work);

#endif
