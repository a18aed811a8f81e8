/* The SQL functions that take a mesh to its views, its box, its voxels and its covers. */
#include "types/vecset/vecset.h"

#include "utils/builtins.h"
#include "utils/float.h"

#include "core/sets/oriented.h"
#include "core/shapes/frame.h"
#include "core/shapes/views.h"
#include "types/arrays.h"

/* As a share of the longest side. A flat mesh that was turned is this thick from rounding alone. */
#define NEGLIGIBLE_SIDE 1e-6

static void check_resolution(int resolution)
{
    if (resolution < 1 || resolution > MAX_RESOLUTION)
        ereport(ERROR,
                errcode(resolution < 1 ? ERRCODE_INVALID_PARAMETER_VALUE
                                       : ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("resolution must be between 1 and %d, not %d", MAX_RESOLUTION, resolution));
}

typedef struct Mesh {
    Triangle *triangles; /* a copy, which the caller may modify */
    size_t count;
    double half_side; /* half of the longest side of the bounding box, before it was fitted */
} Mesh;

/* Fits the triangles to a cube of that side, so that nothing computed from them can overflow. */
static Mesh mesh_argument(FunctionCallInfo fcinfo, double side)
{
    ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);

    if (ARR_NDIM(array) != 3 || ARR_DIMS(array)[1] != 3 || ARR_DIMS(array)[2] != 3)
        ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
                errmsg("triangles must be an n x 3 x 3 array"),
                errhint("Give one or more triangles, each as three corners of three coordinates."));

    double *coordinates = array_numbers(array);
    Mesh mesh = {.triangles = (Triangle *) coordinates, .count = ARR_DIMS(array)[0]};

    for (size_t i = 0; i < 9 * mesh.count; i++)
        if (!is_finite(coordinates[i]))
            ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                    errmsg("triangle %zu has a coordinate that is null or not finite", i / 9 + 1));
    mesh.half_side = fit_triangles(mesh.triangles, mesh.count, side);
    if (mesh.half_side == 0)
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("all corners of the triangles are the same point"));
    return mesh;
}

static Mesh surface_argument(FunctionCallInfo fcinfo)
{
    Mesh mesh = mesh_argument(fcinfo, 1);

    mesh.count = keep_distinct_faces(mesh.triangles, mesh.count);
    if (mesh.count == 0)
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("no triangle has an area"));
    return mesh;
}

SQL_FUNCTION(similarity_view_vecset)
{
    Mesh mesh = surface_argument(fcinfo);
    double vectors[VIEW_COUNT][VIEW_DIMENSIONS];
    VecsetBuilder builder;

    describe_views(mesh.triangles, mesh.count, vectors);
    vecset_begin(&builder, NULL);
    for (int i = 0; i < VIEW_COUNT; i++) {
        vecset_add_numbers(&builder, vectors[i], VIEW_DIMENSIONS);
        vecset_end_vector(&builder);
    }
    return vecset_finish(&builder);
}

/* Six digits hide the rounding errors of a turned mesh, so that a side of 40 is 40. */
static Datum side_length(const Mesh *mesh, double share)
{
    double length = share < NEGLIGIBLE_SIDE ? 0 : 2 * share * mesh->half_side;

    if (!is_finite(length))
        float_overflow_error();
    return Float8GetDatum(strtod(psprintf("%.6g", length), NULL));
}

SQL_FUNCTION(similarity_mesh_box)
{
    Mesh mesh = surface_argument(fcinfo);
    ArrayType *axes = new_shaped_array(FLOAT8OID, 2, (int[]){3, 3});
    double sides[3];

    find_box(mesh.triangles, mesh.count, sides, (double (*)[3]) ARR_DATA_PTR(axes));

    Datum values[] = {side_length(&mesh, sides[0]), side_length(&mesh, sides[1]),
                      side_length(&mesh, sides[2]), PointerGetDatum(axes)};

    return composite_result(fcinfo, values, (bool[4]){false});
}

SQL_FUNCTION(similarity_voxelize)
{
    int resolution = PG_GETARG_INT32(1);

    check_resolution(resolution);

    Mesh mesh = mesh_argument(fcinfo, resolution);
    Grid grid = {.size = {resolution, resolution, resolution}};
    ArrayType *voxels = new_shaped_array(BOOLOID, 3, grid.size);

    if (PG_GETARG_BOOL(2)) {
        align_triangles(mesh.triangles, mesh.count);
        fit_triangles(mesh.triangles, mesh.count, resolution);
    }
    grid.voxels = (bool *) ARR_DATA_PTR(voxels);
    voxelize(mesh.triangles, mesh.count, &grid);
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
