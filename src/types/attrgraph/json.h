/* Node-link JSON, the text form of attrgraph. */
#ifndef SIMILARITY_TYPES_ATTRGRAPH_JSON_H
#define SIMILARITY_TYPES_ATTRGRAPH_JSON_H

#include "types/attrgraph/attrgraph.h"

/* Returns 0 after a soft error. */
Datum attrgraph_of_json(const Json *json, Node *error_context);

char *draft_text(const GraphDraft *draft);

#endif
