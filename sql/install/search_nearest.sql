-- The k-NN and range searches for a query given as @query@

CREATE FUNCTION knn_search(rel anyelement, col text, query @query@, k integer,
    method text DEFAULT 'auto', distance_op text DEFAULT '<->')
    RETURNS TABLE (item anyelement, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_knn_search'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 10;
COMMENT ON FUNCTION knn_search(anyelement, text, @query@, integer, text, text) IS
    'the k rows nearest to the query';

CREATE FUNCTION range_search(rel anyelement, col text, query @query@, radius float8,
    method text DEFAULT 'auto', distance_op text DEFAULT '<->')
    RETURNS TABLE (item anyelement, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_range_search'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 100;
COMMENT ON FUNCTION range_search(anyelement, text, @query@, float8, text, text) IS
    'the rows within the radius of the query';

