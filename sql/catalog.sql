SELECT * FROM similarity_last_search();

CREATE TEMP VIEW functions AS
SELECT p.* FROM pg_proc p JOIN pg_depend d ON d.classid = 'pg_proc'::regclass AND d.objid = p.oid
WHERE d.refobjid = (SELECT oid FROM pg_extension WHERE extname = 'similarity') AND d.deptype = 'e';

SELECT proname AS without_comment FROM functions WHERE obj_description(oid, 'pg_proc') IS NULL;
SELECT DISTINCT proname, provolatile, proparallel FROM functions WHERE provolatile <> 'i' OR proparallel <> 's' ORDER BY 1;
SELECT proname AS without_cost FROM functions WHERE procost = 1 AND proname ~ 'distance|bound|match(ing|ed|_count)|^dwithin|(knn|range)_search' ORDER BY 1;
SELECT opcname, amname, amvalidate(c.oid) FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcnamespace = 'public'::regnamespace ORDER BY 1, 2;

-- Nothing depends on the extension's schema
CREATE SCHEMA elsewhere;
ALTER EXTENSION similarity SET SCHEMA elsewhere;
CREATE TEMP TABLE parts AS SELECT '[[1]]'::elsewhere.vecset AS shape;
SELECT * FROM elsewhere.knn_search(NULL::parts, 'shape', '[[3]]', 1);
ALTER EXTENSION similarity SET SCHEMA public;
DROP SCHEMA elsewhere;
