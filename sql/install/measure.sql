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

CREATE FUNCTION neighborhood_labels(g attrgraph, rounds integer, attributes text[] DEFAULT NULL)
    RETURNS attrgraph
    AS 'MODULE_PATHNAME', 'attrgraph_neighborhood_labels' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION neighborhood_labels(attrgraph, integer, text[]) IS
    'add the Weisfeiler-Lehman labels of each vertex, one for each round';

