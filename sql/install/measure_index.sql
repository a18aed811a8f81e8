-- The index serves the measures too. These operators belong to the families and not to the classes,
-- since an update cannot add to a class.

ALTER OPERATOR FAMILY vecset_ops USING similarity ADD
    OPERATOR 5 <-> (vecset, similarity_measure) FOR ORDER BY pg_catalog.float_ops;
ALTER OPERATOR FAMILY attrgraph_ops USING similarity ADD
    OPERATOR 3 <-> (attrgraph, similarity_measure) FOR ORDER BY pg_catalog.float_ops;

