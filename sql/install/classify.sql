CREATE FUNCTION knn_classify(rel anyelement, col text, label_col text, query @query@,
    k integer DEFAULT 5, distance_op text DEFAULT '<->')
    RETURNS TABLE (label text, votes integer, distance float8)
    AS 'MODULE_PATHNAME', 'similarity_knn_classify'
    LANGUAGE c STABLE PARALLEL UNSAFE COST 100000 ROWS 3;
COMMENT ON FUNCTION knn_classify(anyelement, text, text, @query@, integer, text) IS
    'the labels of the k nearest rows, the winner first';

