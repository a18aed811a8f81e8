#include "planner/distance_call.h"

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"

#include "types/value_type.h"

/* False unless the expression is a call of an operator or a function. */
static bool open_call(Expr *expression, Oid *function, List **arguments)
{
    if (IsA(expression, OpExpr)) {
        set_opfuncid((OpExpr *) expression);
        *function = ((OpExpr *) expression)->opfuncid;
        *arguments = ((OpExpr *) expression)->args;
    } else if (IsA(expression, FuncExpr)) {
        *function = ((FuncExpr *) expression)->funcid;
        *arguments = ((FuncExpr *) expression)->args;
    } else {
        return false;
    }
    return list_length(*arguments) >= 2 && list_length(*arguments) <= MAX_CALL_ARGUMENTS;
}

static bool is_fixed(PlannerInfo *root, Relids relation, void *expression)
{
    return !bms_overlap(pull_varnos(root, expression), relation) &&
           !contain_volatile_functions(expression);
}

static bool is_value(PlannerInfo *root, Relids relation, Node *expression)
{
    return !bms_is_empty(relation) && bms_equal(pull_varnos(root, expression), relation) &&
           !contain_volatile_functions(expression);
}

static bool constants_apply(const Spelling *spelling, const List *arguments)
{
    NullableDatum constants[MAX_CALL_ARGUMENTS];
    bool are_null = true;

    for (int i = 0; i < list_length(arguments); i++) {
        const Const *constant = list_nth(arguments, i);

        if (!IsA(constant, Const))
            return false;
        constants[i] =
            (NullableDatum){.value = constant->constvalue, .isnull = constant->constisnull};
        are_null &= constant->constisnull;
    }
    return spelling->applies ? spelling->applies(constants, list_length(arguments)) : are_null;
}

/* Splits the arguments into value, query and radius. The call's measure and spelling are set. */
static bool match_arguments(PlannerInfo *root, Relids relation, List *arguments, DistanceCall *call)
{
    const Spelling *spelling = call->spelling;
    int value = spelling->value_argument == EITHER_ARGUMENT
                    ? !is_value(root, relation, linitial(arguments))
                    : spelling->value_argument;
    List *others = list_delete_nth_cell(list_copy(arguments), value);

    call->value = list_nth(arguments, value);
    if (!is_value(root, relation, (Node *) call->value) || !is_fixed(root, relation, others))
        return false;
    call->query = spelling->make_operand ? others : list_make1(linitial(others));
    call->radius = spelling->is_dwithin ? llast(others) : NULL;
    return spelling->make_operand || spelling->is_dwithin ||
           constants_apply(spelling, list_copy_tail(others, 1));
}

static bool match_call(PlannerInfo *root, Relids relation, Expr *expression, bool is_dwithin,
                       DistanceCall *call)
{
    List *arguments;
    Oid function;

    if (!open_call(expression, &function, &arguments) || function < FirstNormalObjectId)
        return false;

    PGFunction address = function_address(function);

    for (const Measure *const *measure = measures; *measure; measure++) {
        for (const Spelling *spelling = (*measure)->spellings; is_spelling(spelling); spelling++) {
            *call = (DistanceCall){.measure = *measure,
                                   .spelling = spelling,
                                   .function = function,
                                   .distance = is_dwithin ? NULL : expression};
            if (spelling->is_dwithin == is_dwithin &&
                spelling_is_function(spelling, function, address) &&
                match_arguments(root, relation, arguments, call) &&
                value_type(exprType((Node *) call->value)) == (*measure)->value_type)
                return true;
        }
    }
    return false;
}

bool match_distance(PlannerInfo *root, Relids relation, Expr *expression, DistanceCall *call)
{
    return match_call(root, relation, expression, false, call);
}

/* The comparisons of a double precision distance, on the left or on the right, with a radius. */
static const struct {
    Oid function;
    int distance_argument;
    bool is_strict;
} comparisons[] = {
    {.function = F_FLOAT8LT, .is_strict = true},
    {.function = F_FLOAT8LE},
    {.function = F_FLOAT84LT, .is_strict = true},
    {.function = F_FLOAT84LE},
    {.function = F_FLOAT8GT, .distance_argument = 1, .is_strict = true},
    {.function = F_FLOAT8GE, .distance_argument = 1},
    {.function = F_FLOAT48GT, .distance_argument = 1, .is_strict = true},
    {.function = F_FLOAT48GE, .distance_argument = 1},
};

bool match_radius(PlannerInfo *root, Relids relation, Expr *condition, DistanceCall *call)
{
    List *arguments;
    Oid function;

    if (!open_call(condition, &function, &arguments))
        return false;
    for (size_t i = 0; i < lengthof(comparisons); i++) {
        int side = comparisons[i].distance_argument;

        if (comparisons[i].function == function &&
            is_fixed(root, relation, list_nth(arguments, !side)) &&
            match_distance(root, relation, list_nth(arguments, side), call)) {
            call->radius = list_nth(arguments, !side);
            call->is_strict = comparisons[i].is_strict;
            return true;
        }
    }
    return match_call(root, relation, condition, true, call);
}

bool is_same_distance(const DistanceCall *a, const DistanceCall *b)
{
    return a->measure == b->measure && equal(a->value, b->value) && equal(a->query, b->query);
}

Datum call_operand(const Spelling *spelling, const NullableDatum *arguments)
{
    if (spelling->make_operand)
        return spelling->make_operand(arguments);
    return arguments->isnull ? (Datum) 0 : arguments->value;
}
