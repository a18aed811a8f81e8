-- attrgraph

CREATE TYPE attrgraph;

CREATE FUNCTION attrgraph_in(cstring) RETURNS attrgraph
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_in(cstring) IS 'I/O';

CREATE FUNCTION attrgraph_out(attrgraph) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_out(attrgraph) IS 'I/O';

CREATE FUNCTION attrgraph_recv(internal) RETURNS attrgraph
    AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_recv(internal) IS 'I/O';

CREATE FUNCTION attrgraph_send(attrgraph) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_send(attrgraph) IS 'I/O';

CREATE TYPE attrgraph (INPUT = attrgraph_in, OUTPUT = attrgraph_out, RECEIVE = attrgraph_recv,
    SEND = attrgraph_send, STORAGE = external, ALIGNMENT = double);
COMMENT ON TYPE attrgraph IS 'graph with attributes on its vertices and edges';

CREATE FUNCTION attrgraph_from_jsonb(jsonb) RETURNS attrgraph
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION attrgraph_from_jsonb(jsonb) IS 'convert jsonb to attrgraph';

CREATE FUNCTION attrgraph_to_jsonb(attrgraph) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_to_jsonb(attrgraph) IS 'convert attrgraph to jsonb';

CREATE CAST (jsonb AS attrgraph) WITH FUNCTION attrgraph_from_jsonb(jsonb) AS ASSIGNMENT;
CREATE CAST (json AS attrgraph) WITH INOUT AS ASSIGNMENT;
CREATE CAST (attrgraph AS jsonb) WITH FUNCTION attrgraph_to_jsonb(attrgraph) AS ASSIGNMENT;

CREATE FUNCTION attrgraph_to_json(attrgraph) RETURNS json
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION attrgraph_to_json(attrgraph) IS 'convert attrgraph to json';
CREATE CAST (attrgraph AS json) WITH FUNCTION attrgraph_to_json(attrgraph) AS ASSIGNMENT;

CREATE FUNCTION vertex_count(g attrgraph) RETURNS integer
    AS 'MODULE_PATHNAME', 'attrgraph_vertex_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION vertex_count(attrgraph) IS 'number of vertices';

CREATE FUNCTION edge_count(g attrgraph) RETURNS integer
    AS 'MODULE_PATHNAME', 'attrgraph_edge_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION edge_count(attrgraph) IS 'number of edges';

CREATE FUNCTION edge_matching_distance(a attrgraph, b attrgraph, weights jsonb DEFAULT NULL,
    penalty float8 DEFAULT NULL) RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_edge_distance' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION edge_matching_distance(attrgraph, attrgraph, jsonb, float8) IS
    'edge matching distance';

CREATE FUNCTION vertex_matching_distance(a attrgraph, b attrgraph, weights jsonb DEFAULT NULL)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_vertex_distance' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION vertex_matching_distance(attrgraph, attrgraph, jsonb) IS
    'matching distance of the vertices, ignoring structure';

CREATE FUNCTION graph_edit_distance(a attrgraph, b attrgraph, weights jsonb DEFAULT NULL)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_edit_distance' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION graph_edit_distance(attrgraph, attrgraph, jsonb) IS
    'exact edit distance of graphs of up to 32 vertices';

CREATE FUNCTION edge_matching(a attrgraph, b attrgraph, weights jsonb DEFAULT NULL)
    RETURNS TABLE (a_index integer, b_index integer, cost float8)
    AS 'MODULE_PATHNAME', 'attrgraph_edge_matching'
    LANGUAGE c IMMUTABLE PARALLEL SAFE COST 2000 ROWS 50;
COMMENT ON FUNCTION edge_matching(attrgraph, attrgraph, jsonb) IS
    'the pairs of a minimal edge matching';

CREATE FUNCTION attrgraph_distance(attrgraph, attrgraph) RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_edge_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION attrgraph_distance(attrgraph, attrgraph) IS 'implementation of <-> operator';

CREATE OPERATOR <-> (LEFTARG = attrgraph, RIGHTARG = attrgraph, FUNCTION = attrgraph_distance,
    COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (attrgraph, attrgraph) IS 'edge matching distance';

CREATE FUNCTION dwithin(value attrgraph, query attrgraph, radius float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'attrgraph_dwithin' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500
    SUPPORT similarity_dwithin_support;
COMMENT ON FUNCTION dwithin(attrgraph, attrgraph, float8) IS 'value <-> query <= radius';

CREATE FUNCTION size_bound(a attrgraph, b attrgraph) RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_size_bound' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION size_bound(attrgraph, attrgraph) IS
    'size filter: the difference of the edge counts';

CREATE FUNCTION attribute_bound(a attrgraph, b attrgraph, weights jsonb DEFAULT NULL)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_attribute_bound' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION attribute_bound(attrgraph, attrgraph, jsonb) IS
    'attribute filter: with size_bound added, a lower bound of the edge matching distance';

CREATE FUNCTION matching_bound(a attrgraph, b attrgraph) RETURNS float8
    AS 'MODULE_PATHNAME', 'attrgraph_matching_bound'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION matching_bound(attrgraph, attrgraph) IS
    'tightest cheap lower bound of a <-> b';

CREATE FUNCTION filter_vector(g attrgraph, attributes text[]) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'attrgraph_filter_vector'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION filter_vector(attrgraph, text[]) IS
    'edge count, then the sum of absolute values of each named attribute';

CREATE FUNCTION keep_attributes(g attrgraph, names text[]) RETURNS attrgraph
    AS 'MODULE_PATHNAME', 'attrgraph_keep_attributes'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION keep_attributes(attrgraph, text[]) IS 'drop all attributes but the named ones';

CREATE FUNCTION standardize(g attrgraph, stats jsonb, weights jsonb DEFAULT NULL)
    RETURNS attrgraph
    AS 'MODULE_PATHNAME', 'attrgraph_standardize' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION standardize(attrgraph, jsonb, jsonb) IS
    'bring numeric attributes to mean 0 and deviation 1, then weight them';

CREATE FUNCTION round_attributes(g attrgraph, step float8) RETURNS attrgraph
    AS 'MODULE_PATHNAME', 'attrgraph_round_attributes'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION round_attributes(attrgraph, float8) IS
    'round each numeric attribute to a multiple of the step';

CREATE FUNCTION attrgraph_stats_step(internal, attrgraph) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION attrgraph_stats_step(internal, attrgraph) IS 'aggregate transition function';

CREATE FUNCTION attrgraph_stats_final(internal) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION attrgraph_stats_final(internal) IS 'aggregate final function';

CREATE AGGREGATE attribute_stats(g attrgraph) (SFUNC = attrgraph_stats_step, STYPE = internal,
    FINALFUNC = attrgraph_stats_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE attribute_stats(attrgraph) IS
    'mean and population standard deviation of each numeric attribute';

