#include "types/call.h"

#include "access/htup_details.h"
#include "utils/builtins.h"

#include "types/last_search.h"

SearchWork last_search;

SQL_FUNCTION(similarity_last_search)
{
    bool none = !last_search.method;
    bool no_counts = none || last_search.counts_hidden_rows;
    bool nulls[] = {none, no_counts, no_counts, no_counts};
    Datum values[] = {
        none ? 0 : CStringGetTextDatum(last_search.method),
        Int64GetDatum(last_search.rows_filtered),
        Int64GetDatum(last_search.exact_distances),
        Int64GetDatum(last_search.attributes_read),
    };
    TupleDesc columns;

    get_call_result_type(fcinfo, NULL, &columns);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
