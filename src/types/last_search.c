#include "types/call.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "types/last_search.h"

static SearchWork last_search; /* its method is NULL before the first search */
static Oid last_user;

void record_search(const SearchWork *work)
{
    last_search = *work;
    last_user = GetUserId();
}

SearchWork recorded_search(void)
{
    return last_search;
}

SQL_FUNCTION(similarity_last_search)
{
    bool none = !last_search.method;
    /* A SECURITY DEFINER function searches as its owner, who may see more than its caller. */
    bool no_counts =
        none || last_search.counts_hidden_rows || !has_privs_of_role(GetUserId(), last_user);
    bool nulls[] = {none, no_counts, no_counts, no_counts};
    Datum values[] = {
        none ? 0 : CStringGetTextDatum(last_search.method),
        Int64GetDatum(last_search.rows_filtered),
        Int64GetDatum(last_search.exact_distances),
        Int64GetDatum(last_search.attributes_read),
    };

    return composite_result(fcinfo, values, nulls);
}
