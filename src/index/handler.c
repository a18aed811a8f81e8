#include "index/am.h"

#include "access/reloptions.h"

#include "types/call.h"

/* The index has no parameters; this gives the usual error for any. */
static bytea *parse_options(Datum options, bool validate)
{
    local_relopts none;

    init_local_reloptions(&none, VARHDRSZ);
    return build_local_reloptions(&none, options, validate);
}

SQL_FUNCTION(similarity_handler)
{
    IndexAmRoutine *method = makeNode(IndexAmRoutine);

    method->amcanorderbyop = true;
    method->amoptionalkey = true;
    method->amusemaintenanceworkmem = true;

    method->ambuild = index_build_rows;
    method->ambuildempty = index_build_empty;
    method->ambuildphasename = index_build_phase_name;
    method->aminsert = index_insert_row;
    method->ambulkdelete = index_delete_rows;
    method->amvacuumcleanup = index_clean_up;
    method->amcostestimate = index_estimate_cost;
    method->amoptions = parse_options;
    method->amvalidate = index_validate_class;
    method->ambeginscan = scan_begin;
    method->amrescan = scan_restart;
    method->amgettuple = scan_next;
    method->amgetbitmap = scan_into_bitmap;
    method->amendscan = scan_end;
    PG_RETURN_POINTER(method);
}

bool is_similarity_method(Oid access_method)
{
    return GetIndexAmRoutineByAmId(access_method, false)->amgettuple == scan_next;
}
