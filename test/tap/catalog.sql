-- Prints all that the catalog holds of the extension, one property a line, and without OIDs, so that
-- two databases can be compared. It takes every column there is, so a new sort of object or of
-- property cannot be forgotten.
SET search_path = pg_catalog;

-- The members, and what is part of them: array types, the operators and functions of operator classes.
CREATE TEMP TABLE objects AS
WITH RECURSIVE parts (classid, objid) AS (
    SELECT 'pg_extension'::regclass::oid, oid FROM pg_extension WHERE extname = 'similarity'
    UNION
    SELECT d.classid, d.objid FROM parts p JOIN pg_depend d ON (d.refclassid, d.refobjid) = (p.classid, p.objid)
    -- On PostgreSQL 14 a user's generated column depends on a function in the same way.
    WHERE deptype IN ('e', 'i', 'a') AND objsubid = 0)
SELECT classid::regclass, objid, pg_describe_object(classid, objid, 0) AS name FROM parts;

-- The catalogs that describe them: each one's own, and those whose rows have no OID.
CREATE TEMP TABLE sources (classid, catalog, key, detail) AS
SELECT DISTINCT classid, classid, 'oid', 'NULL' FROM objects
UNION ALL VALUES
    ('pg_proc'::regclass, 'pg_aggregate'::regclass, 'aggfnoid', 'NULL'),
    ('pg_class', 'pg_attribute', 'attrelid', 'attname'),
    ('pg_class', 'pg_index', 'indexrelid', 'NULL'),
    ('pg_class', 'pg_sequence', 'seqrelid', 'NULL'),
    ('pg_type', 'pg_enum', 'enumtypid', 'enumlabel'),
    ('pg_type', 'pg_range', 'rngtypid', 'NULL');

CREATE TEMP TABLE properties (object text, property text, value text);

SELECT format('INSERT INTO properties SELECT o.name, concat_ws('' '', c.%s, %L), (%s)::text
               FROM objects o JOIN %s c ON c.%I::oid = o.objid WHERE o.classid = %L::regclass',
              CASE detail WHEN 'NULL' THEN 'tableoid::regclass' ELSE detail END, attname,
              CASE WHEN is_array THEN
                       format('ARRAY(SELECT pg_describe_object(%s, nullif(x, 0), 0) FROM unnest(c.%I::oid[]) x)', pktable::oid, attname)
                   WHEN pktable IS NOT NULL THEN format('pg_describe_object(%s, nullif(c.%I::oid, 0), 0)', pktable::oid, attname)
                   -- Recent servers keep a version of each column here, which differs between databases.
                   WHEN attname = 'attoptions' THEN $$ARRAY(SELECT x FROM unnest(c.attoptions) x WHERE x !~ '^pg_attver=')$$
                   -- A parse tree holds OIDs and places in the script.
                   WHEN attname = 'proargdefaults' THEN 'pg_get_function_arguments(c.oid)'
                   WHEN attname = 'prosqlbody' THEN 'pg_get_function_sqlbody(c.oid)'
                   WHEN attname = 'ev_action' THEN 'pg_get_ruledef(c.oid)'
                   WHEN atttypid = 'pg_node_tree'::regtype THEN format('pg_get_expr(c.%I, 0)', attname)
                   ELSE format('c.%I', attname) END,
              catalog, key, classid)
FROM sources
JOIN pg_attribute ON attrelid = catalog AND attnum > 0
LEFT JOIN pg_get_catalog_foreign_keys() ON fktable = catalog AND fkcols = ARRAY[attname::text] AND pkcols = '{oid}'
WHERE attname NOT IN ('oid', 'relfilenode', 'relfrozenxid', 'relminmxid') \gexec

INSERT INTO properties
SELECT name, 'comment ' || objsubid, description FROM objects JOIN pg_description ON (classoid, objoid) = (classid, objid);

SELECT format('%s: %s = %s', object, property, value) FROM properties ORDER BY 1;
