/* The table of callbacks that PostgreSQL knows the access method by. */
#include "index/am.h"

#include "access/reloptions.h"
#include "access/transam.h"

#include "types/call.h"

/* The index has no parameters; this gives the usual error for any. */
static bytea *similarity_options(Datum options, bool validate)
{
    local_relopts none;

    init_local_reloptions(&none, VARHDRSZ);
    return build_local_reloptions(&none, options, validate);
}

/* PostgreSQL works out the other properties from the flags and callbacks below. */
static bool similarity_property(Oid index, int column, IndexAMProperty property, const char *name,
                                bool *result, bool *is_null)
{
    *result = true;
    return property == AMPROP_DISTANCE_ORDERABLE && column > 0;
}

SQL_FUNCTION(similarity_handler)
{
    IndexAmRoutine *method = makeNode(IndexAmRoutine);

    method->amcanorderbyop = true;
    method->amoptionalkey = true;
    method->amusemaintenanceworkmem = true;

    method->ambuild = similarity_build;
    method->ambuildempty = similarity_buildempty;
    method->ambuildphasename = similarity_buildphasename;
    method->aminsert = similarity_insert;
    method->ambulkdelete = similarity_bulkdelete;
    method->amvacuumcleanup = similarity_vacuumcleanup;
    method->amcostestimate = similarity_costestimate;
    method->amoptions = similarity_options;
    method->amproperty = similarity_property;
    method->amvalidate = similarity_validate;
    method->ambeginscan = similarity_beginscan;
    method->amrescan = similarity_rescan;
    method->amgettuple = similarity_gettuple;
    method->amgetbitmap = similarity_getbitmap;
    method->amendscan = similarity_endscan;
    PG_RETURN_POINTER(method);
}

bool is_similarity_method(Oid access_method)
{
    /* The planner asks this about every index, and most are of PostgreSQL's own methods. */
    return access_method >= FirstNormalObjectId &&
           GetIndexAmRoutineByAmId(access_method, false)->amgettuple == similarity_gettuple;
}
