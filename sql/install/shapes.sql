-- Shapes

CREATE FUNCTION voxelize(triangles float8[], resolution integer DEFAULT 30,
    align boolean DEFAULT false) RETURNS boolean[]
    AS 'MODULE_PATHNAME', 'similarity_voxelize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50000;
COMMENT ON FUNCTION voxelize(float8[], integer, boolean) IS
    'solid voxel grid of an n x 3 x 3 list of triangles';

CREATE FUNCTION cover_sequence(voxels boolean[], covers integer DEFAULT 7)
    RETURNS TABLE (step integer, sign text, lower integer[], upper integer[], error integer)
    AS 'MODULE_PATHNAME', 'similarity_cover_sequence'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50000 ROWS 7;
COMMENT ON FUNCTION cover_sequence(boolean[], integer) IS
    'the boxes that greedily approximate a voxel grid';

CREATE FUNCTION cover_vecset(voxels boolean[], covers integer DEFAULT 7) RETURNS vecset
    AS 'MODULE_PATHNAME', 'similarity_cover_vecset'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50000;
COMMENT ON FUNCTION cover_vecset(boolean[], integer) IS 'centre and extent of each cover, as a set';

CREATE FUNCTION cover_vector(voxels boolean[], covers integer DEFAULT 7) RETURNS real[]
    AS 'MODULE_PATHNAME', 'similarity_cover_vector'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50000;
COMMENT ON FUNCTION cover_vector(boolean[], integer) IS
    'centre and extent of each cover, in order, as one vector';

CREATE FUNCTION oriented_distance(a vecset, b vecset, reflections boolean DEFAULT true)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'vecset_oriented_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION oriented_distance(vecset, vecset, boolean) IS
    'least a <-> b over the axis-aligned orientations';

CREATE FUNCTION vecset_oriented_distance(vecset, vecset) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION vecset_oriented_distance(vecset, vecset) IS 'implementation of <~> operator';

CREATE OPERATOR <~> (LEFTARG = vecset, RIGHTARG = vecset, FUNCTION = vecset_oriented_distance,
    COMMUTATOR = <~>);
COMMENT ON OPERATOR <~> (vecset, vecset) IS 'minimal matching distance in any orientation';

