#include "search/rows.h"

#include "access/htup_details.h"
#include "access/relation.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

static Oid relation_of(Oid row_type)
{
    Oid relation = OidIsValid(row_type) ? get_typ_typrelid(row_type) : InvalidOid;

    if (!OidIsValid(relation) || get_rel_relkind(relation) == RELKIND_COMPOSITE_TYPE)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("first argument must have the row type of a table or view"),
                errhint("Write it as NULL::table_name."));
    return relation;
}

/* Someone granted just the columns may read the whole row, but not its ctid. */
static bool may_read_place(Relation table)
{
    return table->rd_rel->relkind != RELKIND_VIEW &&
           table->rd_rel->relkind != RELKIND_FOREIGN_TABLE &&
           pg_class_aclcheck(RelationGetRelid(table), GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

static void choose_columns(RowSource *source)
{
    int count = 0;

    for (int i = 0; i < source->row_type->natts; i++)
        count += !TupleDescAttr(source->row_type, i)->attisdropped;
    source->selected = CreateTemplateTupleDesc(count + (source->has_place ? 2 : 0));
    count = 0;
    for (int i = 0; i < source->row_type->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(source->row_type, i);

        if (column->attisdropped)
            continue;
        TupleDescInitEntry(source->selected, (AttrNumber) ++count, NameStr(column->attname),
                           column->atttypid, column->atttypmod, 0);
    }
    if (source->has_place) {
        TupleDescInitEntry(source->selected, (AttrNumber) (count + 1), "tableoid", OIDOID, -1, 0);
        TupleDescInitEntry(source->selected, (AttrNumber) (count + 2), "ctid", TIDOID, -1, 0);
    }
}

static int find_column(const RowSource *source, const char *wanted)
{
    for (int i = 0; i < source->selected->natts - (source->has_place ? 2 : 0); i++)
        if (strcmp(column_name(source, i), wanted) == 0)
            return i;
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("column \"%s\" of relation \"%s\" does not exist", wanted,
                   get_rel_name(source->relation)),
            errhint("Give the name as it is stored, without double quotes."));
}

int column_argument(const RowSource *source, FunctionCallInfo fcinfo, int number, const char *name)
{
    return find_column(source, string_argument(fcinfo, number, name));
}

Oid operand_type(const RowSource *source, const Measure *measure)
{
    if (!measure->operand_type)
        return source->column_type;
    return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(measure->operand_type),
                           ObjectIdGetDatum(source->schema));
}

void row_source_init(RowSource *source, Oid relation, const char *column, Oid schema)
{
    Relation table = relation_open(relation, AccessShareLock);

    source->schema = schema;
    source->relation = relation;
    source->row_type = CreateTupleDescCopy(RelationGetDescr(table));
    source->has_place = may_read_place(table);
    relation_close(table, NoLock);

    choose_columns(source);
    source->column = source->required_column = find_column(source, column);
    source->column_type = getBaseType(TupleDescAttr(source->selected, source->column)->atttypid);
    source->type = value_type(source->column_type);
}

void row_source_open(RowSource *source, FunctionCallInfo fcinfo)
{
    Oid relation = relation_of(get_fn_expr_argtype(fcinfo->flinfo, 0));

    row_source_init(source, relation, string_argument(fcinfo, 1, "col"),
                    get_func_namespace(fcinfo->flinfo->fn_oid));
}

void wrong_column_type(const RowSource *source, const char *hint)
{
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" of type %s does not suit this search",
                   column_name(source, source->column), format_type_be(source->column_type)),
            errhint("%s", hint));
}

Datum row_item(const RowSource *source, TupleTableSlot *slot)
{
    int count = source->row_type->natts;
    Datum *values = palloc0(sizeof(Datum) * count);
    bool *nulls = palloc(sizeof(bool) * count);

    slot_getallattrs(slot);
    for (int i = 0, selected = 0; i < count; i++) {
        nulls[i] = true;
        if (!TupleDescAttr(source->row_type, i)->attisdropped) {
            values[i] = slot->tts_values[selected];
            nulls[i] = slot->tts_isnull[selected++];
        }
    }
    return HeapTupleGetDatum(heap_form_tuple(source->row_type, values, nulls));
}
