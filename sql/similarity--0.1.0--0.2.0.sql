\echo Use "ALTER EXTENSION similarity UPDATE TO '0.2.0'" to load this file. \quit

-- to_json() and its kin use a cast to json only if the cast has a function.

DROP CAST (vecset AS json);
CREATE FUNCTION vecset_to_json(vecset) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION vecset_to_json(vecset) IS 'convert vecset to json';
CREATE CAST (vecset AS json) WITH FUNCTION vecset_to_json(vecset);

DROP CAST (attrgraph AS json);
CREATE FUNCTION attrgraph_to_json(attrgraph) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_to_json(attrgraph) IS 'convert attrgraph to json';
CREATE CAST (attrgraph AS json) WITH FUNCTION attrgraph_to_json(attrgraph) AS ASSIGNMENT;

DROP CAST (nmatch AS json);
CREATE FUNCTION nmatch_to_json(nmatch) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION nmatch_to_json(nmatch) IS 'convert nmatch to json';
CREATE CAST (nmatch AS json) WITH FUNCTION nmatch_to_json(nmatch);

-- The k-NN and range searches for a query given as nmatch

CREATE FUNCTION knn_search(rel anyelement, col text, query nmatch, k integer,
    method text DEFAULT 'auto', distance_op text DEFAULT '<->')
    RETURNS TABLE (item anyelement, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_knn_search'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 10;
COMMENT ON FUNCTION knn_search(anyelement, text, nmatch, integer, text, text) IS
    'the k rows nearest to the query';

CREATE FUNCTION range_search(rel anyelement, col text, query nmatch, radius float8,
    method text DEFAULT 'auto', distance_op text DEFAULT '<->')
    RETURNS TABLE (item anyelement, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_range_search'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 100;
COMMENT ON FUNCTION range_search(anyelement, text, nmatch, float8, text, text) IS
    'the rows within the radius of the query';

CREATE FUNCTION density_clusters(rel anyelement, col text, radius float8, min_points integer,
    n integer, scale float8[] DEFAULT NULL) RETURNS TABLE (item anyelement, cluster integer)
    AS 'MODULE_PATHNAME', 'similarity_density_clusters_n_match'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 10000000;
COMMENT ON FUNCTION density_clusters(anyelement, text, float8, integer, integer, float8[]) IS
    'DBSCAN of arrays by their n-match difference';

-- The index on arrays of other numbers

CREATE OPERATOR CLASS int2_nmatch_ops DEFAULT FOR TYPE smallint[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS int4_nmatch_ops DEFAULT FOR TYPE integer[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS int8_nmatch_ops DEFAULT FOR TYPE bigint[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

CREATE OPERATOR CLASS numeric_nmatch_ops DEFAULT FOR TYPE numeric[] USING similarity AS
    OPERATOR 1 <@ (anyarray, nmatch_ball),
    OPERATOR 2 <-> (anyarray, nmatch) FOR ORDER BY pg_catalog.float_ops;

-- similarity_measure

CREATE TYPE similarity_measure;

CREATE FUNCTION similarity_measure_in(cstring) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'measure_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION similarity_measure_in(cstring) IS 'I/O';

CREATE FUNCTION similarity_measure_out(similarity_measure) RETURNS cstring
    AS 'MODULE_PATHNAME', 'measure_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION similarity_measure_out(similarity_measure) IS 'I/O';

CREATE FUNCTION similarity_measure_recv(internal) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'measure_recv' LANGUAGE c STABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION similarity_measure_recv(internal) IS 'I/O';

CREATE FUNCTION similarity_measure_send(similarity_measure) RETURNS bytea
    AS 'MODULE_PATHNAME', 'measure_send' LANGUAGE c STABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION similarity_measure_send(similarity_measure) IS 'I/O';

CREATE TYPE similarity_measure (INPUT = similarity_measure_in, OUTPUT = similarity_measure_out,
    RECEIVE = similarity_measure_recv, SEND = similarity_measure_send, STORAGE = external,
    ALIGNMENT = double);
COMMENT ON TYPE similarity_measure IS 'a set or a graph as a query, and how to compare it';

CREATE CAST (json AS similarity_measure) WITH INOUT AS ASSIGNMENT;
CREATE CAST (jsonb AS similarity_measure) WITH INOUT AS ASSIGNMENT;
CREATE CAST (similarity_measure AS jsonb) WITH INOUT;

CREATE FUNCTION similarity_measure_to_json(similarity_measure) RETURNS json
    AS 'MODULE_PATHNAME', 'measure_to_json' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION similarity_measure_to_json(similarity_measure) IS
    'convert similarity_measure to json';
CREATE CAST (similarity_measure AS json) WITH FUNCTION similarity_measure_to_json(similarity_measure);

-- With vecset or attrgraph as the type of the value, dwithin(value, $1, radius) would be ambiguous.
CREATE FUNCTION dwithin(value anynonarray, query similarity_measure, radius float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'measure_dwithin' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500
    SUPPORT similarity_dwithin_support;
COMMENT ON FUNCTION dwithin(anynonarray, similarity_measure, float8) IS 'value <-> query <= radius';

CREATE FUNCTION matching(a vecset, measure similarity_measure)
    RETURNS TABLE (a_vector real[], b_vector real[], cost float8)
    AS 'MODULE_PATHNAME', 'vecset_measure_pairs'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200 ROWS 10;
COMMENT ON FUNCTION matching(vecset, similarity_measure) IS 'the pairs behind a <-> measure';

CREATE FUNCTION edge_matching(a attrgraph, measure similarity_measure)
    RETURNS TABLE (a_index integer, b_index integer, cost float8)
    AS 'MODULE_PATHNAME', 'attrgraph_measure_pairs'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000 ROWS 50;
COMMENT ON FUNCTION edge_matching(attrgraph, similarity_measure) IS 'the pairs behind a <-> measure';

-- Beside those two, a call with two untyped arguments would be ambiguous. It resolves to these.
CREATE FUNCTION matching(a text, b text) RETURNS TABLE (a_vector real[], b_vector real[], cost float8)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 10
    BEGIN ATOMIC
        SELECT * FROM matching(vecset_in(pg_catalog.textout(a), 0::oid, -1),
            vecset_in(pg_catalog.textout(b), 0::oid, -1), 'l2'::text, NULL::float8[], NULL::float8);
    END;
COMMENT ON FUNCTION matching(text, text) IS 'the pairs of a minimal matching';

CREATE FUNCTION edge_matching(a text, b text) RETURNS TABLE (a_index integer, b_index integer, cost float8)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 50
    BEGIN ATOMIC
        SELECT * FROM edge_matching(attrgraph_in(pg_catalog.textout(a)),
            attrgraph_in(pg_catalog.textout(b)), NULL::jsonb);
    END;
COMMENT ON FUNCTION edge_matching(text, text) IS 'the pairs of a minimal edge matching';

CREATE FUNCTION density_clusters(rel anyelement, col text, radius float8, min_points integer,
    distance_op text, cap float8, ground text DEFAULT 'l2')
    RETURNS TABLE (item anyelement, cluster integer)
    AS 'MODULE_PATHNAME', 'similarity_density_clusters'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 10000000;
COMMENT ON FUNCTION density_clusters(anyelement, text, float8, integer, text, float8, text) IS
    'DBSCAN by a measure with a cap or a ground';

CREATE FUNCTION l2_normalize(s vecset) RETURNS vecset
    AS 'MODULE_PATHNAME', 'vecset_l2_normalize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION l2_normalize(vecset) IS 'scale each vector to length 1';

CREATE FUNCTION round_attributes(g attrgraph, step float8) RETURNS attrgraph
    AS 'MODULE_PATHNAME', 'attrgraph_round_attributes'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION round_attributes(attrgraph, float8) IS
    'round each numeric attribute to a multiple of the step';

CREATE FUNCTION neighborhood_labels(g attrgraph, rounds integer, attributes text[] DEFAULT NULL)
    RETURNS attrgraph
    AS 'MODULE_PATHNAME', 'attrgraph_neighborhood_labels' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION neighborhood_labels(attrgraph, integer, text[]) IS
    'add the Weisfeiler-Lehman labels of each vertex, one for each round';

-- Comparison, B-tree and hash support for similarity_measure

CREATE FUNCTION similarity_measure_eq(similarity_measure, similarity_measure) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_ne(similarity_measure, similarity_measure) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_lt(similarity_measure, similarity_measure) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_le(similarity_measure, similarity_measure) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_gt(similarity_measure, similarity_measure) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_ge(similarity_measure, similarity_measure) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_cmp(similarity_measure, similarity_measure) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_hash(similarity_measure) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION similarity_measure_hash_extended(similarity_measure, bigint) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION similarity_measure_eq(similarity_measure, similarity_measure) IS 'implementation of = operator';
COMMENT ON FUNCTION similarity_measure_ne(similarity_measure, similarity_measure) IS 'implementation of <> operator';
COMMENT ON FUNCTION similarity_measure_lt(similarity_measure, similarity_measure) IS 'implementation of < operator';
COMMENT ON FUNCTION similarity_measure_le(similarity_measure, similarity_measure) IS 'implementation of <= operator';
COMMENT ON FUNCTION similarity_measure_gt(similarity_measure, similarity_measure) IS 'implementation of > operator';
COMMENT ON FUNCTION similarity_measure_ge(similarity_measure, similarity_measure) IS 'implementation of >= operator';
COMMENT ON FUNCTION similarity_measure_cmp(similarity_measure, similarity_measure) IS 'less-equal-greater';
COMMENT ON FUNCTION similarity_measure_hash(similarity_measure) IS 'hash';
COMMENT ON FUNCTION similarity_measure_hash_extended(similarity_measure, bigint) IS 'hash';

CREATE OPERATOR = (LEFTARG = similarity_measure, RIGHTARG = similarity_measure, FUNCTION = similarity_measure_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
CREATE OPERATOR <> (LEFTARG = similarity_measure, RIGHTARG = similarity_measure, FUNCTION = similarity_measure_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
CREATE OPERATOR < (LEFTARG = similarity_measure, RIGHTARG = similarity_measure, FUNCTION = similarity_measure_lt,
    COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
CREATE OPERATOR <= (LEFTARG = similarity_measure, RIGHTARG = similarity_measure, FUNCTION = similarity_measure_le,
    COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
CREATE OPERATOR > (LEFTARG = similarity_measure, RIGHTARG = similarity_measure, FUNCTION = similarity_measure_gt,
    COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
CREATE OPERATOR >= (LEFTARG = similarity_measure, RIGHTARG = similarity_measure, FUNCTION = similarity_measure_ge,
    COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);

CREATE OPERATOR CLASS similarity_measure_ops DEFAULT FOR TYPE similarity_measure USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
    FUNCTION 1 similarity_measure_cmp(similarity_measure, similarity_measure);
CREATE OPERATOR CLASS similarity_measure_ops DEFAULT FOR TYPE similarity_measure USING hash AS
    OPERATOR 1 =, FUNCTION 1 similarity_measure_hash(similarity_measure), FUNCTION 2 similarity_measure_hash_extended(similarity_measure, bigint);

-- The measures for a query or a value given as vecset. An untyped literal resolves to text.

CREATE FUNCTION jaccard(q vecset, cap float8, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'vecset_jaccard' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION jaccard(vecset, float8, text) IS '1 - overlap / union';

CREATE FUNCTION containment(q vecset, cap float8, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'vecset_containment' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION containment(vecset, float8, text) IS 'the share of q that a value lacks';

CREATE FUNCTION earth_mover(q vecset, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'vecset_earth_mover' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION earth_mover(vecset, text) IS 'the least cost of moving q onto a value';

CREATE FUNCTION chamfer(q vecset, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'vecset_chamfer' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION chamfer(vecset, text) IS 'the mean cost from q to a nearest element';

CREATE FUNCTION hausdorff(q vecset, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'vecset_hausdorff' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION hausdorff(vecset, text) IS 'the largest cost to a nearest element';

CREATE FUNCTION maxsim(q vecset) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'vecset_maxsim' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION maxsim(vecset) IS 'the negated sum of the greatest inner products; for vecset only';

CREATE FUNCTION measure_distance(vecset, similarity_measure) RETURNS float8
    AS 'MODULE_PATHNAME', 'vecset_measure_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(vecset, similarity_measure) IS 'implementation of <-> operator';

CREATE FUNCTION measure_distance(similarity_measure, vecset) RETURNS float8
    AS 'MODULE_PATHNAME', 'measure_vecset_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(similarity_measure, vecset) IS 'implementation of <-> operator';

CREATE OPERATOR <-> (LEFTARG = vecset, RIGHTARG = similarity_measure, FUNCTION = measure_distance);
CREATE OPERATOR <-> (LEFTARG = similarity_measure, RIGHTARG = vecset, FUNCTION = measure_distance,
    COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (vecset, similarity_measure) IS 'distance under the measure';
COMMENT ON OPERATOR <-> (similarity_measure, vecset) IS 'distance under the measure';

-- The measures for a query or a value given as text. An untyped literal resolves to text.

CREATE FUNCTION jaccard(q text, cap float8, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'text_jaccard' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION jaccard(text, float8, text) IS '1 - overlap / union';

CREATE FUNCTION containment(q text, cap float8, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'text_containment' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION containment(text, float8, text) IS 'the share of q that a value lacks';

CREATE FUNCTION earth_mover(q text, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'text_earth_mover' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION earth_mover(text, text) IS 'the least cost of moving q onto a value';

CREATE FUNCTION chamfer(q text, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'text_chamfer' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION chamfer(text, text) IS 'the mean cost from q to a nearest element';

CREATE FUNCTION hausdorff(q text, ground text DEFAULT 'l2') RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'text_hausdorff' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION hausdorff(text, text) IS 'the largest cost to a nearest element';

CREATE FUNCTION maxsim(q text) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'text_maxsim' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION maxsim(text) IS 'the negated sum of the greatest inner products; for vecset only';

CREATE FUNCTION measure_distance(text, similarity_measure) RETURNS float8
    AS 'MODULE_PATHNAME', 'text_measure_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(text, similarity_measure) IS 'implementation of <-> operator';

CREATE FUNCTION measure_distance(similarity_measure, text) RETURNS float8
    AS 'MODULE_PATHNAME', 'measure_text_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(similarity_measure, text) IS 'implementation of <-> operator';

CREATE OPERATOR <-> (LEFTARG = text, RIGHTARG = similarity_measure, FUNCTION = measure_distance);
CREATE OPERATOR <-> (LEFTARG = similarity_measure, RIGHTARG = text, FUNCTION = measure_distance,
    COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (text, similarity_measure) IS 'distance under the measure';
COMMENT ON OPERATOR <-> (similarity_measure, text) IS 'distance under the measure';

-- The measures for a query or a value given as attrgraph. An untyped literal resolves to text.

CREATE FUNCTION jaccard(q attrgraph, cap float8) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'attrgraph_jaccard' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION jaccard(attrgraph, float8) IS '1 - overlap / union';

CREATE FUNCTION containment(q attrgraph, cap float8) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'attrgraph_containment' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION containment(attrgraph, float8) IS 'the share of q that a value lacks';

CREATE FUNCTION earth_mover(q attrgraph) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'attrgraph_earth_mover' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION earth_mover(attrgraph) IS 'the least cost of moving q onto a value';

CREATE FUNCTION chamfer(q attrgraph) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'attrgraph_chamfer' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION chamfer(attrgraph) IS 'the mean cost from q to a nearest element';

CREATE FUNCTION hausdorff(q attrgraph) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'attrgraph_hausdorff' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION hausdorff(attrgraph) IS 'the largest cost to a nearest element';

CREATE FUNCTION maxsim(q attrgraph) RETURNS similarity_measure
    AS 'MODULE_PATHNAME', 'attrgraph_maxsim' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION maxsim(attrgraph) IS 'the negated sum of the greatest inner products; for vecset only';

CREATE FUNCTION measure_distance(attrgraph, similarity_measure) RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_measure_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(attrgraph, similarity_measure) IS 'implementation of <-> operator';

CREATE FUNCTION measure_distance(similarity_measure, attrgraph) RETURNS float8
    AS 'MODULE_PATHNAME', 'measure_attrgraph_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION measure_distance(similarity_measure, attrgraph) IS 'implementation of <-> operator';

CREATE OPERATOR <-> (LEFTARG = attrgraph, RIGHTARG = similarity_measure, FUNCTION = measure_distance);
CREATE OPERATOR <-> (LEFTARG = similarity_measure, RIGHTARG = attrgraph, FUNCTION = measure_distance,
    COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (attrgraph, similarity_measure) IS 'distance under the measure';
COMMENT ON OPERATOR <-> (similarity_measure, attrgraph) IS 'distance under the measure';

-- The k-NN and range searches for a query given as similarity_measure

CREATE FUNCTION knn_search(rel anyelement, col text, query similarity_measure, k integer,
    method text DEFAULT 'auto', distance_op text DEFAULT '<->')
    RETURNS TABLE (item anyelement, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_knn_search'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 10;
COMMENT ON FUNCTION knn_search(anyelement, text, similarity_measure, integer, text, text) IS
    'the k rows nearest to the query';

CREATE FUNCTION range_search(rel anyelement, col text, query similarity_measure, radius float8,
    method text DEFAULT 'auto', distance_op text DEFAULT '<->')
    RETURNS TABLE (item anyelement, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_range_search'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 100;
COMMENT ON FUNCTION range_search(anyelement, text, similarity_measure, float8, text, text) IS
    'the rows within the radius of the query';

CREATE FUNCTION knn_classify(rel anyelement, col text, label_col text, query similarity_measure,
    k integer DEFAULT 5, distance_op text DEFAULT '<->')
    RETURNS TABLE (label text, votes integer, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_knn_classify'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 3;
COMMENT ON FUNCTION knn_classify(anyelement, text, text, similarity_measure, integer, text) IS
    'the labels of the k nearest rows, the winner first';

-- The index serves the measures too. These operators belong to the families and not to the classes,
-- since an update cannot add to a class.

ALTER OPERATOR FAMILY vecset_ops USING similarity ADD
    OPERATOR 5 <-> (vecset, similarity_measure) FOR ORDER BY pg_catalog.float_ops;
ALTER OPERATOR FAMILY attrgraph_ops USING similarity ADD
    OPERATOR 3 <-> (attrgraph, similarity_measure) FOR ORDER BY pg_catalog.float_ops;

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

-- Each type of array has its own aggregate, since a cast to float8[] takes longer than aggregating.
-- An untyped literal resolves to text.

CREATE FUNCTION vecset_agg_step(internal, real[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'vecset_agg_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_agg_step(internal, real[]) IS 'aggregate transition function';

CREATE AGGREGATE vecset_agg(real[]) (SFUNC = vecset_agg_step, STYPE = internal,
    FINALFUNC = vecset_agg_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE vecset_agg(real[]) IS 'collect vectors into a vecset';

CREATE FUNCTION vecset_agg_step(internal, smallint[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'vecset_agg_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_agg_step(internal, smallint[]) IS 'aggregate transition function';

CREATE AGGREGATE vecset_agg(smallint[]) (SFUNC = vecset_agg_step, STYPE = internal,
    FINALFUNC = vecset_agg_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE vecset_agg(smallint[]) IS 'collect vectors into a vecset';

CREATE FUNCTION vecset_agg_step(internal, integer[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'vecset_agg_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_agg_step(internal, integer[]) IS 'aggregate transition function';

CREATE AGGREGATE vecset_agg(integer[]) (SFUNC = vecset_agg_step, STYPE = internal,
    FINALFUNC = vecset_agg_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE vecset_agg(integer[]) IS 'collect vectors into a vecset';

CREATE FUNCTION vecset_agg_step(internal, bigint[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'vecset_agg_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_agg_step(internal, bigint[]) IS 'aggregate transition function';

CREATE AGGREGATE vecset_agg(bigint[]) (SFUNC = vecset_agg_step, STYPE = internal,
    FINALFUNC = vecset_agg_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE vecset_agg(bigint[]) IS 'collect vectors into a vecset';

CREATE FUNCTION vecset_agg_step(internal, numeric[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'vecset_agg_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_agg_step(internal, numeric[]) IS 'aggregate transition function';

CREATE AGGREGATE vecset_agg(numeric[]) (SFUNC = vecset_agg_step, STYPE = internal,
    FINALFUNC = vecset_agg_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE vecset_agg(numeric[]) IS 'collect vectors into a vecset';

CREATE FUNCTION vecset_agg_step(internal, text) RETURNS internal
    AS 'MODULE_PATHNAME', 'vecset_agg_step_text' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION vecset_agg_step(internal, text) IS 'aggregate transition function';

CREATE AGGREGATE vecset_agg(text) (SFUNC = vecset_agg_step, STYPE = internal,
    FINALFUNC = vecset_agg_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE vecset_agg(text) IS 'collect vectors into a vecset';
