/* round_attributes() rounds the numbers of a graph to multiples of a step. */
#include "types/attrgraph/attrgraph.h"

static double rounded(double value, double step)
{
    double steps = rint(value / step);

    /* A step this fine is below the precision of the number. */
    if (fabs(steps) >= 0x1p53 || !isnormal(step))
        return value;
    /* 3 / 10 is the double that prints as 0.3, and 3 * 0.1 is not. */
    return step < 1 ? steps / (1 / step) : steps * step;
}

static bool round_attribute(DraftAttribute *attribute, Domain domain, const void *step)
{
    if (attribute->kind == KIND_CATEGORY)
        return true;

    double *numbers = palloc(sizeof(double) * attribute->length);

    for (int i = 0; i < attribute->length; i++)
        numbers[i] = rounded(attribute->numbers[i], *(const double *) step);
    replace_numbers(attribute, numbers, "rounded");
    return true;
}

SQL_FUNCTION(attrgraph_round_attributes)
{
    double step = PG_GETARG_FLOAT8(1);

    if (!(step > 0 && is_finite(step)))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("step must be a finite number above 0"));
    return rewrite_attributes(fcinfo, round_attribute, &step);
}
