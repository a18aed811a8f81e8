/* What the keys of a scan ask for. */
#ifndef SIMILARITY_INDEX_SCAN_QUESTION_H
#define SIMILARITY_INDEX_SCAN_QUESTION_H

#include "index/scan/guide.h"
#include "types/metric.h"

#include "access/genam.h"

typedef struct Question {
    Datum query; /* a copy; 0 if it is null */
    Strategy strategy;
    double radius;
    const SearchGuide *guide; /* or NULL */
    bool needs_recheck;       /* some condition is left to the executor */
} Question;

/* Begins a search, and counts it in the statistics. False if no row can meet the conditions. */
bool question_read(Question *question, IndexScanDesc scan);

/* Whether the caller may learn how many rows a search of the index passed over. */
bool may_read_all_rows(Relation index);

#endif
