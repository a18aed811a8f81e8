/* The SQL functions that take a mesh to its voxels and its covers. */
#include "types/vecset/vecset.h"

#include "utils/builtins.h"

#include "core/sets/oriented.h"
#include "types/arrays.h"

static void check_resolution(int resolution)
{
    if (resolution < 1 || resolution > MAX_RESOLUTION)
        ereport(ERROR,
                errcode(resolution < 1 ? ERRCODE_INVALID_PARAMETER_VALUE
                                       : ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("resolution must be between 1 and %d, not %d", MAX_RESOLUTION, resolution));
}

/* Returns a copy of the triangles, which the caller may modify. */
static Triangle *triangles_argument(FunctionCallInfo fcinfo, size_t *count)
{
    ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);

    if (ARR_NDIM(array) != 3 || ARR_DIMS(array)[1] != 3 || ARR_DIMS(array)[2] != 3)
        ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
                errmsg("triangles must be an n x 3 x 3 array"),
                errhint("Give one or more triangles, each as three corners of three coordinates."));

    double *coordinates = array_numbers(array);

    *count = ARR_DIMS(array)[0];
    for (size_t i = 0; i < 9 * *count; i++)
        if (!is_finite(coordinates[i]))
            ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                    errmsg("triangle %zu has a coordinate that is null or not finite", i / 9 + 1));
    return (Triangle *) coordinates;
}

SQL_FUNCTION(similarity_voxelize)
{
    int resolution = PG_GETARG_INT32(1);
    size_t count;

    check_resolution(resolution);

    Triangle *triangles = triangles_argument(fcinfo, &count);
    Grid grid = {.size = {resolution, resolution, resolution}};
    ArrayType *voxels = new_shaped_array(BOOLOID, 3, grid.size);

    /* Fit the triangles even if they are aligned next, so that their moments cannot overflow. */
    if (!fit_triangles(triangles, count, resolution))
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("all corners of the triangles are the same point"));
    if (PG_GETARG_BOOL(2)) {
        align_triangles(triangles, count);
        fit_triangles(triangles, count, resolution);
    }
    grid.voxels = (bool *) ARR_DATA_PTR(voxels);
    voxelize(triangles, count, &grid);
    PG_RETURN_ARRAYTYPE_P(voxels);
}

typedef struct Covers {
    ArrayType *array;
    Grid grid;
    int most;
    int count;
    Cover *list;
} Covers;

/* Computes the cover sequence for a call with the arguments (voxels, covers). */
static Covers find_covers(FunctionCallInfo fcinfo)
{
    Covers covers = {.array = PG_GETARG_ARRAYTYPE_P(0), .most = PG_GETARG_INT32(1)};

    if (ARR_NDIM(covers.array) != 3)
        ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
                errmsg("voxels must be a three-dimensional array"));
    if (array_contains_nulls(covers.array))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("voxels must not contain nulls"));
    if (covers.most < 1 || covers.most > MAX_ELEMENTS)
        ereport(ERROR,
                errcode(covers.most < 1 ? ERRCODE_INVALID_PARAMETER_VALUE
                                        : ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("covers must be between 1 and %d, not %d", MAX_ELEMENTS, covers.most));
    for (int k = 0; k < 3; k++) {
        covers.grid.size[k] = ARR_DIMS(covers.array)[k];
        check_resolution(covers.grid.size[k]);
    }
    covers.grid.voxels = (bool *) ARR_DATA_PTR(covers.array);
    covers.list = palloc(sizeof(Cover) * covers.most);
    covers.count = cover_sequence(&covers.grid, covers.most, covers.list);
    return covers;
}

static Datum subscripts_of(const int *corner, ArrayType *voxels)
{
    ArrayType *subscripts = new_array(INT4OID, 3, 0);

    for (int k = 0; k < 3; k++)
        ((int32 *) ARR_DATA_PTR(subscripts))[k] = ARR_LBOUND(voxels)[k] + corner[k];
    return PointerGetDatum(subscripts);
}

SQL_FUNCTION(similarity_cover_sequence)
{
    Covers covers = find_covers(fcinfo);

    begin_rows(fcinfo);
    for (int i = 0; i < covers.count; i++) {
        const Cover *cover = &covers.list[i];

        return_row(fcinfo,
                   (Datum[]){Int32GetDatum(i + 1), CStringGetTextDatum(cover->adds ? "+" : "-"),
                             subscripts_of(cover->box.lower, covers.array),
                             subscripts_of(cover->box.upper, covers.array),
                             Int32GetDatum(cover->error)},
                   (bool[5]){false});
    }
    return (Datum) 0;
}

SQL_FUNCTION(similarity_cover_vecset)
{
    Covers covers = find_covers(fcinfo);
    VecsetBuilder builder;

    vecset_begin(&builder, NULL);
    for (int i = 0; i < covers.count; i++) {
        double features[COVER_DIMENSIONS];

        cover_features(&covers.grid, &covers.list[i].box, features);
        vecset_add_numbers(&builder, features, COVER_DIMENSIONS);
        vecset_end_vector(&builder);
    }
    return vecset_finish(&builder);
}

SQL_FUNCTION(similarity_cover_vector)
{
    Covers covers = find_covers(fcinfo);
    ArrayType *vector = new_array(FLOAT4OID, COVER_DIMENSIONS * covers.most, 0);

    for (int i = 0; i < covers.count; i++) {
        double features[COVER_DIMENSIONS];

        cover_features(&covers.grid, &covers.list[i].box, features);
        for (int k = 0; k < COVER_DIMENSIONS; k++)
            ((float *) ARR_DATA_PTR(vector))[COVER_DIMENSIONS * i + k] = (float) features[k];
    }
    PG_RETURN_ARRAYTYPE_P(vector);
}
