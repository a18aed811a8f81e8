-- Tables of pgvector's types, and a check of their indexes by each of its three operators.

CREATE TABLE sources AS SELECT i, random_point(96 + 0 * i, 'outliers', 'uniform') AS point FROM generate_series(1, 6) i;

-- These lie near a space of few dimensions, so a segment of them is projected.
CREATE FUNCTION random_mixture() RETURNS float8[] LANGUAGE sql AS $$
    WITH shares AS MATERIALIZED (SELECT random() - 0.3 AS share, point FROM sources)
    SELECT array_agg(x ORDER BY k) FROM (
        SELECT k, sum(share * least(greatest(x, -1), 1)) + 0.01 * random() AS x FROM shares, unnest(point) WITH ORDINALITY u(x, k) GROUP BY k) s $$;

CREATE TABLE sorts (name, type, rows, value) AS VALUES
    ('mixtures', 'vector', 1500, 'random_mixture()'),
    ('halves', 'halfvec', 600, 'random_mixture()'),
    ('uniform', 'vector', 900, $$random_point(33, 'uniform')$$),
    ('with_zeros', 'vector', 900, $$random_point(3, 'binary')$$),
    ('tied_halves', 'halfvec', 600, $$random_point(2, 'ties')$$),
    ('far', 'vector', 600, $$random_point(9, 'far')$$),
    ('tiny', 'vector', 300, $$random_point(5, 'tiny')$$),
    ('wild', 'vector', 600, $$random_point(2, 'wild')$$),
    ('longest', 'vector', 8, $$random_point(16000, 'uniform')$$);

CREATE PROCEDURE check_sort(sort_name text) LANGUAGE plpgsql SET jit = off SET maintenance_work_mem = '2MB' AS $$
DECLARE
    sort sorts := (SELECT s FROM sorts s WHERE name = sort_name);
    add_rows text := format('INSERT INTO %s (value) SELECT CASE WHEN i %% 50 > 0 THEN %s END FROM generate_series(1, %s) i',
                            sort.name, sort.value, sort.rows);
    operator text;
BEGIN
    PERFORM setseed(0.5);
    EXECUTE format('CREATE TABLE %s (id serial, value %s)', sort.name, sort.type);
    EXECUTE add_rows;
    EXECUTE format('CREATE INDEX %s_index ON %1$s USING similarity (value)', sort.name);
    FOR round IN 1..3 LOOP
        BEGIN
            PERFORM set_config('similarity.simd', (ARRAY['baseline', 'avx2', 'avx512'])[round], true);
        EXCEPTION WHEN invalid_parameter_value THEN
        END;
        FOREACH operator IN ARRAY '{<->,<#>,<=>}'::text[] LOOP
            EXECUTE format('SELECT check_index(%L, ''value'', %s::%s, %L)', sort.name, sort.value, sort.type, operator);
        END LOOP;
        IF round = 1 THEN
            EXECUTE format('DELETE FROM %s WHERE id %% 3 = 0; %s', sort.name, add_rows);
        END IF;
    END LOOP;
    PERFORM similarity_check((sort.name || '_index')::regclass);
END $$;
