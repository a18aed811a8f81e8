DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_catalog.pg_type t, pg_catalog.pg_extension e
                   WHERE e.extname = 'vector' AND t.typnamespace = e.extnamespace AND t.typname = 'halfvec') THEN
        RAISE 'similarity_pgvector needs pgvector 0.7 or later'
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Install a newer pgvector, and run ALTER EXTENSION vector UPDATE.';
    END IF;
END $$;

