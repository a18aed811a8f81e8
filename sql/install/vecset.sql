-- vecset

CREATE TYPE vecset;

CREATE FUNCTION vecset_in(cstring, oid, integer) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION vecset_out(vecset) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_out(vecset) IS 'I/O';

CREATE FUNCTION vecset_recv(internal, oid, integer) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION vecset_send(vecset) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_send(vecset) IS 'I/O';

CREATE FUNCTION vecset_typmod_in(cstring[]) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION vecset_typmod_in(cstring[]) IS 'I/O typmod';

-- Floats hardly compress, and every distance would pay for trying.
CREATE TYPE vecset (INPUT = vecset_in, OUTPUT = vecset_out, RECEIVE = vecset_recv,
    SEND = vecset_send, TYPMOD_IN = vecset_typmod_in, STORAGE = external, ALIGNMENT = int4);
COMMENT ON TYPE vecset IS 'multiset of vectors of one dimension';

CREATE FUNCTION vecset_check_typmod(vecset, integer, boolean) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION vecset_check_typmod(vecset, integer, boolean) IS
    'check the dimensions of a vecset';

CREATE FUNCTION vecset_from_array(real[]) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_from_array(real[]) IS 'convert array to vecset';
CREATE CAST (real[] AS vecset) WITH FUNCTION vecset_from_array(real[]) AS ASSIGNMENT;

CREATE FUNCTION vecset_from_array(float8[]) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_from_array(float8[]) IS 'convert array to vecset';
CREATE CAST (float8[] AS vecset) WITH FUNCTION vecset_from_array(float8[]) AS ASSIGNMENT;

CREATE FUNCTION vecset_from_array(smallint[]) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_from_array(smallint[]) IS 'convert array to vecset';
CREATE CAST (smallint[] AS vecset) WITH FUNCTION vecset_from_array(smallint[]) AS ASSIGNMENT;

CREATE FUNCTION vecset_from_array(integer[]) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_from_array(integer[]) IS 'convert array to vecset';
CREATE CAST (integer[] AS vecset) WITH FUNCTION vecset_from_array(integer[]) AS ASSIGNMENT;

CREATE FUNCTION vecset_from_array(bigint[]) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_from_array(bigint[]) IS 'convert array to vecset';
CREATE CAST (bigint[] AS vecset) WITH FUNCTION vecset_from_array(bigint[]) AS ASSIGNMENT;

CREATE FUNCTION vecset_from_array(numeric[]) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_from_array(numeric[]) IS 'convert array to vecset';
CREATE CAST (numeric[] AS vecset) WITH FUNCTION vecset_from_array(numeric[]) AS ASSIGNMENT;

CREATE FUNCTION vecset_from_json(json) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_from_json(json) IS 'convert json to vecset';

CREATE FUNCTION vecset_from_jsonb(jsonb) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION vecset_from_jsonb(jsonb) IS 'convert jsonb to vecset';

CREATE FUNCTION vecset_to_array(vecset) RETURNS real[]
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_to_array(vecset) IS 'convert vecset to array';

CREATE FUNCTION vecset_to_jsonb(vecset) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION vecset_to_jsonb(vecset) IS 'convert vecset to jsonb';

CREATE CAST (vecset AS vecset) WITH FUNCTION vecset_check_typmod(vecset, integer, boolean) AS IMPLICIT;
CREATE CAST (json AS vecset) WITH FUNCTION vecset_from_json(json) AS ASSIGNMENT;
CREATE CAST (jsonb AS vecset) WITH FUNCTION vecset_from_jsonb(jsonb) AS ASSIGNMENT;
CREATE CAST (vecset AS real[]) WITH FUNCTION vecset_to_array(vecset);
CREATE CAST (vecset AS jsonb) WITH FUNCTION vecset_to_jsonb(vecset);

CREATE FUNCTION vecset_to_json(vecset) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_to_json(vecset) IS 'convert vecset to json';
CREATE CAST (vecset AS json) WITH FUNCTION vecset_to_json(vecset);

CREATE FUNCTION cardinality(s vecset) RETURNS integer
    AS 'MODULE_PATHNAME', 'vecset_cardinality' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cardinality(vecset) IS 'number of vectors';

CREATE FUNCTION vecset_dims(s vecset) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION vecset_dims(vecset) IS 'number of dimensions; null for the empty set';

CREATE FUNCTION unnest(s vecset) RETURNS SETOF real[]
    AS 'MODULE_PATHNAME', 'vecset_unnest' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50 ROWS 10;
COMMENT ON FUNCTION unnest(vecset) IS 'the vectors, one a row';

CREATE FUNCTION vecset_agg_final(internal) RETURNS vecset
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION vecset_agg_final(internal) IS 'aggregate final function';

CREATE FUNCTION matching_distance(a vecset, b vecset, ground text DEFAULT 'l2',
    omega float8[] DEFAULT NULL, penalty float8 DEFAULT NULL) RETURNS float8
    AS 'MODULE_PATHNAME', 'vecset_matching_distance' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION matching_distance(vecset, vecset, text, float8[], float8) IS
    'minimal matching distance';

CREATE FUNCTION matching(a vecset, b vecset, ground text DEFAULT 'l2',
    omega float8[] DEFAULT NULL, penalty float8 DEFAULT NULL)
    RETURNS TABLE (a_vector real[], b_vector real[], cost float8)
    AS 'MODULE_PATHNAME', 'vecset_matching' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200 ROWS 10;
COMMENT ON FUNCTION matching(vecset, vecset, text, float8[], float8) IS
    'the pairs of a minimal matching';

CREATE FUNCTION vecset_l2_distance(vecset, vecset) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_l2_distance(vecset, vecset) IS 'implementation of <-> operator';

CREATE FUNCTION vecset_l1_distance(vecset, vecset) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_l1_distance(vecset, vecset) IS 'implementation of <+> operator';

CREATE OPERATOR <-> (LEFTARG = vecset, RIGHTARG = vecset, FUNCTION = vecset_l2_distance,
    COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (vecset, vecset) IS 'minimal matching distance, Euclidean';
CREATE OPERATOR <+> (LEFTARG = vecset, RIGHTARG = vecset, FUNCTION = vecset_l1_distance,
    COMMUTATOR = <+>);
COMMENT ON OPERATOR <+> (vecset, vecset) IS 'minimal matching distance, Manhattan';

CREATE FUNCTION dwithin(value vecset, query vecset, radius float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'vecset_dwithin' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50
    SUPPORT similarity_dwithin_support;
COMMENT ON FUNCTION dwithin(vecset, vecset, float8) IS 'value <-> query <= radius';

CREATE FUNCTION extended_centroid(s vecset, k integer) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'vecset_extended_centroid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION extended_centroid(vecset, integer) IS
    'mean of the set padded with the origin to k vectors';

CREATE FUNCTION centroid_bound(a vecset, b vecset) RETURNS float8
    AS 'MODULE_PATHNAME', 'vecset_centroid_bound' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION centroid_bound(vecset, vecset) IS 'centroid filter: a lower bound of a <-> b';

CREATE FUNCTION matching_bound(a vecset, b vecset) RETURNS float8
    AS 'MODULE_PATHNAME', 'vecset_matching_bound' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION matching_bound(vecset, vecset) IS 'tightest cheap lower bound of a <-> b';

