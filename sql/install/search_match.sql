-- The k-n-match searches for a query given as @query@

CREATE FUNCTION k_n_match(rel anyelement, col text, query @query@, k integer, n integer,
    scale float8[] DEFAULT NULL, method text DEFAULT 'auto')
    RETURNS TABLE (item anyelement, difference float8)
    AS 'MODULE_PATHNAME', 'similarity_k_n_match'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 10;
COMMENT ON FUNCTION k_n_match(anyelement, text, @query@, integer, integer, float8[], text) IS
    'the k rows with the smallest n-match difference';

CREATE FUNCTION frequent_k_n_match(rel anyelement, col text, query @query@, k integer,
    n0 integer DEFAULT 1, n1 integer DEFAULT NULL, scale float8[] DEFAULT NULL,
    method text DEFAULT 'auto') RETURNS TABLE (item anyelement, frequency integer)
    AS 'MODULE_PATHNAME', 'similarity_frequent_k_n_match'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 10;
COMMENT ON FUNCTION frequent_k_n_match(anyelement, text, @query@, integer, integer, integer,
    float8[], text) IS
    'the k rows most often among the k-n-matches for n0 to n1';

