/*
 * A kind of value is one table of callbacks, which the operator class chooses. The rest of the
 * index works through it, and names no type.
 */
#ifndef SIMILARITY_INDEX_KIND_H
#define SIMILARITY_INDEX_KIND_H

#include "measures/measure.h"

#include "utils/relcache.h"

#include "core/base/record.h"

typedef struct Pass Pass;
typedef struct Reader Reader;

/* The dimensions of a value that can be compared with no query, such as an empty array. */
#define INCOMPARABLE PG_UINT16_MAX

/* Strategy 1 is <@. The ordering operators follow, in the order of IndexKind.measures. */
#define STRATEGY_WITHIN 1
#define STRATEGY_FIRST_DISTANCE 2

typedef struct SummaryRequest {
    Record *records;
    uint32 count;
    uint32 dimensions;
    size_t most_bytes; /* the summary may stop once it has so many */
    bool is_lossless;  /* the records must be restorable from it */
    bool is_urgent;    /* an insert is waiting for it */
    /* Reads an earlier segment, whose fitted parameters this one may take over. It may be NULL. */
    Reader *earlier;
} SummaryRequest;

typedef struct IndexKind {
    /* The measures of the ordering operators, then NULL. The operator <@ uses the first. */
    const Measure *const *measures;
    bool lacks_within; /* it has no operator <@ */

    /* Appends the value's record, which is never empty. */
    void (*encode)(Datum value, Bytes *out);

    /* 0 for a record that goes with any dimensions. */
    uint32 (*record_dimensions)(const Record *record);

    /* The record as a value for the measures. It may be built in `space`. */
    Datum (*record_value)(const Record *record, Bytes *space);

    /* Raises the error for a value that an index of these dimensions cannot take. */
    void (*refuse)(Relation index, uint32 dimensions, Datum value);

    /* Names the layout that summarize() writes. A segment with another is searched without it. */
    uint16 summary_format;

    /* Reorders the records, and returns how many of them, from the first on, the summary covers. */
    uint32 (*summarize)(Bytes *summary, const SummaryRequest *request);

    /*
     * For a kind whose summary can be lossless, so that a segment need store no records; otherwise
     * 0. The first function gives a record's size, and the second fills those that have `data`.
     */
    uint32 most_lossless_dimensions;
    uint32 most_lossless_by_insert; /* longer values get such a summary only from VACUUM */
    uint32 (*record_size)(uint32 dimensions);
    void (*restore)(Stream *summary, const Record *records, uint32 count, uint32 dimensions);

    /* Offers every row that may rank, from the segments for which pass_searches() holds. */
    void (*search)(Pass *pass);
} IndexKind;

/* The kind of an operator class with that input type, or NULL. */
const IndexKind *index_kind_of(Oid input_type);

#endif
