/* standardize() rescales numeric attributes by the result of attribute_stats(), and by weights. */
#include "types/attrgraph/attrgraph.h"

#include "core/base/host.h"

#define STATS_ARGUMENT 1
#define WEIGHTS_ARGUMENT 2

typedef struct Scaling {
    const char *name;
    int width;
    const double *mean;
    const double *deviation;
} Scaling;

typedef struct Standard {
    int count[DOMAINS];
    Scaling *by_name[DOMAINS];
    const Weights *weights;
} Standard;

static void check_stats(bool condition, const char *name)
{
    if (!condition)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                name ? errmsg("invalid stats for \"%s\"", name)
                     : errmsg("stats must be a JSON object"),
                errhint("Pass the result of attribute_stats(), like "
                        "{\"nodes\": {\"x\": {\"mean\": 0, \"stddev\": 1}}, \"edges\": {}}."));
}

static const double *read_figures(const Json *entry, const char *member, const char *name,
                                  int *count)
{
    check_stats(entry->kind == JSON_OBJECT && json_member(entry, member), name);

    const Json *value = json_member(entry, member);
    const double *figures = value->kind == JSON_ARRAY ? json_numbers(value) : &value->number;

    *count = value->kind == JSON_ARRAY ? value->size : 1;
    for (int i = 0; i < *count; i++)
        check_stats(is_finite(figures[i]), name);
    return figures;
}

static Scaling read_scaling(const char *name, const Json *entry)
{
    Scaling scaling = {.name = name};
    int deviations;

    scaling.mean = read_figures(entry, "mean", name, &scaling.width);
    scaling.deviation = read_figures(entry, "stddev", name, &deviations);
    check_stats(deviations == scaling.width, name);
    for (int i = 0; i < deviations; i++)
        check_stats(scaling.deviation[i] >= 0, name);
    return scaling;
}

static int compare_scalings(const void *a, const void *b)
{
    return strcmp(((const Scaling *) a)->name, ((const Scaling *) b)->name);
}

static void read_domain(Standard *standard, const char *member, const Json *entries)
{
    Domain domain = strcmp(member, domain_member[VERTICES]) == 0 ? VERTICES : EDGES;

    check_stats(strcmp(member, domain_member[domain]) == 0 && entries->kind == JSON_OBJECT, member);
    standard->by_name[domain] = palloc(sizeof(Scaling) * entries->size);
    FOR_EACH_ITEM (entry, entries)
        standard->by_name[domain][standard->count[domain]++] = read_scaling(entry->name, entry);
    host_sort(standard->by_name[domain], standard->count[domain], sizeof(Scaling),
              compare_scalings);
}

static void *derive_standard(struct varlena *const *arguments)
{
    Standard *standard = palloc0(sizeof(Standard));
    const Json *stats = json_of_datum(PointerGetDatum(arguments[STATS_ARGUMENT]));

    check_stats(stats->kind == JSON_OBJECT, NULL);
    FOR_EACH_ITEM (entries, stats)
        read_domain(standard, entries->name, entries);
    standard->weights = parse_weights(arguments[WEIGHTS_ARGUMENT]);
    return standard;
}

static const Scaling *find_scaling(const Standard *standard, Domain domain, const char *name)
{
    if (standard->count[domain] == 0)
        return NULL;
    return bsearch(&(Scaling){.name = name}, standard->by_name[domain], standard->count[domain],
                   sizeof(Scaling), compare_scalings);
}

static bool standardize_attribute(DraftAttribute *attribute, Domain domain, const void *context)
{
    const Standard *standard = context;
    double weight = weight_of(standard->weights, attribute->name);

    if (attribute->kind == KIND_CATEGORY) {
        if (weight != 0 && weight != 1)
            ereport(
                ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("cannot store a weight in categorical attribute \"%s\"", attribute->name),
                errhint("Use 0 to drop it, or scale the numeric attributes instead."));
        return weight == 1;
    }

    const Scaling *scaling = find_scaling(standard, domain, attribute->name);
    double *numbers = palloc(sizeof(double) * attribute->length);

    for (int i = 0; i < attribute->length; i++) {
        double value = attribute->numbers[i];

        if (scaling && i < scaling->width)
            value =
                scaling->deviation[i] > 0 ? (value - scaling->mean[i]) / scaling->deviation[i] : 0;
        numbers[i] = value * weight;
    }
    replace_numbers(attribute, numbers, "standardized");
    return true;
}

SQL_FUNCTION(attrgraph_standardize)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(STATS_ARGUMENT))
        PG_RETURN_NULL();
    return rewrite_attributes(
        fcinfo, standardize_attribute,
        derived_from_arguments(fcinfo, ARGUMENT(STATS_ARGUMENT) | ARGUMENT(WEIGHTS_ARGUMENT),
                               derive_standard));
}
