# Inserts, seals, merges, VACUUM and searches, each beside another that is paused in its middle.
# The lock numbers are those of src/index/pause.h. Row i is at distance i from the query.
# About 500 rows fill the tail, so 700 cause a seal, and 5,000 a merge.

setup
{
    CREATE TABLE items (id integer, shape vecset) WITH (autovacuum_enabled = off);
    CREATE INDEX shape_index ON items USING similarity (shape);
    CREATE FUNCTION shape_at(i integer, dimensions integer DEFAULT 60) RETURNS vecset
        RETURN ARRAY[i || array_fill(0, ARRAY[dimensions - 1])]::vecset;
    CREATE PROCEDURE add_rows(first integer, last integer) LANGUAGE sql AS
        'INSERT INTO items SELECT i, shape_at(i) FROM generate_series(first, last) i';
}

teardown
{
    DROP TABLE items;
    DROP ROUTINE add_rows, shape_at;
}

session control
setup { SET enable_seqscan = off; }
step hold_merge { SELECT FROM pg_advisory_lock(1); }
step hold_seal { SELECT FROM pg_advisory_lock(2); }
step hold_vacuum { SELECT FROM pg_advisory_lock(3); }
step hold_search { SELECT FROM pg_advisory_lock(4); }
step hold_check { SELECT FROM pg_advisory_lock(5); }
step hold_move { SELECT FROM pg_advisory_lock(6); }
step release { SELECT FROM pg_advisory_unlock_all(); }
step cancel { SELECT pg_cancel_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted; }
# An entry that VACUUM has missed shows as a row at the wrong distance, once its TID is used again.
step verify
{
    SELECT FROM similarity_check('shape_index');
    SELECT count(*) AS rows, count(*) = (SELECT count(*) FROM items) AS has_all, array_agg(id) = array_agg(id ORDER BY id) AS ascends
    FROM (SELECT (item).id FROM knn_search(NULL::items, 'shape', '[]', 100000)) found;
}

session paused
setup { SET similarity.debug_pauses = on; SET enable_seqscan = off; }
step p_seal { CALL add_rows(10001, 10700); }
step p_merge { CALL add_rows(10001, 15000); }
step p_vacuum { VACUUM items; }
step p_search { SELECT array_agg(id) FROM (SELECT id FROM items ORDER BY shape <-> '[]' LIMIT 5) found; }
step p_other_dimensions { INSERT INTO items VALUES (0, shape_at(0, 3)); }

session reader
setup { SET enable_seqscan = off; }
step open_cursor { BEGIN; DECLARE nearest CURSOR FOR SELECT id FROM items ORDER BY shape <-> '[]'; FETCH 2 FROM nearest; }
step close_cursor { MOVE 200 IN nearest; FETCH 2 FROM nearest; COMMIT; }

session replacer
step replace_all { BEGIN; DELETE FROM items; INSERT INTO items VALUES (0, shape_at(0, 3)); }
step roll_back { ROLLBACK; }
step commit { COMMIT; }

session writer
step few { CALL add_rows(1, 300); }
step many { CALL add_rows(1, 3000); }
step more { CALL add_rows(20001, 26000); }
step flood { CALL add_rows(20001, 40000); }
step delete { DELETE FROM items WHERE id % 2 = 0; }
# Unlike deleted rows, those that are rolled back are dead whatever snapshot another process holds.
step mostly_dead
{
    DO $$ BEGIN FOR i IN 0..29 LOOP
        CALL add_rows(10 * i + 1, 10 * i + 10); COMMIT; CALL add_rows(1, 90); ROLLBACK;
    END LOOP; END $$;
}
step delete_all { DELETE FROM items; }
step null_row { INSERT INTO items VALUES (99999, NULL); }
step delete_null { DELETE FROM items WHERE shape IS NULL; }
step vacuum { VACUUM (INDEX_CLEANUP on, TRUNCATE off) items; }
step shrink { VACUUM items; }
step is_small { SELECT pg_relation_size('shape_index') < 2000 * count(*) AS is_small FROM items; }

# No insert waits for a seal or a merge, and segments are published out of the order of their pages.
permutation hold_seal p_seal flood verify release verify
permutation hold_merge p_merge more verify release verify
permutation many delete hold_merge p_vacuum more verify release verify

# VACUUM waits for a job that has read rows which are now dead.
permutation few hold_seal p_seal delete vacuum release more verify
permutation many hold_merge p_merge delete vacuum release more verify

# Dead rows are sealed and merged between two steps of VACUUM.
permutation many few delete hold_vacuum p_vacuum more release flood verify

# A job that fails leaves only free pages.
permutation hold_seal p_seal more cancel(p_seal) release few verify vacuum verify
permutation hold_merge p_merge more cancel(p_merge) release few verify vacuum verify

# No insert waits while a segment is moved, and a move that fails leaves only free pages.
permutation mostly_dead hold_move p_vacuum more verify release verify
permutation mostly_dead hold_move p_vacuum cancel(p_vacuum) release verify shrink is_small verify

# A session that uses the index keeps it from being truncated, but not its segments from moving.
permutation mostly_dead open_cursor shrink is_small close_cursor shrink is_small verify
permutation mostly_dead hold_search p_search shrink is_small release

# The rows that a search has copied from the tail are gone, and their page is all-visible.
permutation few delete hold_search p_search vacuum release
# The pages of the log and of the segments are reused under a search.
permutation many delete hold_search p_search vacuum flood release

# An insert checks the dimensions again if another has appended a value meanwhile, but not a null.
permutation few delete_all hold_check p_other_dimensions few release verify
permutation few delete_all hold_check p_other_dimensions null_row release delete_null verify

# New dimensions are for others only once the deletion of the old rows has been committed.
permutation few replace_all p_other_dimensions roll_back verify
permutation few replace_all commit p_other_dimensions verify
