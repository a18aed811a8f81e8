CREATE FUNCTION similarity_last_search(OUT method text, OUT rows_filtered bigint,
    OUT exact_distances bigint, OUT attributes_read bigint) RETURNS record
    AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION similarity_last_search() IS 'the work done by this connection''s latest search';

