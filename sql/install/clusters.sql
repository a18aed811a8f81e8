CREATE FUNCTION density_clusters(rel anyelement, col text, radius float8,
    min_points integer DEFAULT 2, distance_op text DEFAULT '<->')
    RETURNS TABLE (item anyelement, cluster integer)
    AS 'MODULE_PATHNAME', 'similarity_density_clusters'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 10000000;
COMMENT ON FUNCTION density_clusters(anyelement, text, float8, integer, text) IS
    'DBSCAN: the cluster of each row, or null for noise';

CREATE FUNCTION density_clusters(rel anyelement, col text, radius float8, min_points integer,
    n integer, scale float8[] DEFAULT NULL) RETURNS TABLE (item anyelement, cluster integer)
    AS 'MODULE_PATHNAME', 'similarity_density_clusters_n_match'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 10000000;
COMMENT ON FUNCTION density_clusters(anyelement, text, float8, integer, integer, float8[]) IS
    'DBSCAN of arrays by their n-match difference';

