-- The measures for a query or a value given as @type@. An untyped literal resolves to text.

CREATE FUNCTION jaccard(q @type@, cap float8@ground@) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', '@type@_jaccard' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION jaccard(@type@, float8@ground_type@) IS '1 - overlap / union';

CREATE FUNCTION containment(q @type@, cap float8@ground@) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', '@type@_containment' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION containment(@type@, float8@ground_type@) IS 'the share of q that a value lacks';

CREATE FUNCTION earth_mover(q @type@@ground@) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', '@type@_earth_mover' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION earth_mover(@type@@ground_type@) IS 'the least cost of moving q onto a value';

CREATE FUNCTION chamfer(q @type@@ground@) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', '@type@_chamfer' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION chamfer(@type@@ground_type@) IS 'the mean cost from q to a nearest element';

CREATE FUNCTION hausdorff(q @type@@ground@) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', '@type@_hausdorff' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION hausdorff(@type@@ground_type@) IS 'the largest cost to a nearest element';

CREATE FUNCTION maxsim(q @type@) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', '@type@_maxsim' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION maxsim(@type@) IS 'the negated sum of the greatest inner products; for vecset only';

CREATE FUNCTION measure_distance(@type@, similarity_measure) RETURNS float8
    AS 'MODULE_PATHNAME', '@type@_measure_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(@type@, similarity_measure) IS 'implementation of <-> operator';

CREATE FUNCTION measure_distance(similarity_measure, @type@) RETURNS float8
    AS 'MODULE_PATHNAME', 'measure_@type@_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(similarity_measure, @type@) IS 'implementation of <-> operator';

CREATE OPERATOR <-> (LEFTARG = @type@, RIGHTARG = similarity_measure, FUNCTION = measure_distance);
CREATE OPERATOR <-> (LEFTARG = similarity_measure, RIGHTARG = @type@, FUNCTION = measure_distance,
    COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (@type@, similarity_measure) IS 'distance under the measure';
COMMENT ON OPERATOR <-> (similarity_measure, @type@) IS 'distance under the measure';

