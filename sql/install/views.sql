-- Meshes in any orientation

CREATE FUNCTION view_vecset(triangles float8[]) RETURNS vecset
    AS 'MODULE_PATHNAME', 'similarity_view_vecset'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50000;
COMMENT ON FUNCTION view_vecset(float8[]) IS 'descriptors of 13 views of a mesh, as a set';

CREATE FUNCTION mesh_box(triangles float8[],
    OUT length float8, OUT width float8, OUT height float8, OUT axes float8[])
    AS 'MODULE_PATHNAME', 'similarity_mesh_box'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION mesh_box(float8[]) IS 'bounding box that turns with the mesh';

