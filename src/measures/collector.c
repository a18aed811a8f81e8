#include "measures/collector.h"

double distance_within(const MeasureQuery *query, Datum value, double cutoff, SearchWork *work)
{
    const Measure *measure = query->measure;

    if (measure->bound && cutoff < INFINITY) {
        double bound = measure->bound(query, value, cutoff);

        if (bound > cutoff)
            return bound;
    }
    work->exact_distances++;
    return measure->distance(query, value, cutoff);
}

static bool score_by_distance(Collector *collector, Datum value, Scoring scoring)
{
    const MeasureQuery *query = collector->query;
    double cutoff = scoring == SCORE_IN_FULL ? INFINITY : collector->rankings->threshold;

    if (scoring == SCORE_WITH_BOUND) {
        collector->row.distance = distance_within(query, value, cutoff, collector->work);
    } else {
        collector->work->exact_distances++;
        collector->row.distance = query->measure->distance(query, value, cutoff);
    }
    return ranking_admits(collector->rankings, &collector->row);
}

static bool enter_by_distance(Collector *collector)
{
    return ranking_offer(collector->rankings, &collector->row);
}

static Collector *create_distance_collector(const SearchGoal *goal)
{
    Collector *collector = palloc(sizeof(Collector));

    Assert(goal->rankings == 1);
    *collector = (Collector){.count = 1,
                             .rankings = palloc(sizeof(Ranking)),
                             .score = score_by_distance,
                             .enter = enter_by_distance};
    ranking_init(collector->rankings, goal->k, goal->radius, goal->ties);
    return collector;
}

Collector *collector_create(const MeasureQuery *query, const SearchGoal *goal, SearchWork *work)
{
    Collector *collector = query->measure->create_collector
                               ? query->measure->create_collector(query, goal)
                               : create_distance_collector(goal);

    collector->query = query;
    collector->work = work;
    return collector;
}

bool collector_is_full(const Collector *collector)
{
    for (int i = 0; i < collector->count; i++)
        if (ranking_worst(&collector->rankings[i]))
            return true;
    return false;
}
