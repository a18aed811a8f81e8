#include "planner/request.h"

static void set_up_parser(struct ParseState *state, void *request)
{
    ((SearchRequest *) request)->set_up_parser(state, request);
}

ParamListInfo request_parameters(SearchRequest *request)
{
    ParamListInfo parameters = makeParamList(0);

    parameters->parserSetup = set_up_parser;
    parameters->parserSetupArg = request;
    return parameters;
}

SearchRequest *request_of(ParamListInfo parameters)
{
    return parameters && parameters->parserSetup == set_up_parser ? parameters->parserSetupArg
                                                                  : NULL;
}
