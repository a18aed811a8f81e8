-- One of the measures that suit the query, with a cap of up to twice the given one.
CREATE FUNCTION random_measure(query anyelement, cap float8) RETURNS similarity_measure LANGUAGE plpgsql AS $$
DECLARE
    is_set boolean := pg_typeof(query) = 'vecset'::regtype;
    name text := (ARRAY['jaccard', 'containment', 'earth_mover', 'chamfer', 'hausdorff', 'maxsim'])[1 + floor(random() * (5 + is_set::integer))];
    measure similarity_measure;
BEGIN
    EXECUTE format('SELECT %s(%s)', name,
                   concat_ws(', ', '$1', CASE WHEN name IN ('jaccard', 'containment') THEN cap * (1 + floor(random() * 4)) / 2 END,
                             CASE WHEN is_set AND name <> 'maxsim' AND random() < 0.3 THEN '''l1''' END))
    INTO measure USING query;
    RETURN measure;
END $$;
