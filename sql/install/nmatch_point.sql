-- The n-match functions for a point given as @point@. An untyped literal resolves to text.

CREATE FUNCTION nmatch_difference(p @point@, q float8[], n integer, scale float8[] DEFAULT NULL)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'nmatch_nth_difference@suffix@'
    LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION nmatch_difference(@point@, float8[], integer, float8[]) IS
    'the n-th smallest difference between p and q';

CREATE FUNCTION match_count(p @point@, q float8[], tolerance float8 DEFAULT 0,
    scale float8[] DEFAULT NULL) RETURNS integer
    AS 'MODULE_PATHNAME', 'nmatch_match_count@suffix@' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION match_count(@point@, float8[], float8, float8[]) IS
    'number of dimensions in which p is within the tolerance of q';

CREATE FUNCTION matched_dimensions(p @point@, q float8[], n integer, scale float8[] DEFAULT NULL)
    RETURNS integer[]
    AS 'MODULE_PATHNAME', 'nmatch_matched_dimensions@suffix@'
    LANGUAGE c IMMUTABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION matched_dimensions(@point@, float8[], integer, float8[]) IS
    'the n dimensions that match best, best first';

CREATE FUNCTION nmatch_distance(@point@, nmatch) RETURNS float8
    AS 'MODULE_PATHNAME', 'nmatch_distance@suffix@'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION nmatch_distance(@point@, nmatch) IS 'implementation of <-> operator';

CREATE FUNCTION nmatch_distance(nmatch, @point@) RETURNS float8
    AS 'MODULE_PATHNAME', 'nmatch_commuted_distance@suffix@'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION nmatch_distance(nmatch, @point@) IS 'implementation of <-> operator';

CREATE OPERATOR <-> (LEFTARG = @point@, RIGHTARG = nmatch, FUNCTION = nmatch_distance);
CREATE OPERATOR <-> (LEFTARG = nmatch, RIGHTARG = @point@, FUNCTION = nmatch_distance,
    COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (@point@, nmatch) IS 'n-match difference';
COMMENT ON OPERATOR <-> (nmatch, @point@) IS 'n-match difference';

CREATE FUNCTION dwithin(value @point@, query nmatch, radius float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'nmatch_dwithin@suffix@' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5
    SUPPORT similarity_dwithin_support;
COMMENT ON FUNCTION dwithin(@point@, nmatch, float8) IS 'value <-> query <= radius';

CREATE FUNCTION nmatch_range_step(float8[], @point@) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'nmatch_range_step@suffix@' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION nmatch_range_step(float8[], @point@) IS 'aggregate transition function';

CREATE AGGREGATE value_range(p @point@) (SFUNC = nmatch_range_step, STYPE = float8[],
    FINALFUNC = nmatch_range_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE value_range(@point@) IS 'max - min of each dimension, or 1 where constant';

