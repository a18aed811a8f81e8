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
