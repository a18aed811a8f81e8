BEGIN;
CALL add_rows(100);
UPDATE items SET tag = 1, p = CASE WHEN id % 2 = 0 THEN p[2:] || p[1] ELSE p END
WHERE id IN (SELECT id FROM items ORDER BY id DESC LIMIT 20 FOR UPDATE SKIP LOCKED);
WITH old AS (SELECT id FROM items WHERE id < (SELECT id FROM items ORDER BY id DESC OFFSET 3000 LIMIT 1)
             LIMIT 150 FOR UPDATE SKIP LOCKED),
     gone AS (DELETE FROM items USING old WHERE items.id = old.id RETURNING 1)
INSERT INTO ledger SELECT -count(*) FROM gone;
\if random(1, 8) = 1
ROLLBACK;
\else
COMMIT;
\endif
