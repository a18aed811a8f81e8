-- A table over three servers. Run this on a fourth database, with the shards' hosts in the psql
-- variables host0, host1 and host2, after running shard.sql on each of them.
CREATE EXTENSION similarity;
CREATE EXTENSION postgres_fdw;

CREATE TABLE items (id bigint, shape vecset, features real[]) PARTITION BY HASH (id);

-- `extensions` sends ORDER BY to the shard. The shard reads through a cursor: `fetch_size` is how
-- many rows travel at a time, and `cursor_tuple_fraction` has it plan for the first few.
SELECT format($$
    CREATE SERVER shard%1$s FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host %2$L, dbname %3$L,
        extensions 'similarity', fetch_size '12', batch_size '1000', fdw_startup_cost '1',
        options '-c cursor_tuple_fraction=0.00001');
    CREATE USER MAPPING FOR CURRENT_USER SERVER shard%1$s;
    CREATE FOREIGN TABLE items%1$s PARTITION OF items FOR VALUES WITH (MODULUS 3, REMAINDER %1$s)
        SERVER shard%1$s OPTIONS (table_name 'items')$$, number - 1, host, current_database())
FROM unnest(ARRAY[:'host0', :'host1', :'host2']) WITH ORDINALITY AS shards(host, number) \gexec

-- The rows that are among the k-n-matches for some n. Each shard is asked by its index, and the
-- ties are kept, so that the tie rule can be applied to all that it concerns.
CREATE FUNCTION gather_matches(query float8[], k integer, n0 integer, n1 integer) RETURNS void
LANGUAGE plpgsql SET client_min_messages = warning SET enable_sort = off AS $$
BEGIN
    DROP TABLE IF EXISTS pg_temp.matches;
    CREATE TEMP TABLE matches (LIKE items, PRIMARY KEY (id));
    FOR n IN n0..n1 LOOP
        EXECUTE format('INSERT INTO matches SELECT * FROM items ORDER BY features <-> %L::nmatch
                        FETCH FIRST %s ROWS WITH TIES ON CONFLICT DO NOTHING', nmatch(query, n), k);
    END LOOP;
END $$;
