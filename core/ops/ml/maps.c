/* Conversions between maps and tensors. */
#include "ops/ml/samples.h"
#include "ops/ml/tables.h"
#include "ops/routes.h"

/* What the map in the first input holds, or NULL. */
static const DsValue *
mapped_value (DsRule *rule)
{
  const DsValue *input = ds_rule_input (rule, 0);

  if (input->kind == DS_KIND_MAP)
    return input->container->element;
  if (input->kind != DS_KIND_UNKNOWN)
    ds_rule_invalid (rule, _ ("its input must be a map"));
  return NULL;
}

static void
infer_dict_vectorizer (DsRule *rule)
{
  const DsValue *value = mapped_value (rule);
  DsLabels vocabulary = ds_read_labels (rule, "string_vocabulary", "int64_vocabulary");

  ds_rule_output (rule, 0, value != NULL ? value->elem : DS_ELEM_UNKNOWN,
                  DS_SHAPE (ds_int (1), ds_int (vocabulary.count)));
}

static DsElem
cast_map_type (DsRule *rule)
{
  const char *to = ds_rule_string (rule, "cast_to", "TO_FLOAT");

  if (g_str_equal (to, "TO_FLOAT"))
    return DS_ELEM_FLOAT;
  if (g_str_equal (to, "TO_INT64"))
    return DS_ELEM_INT64;
  if (g_str_equal (to, "TO_STRING"))
    return DS_ELEM_STRING;

  ds_rule_invalid (rule, _ ("cast_to is \"%s\", and must be TO_FLOAT, TO_INT64 or TO_STRING"), to);
  return DS_ELEM_UNKNOWN;
}

/* CastMap: one row, with a column for each entry or, if sparse, for each key below max_map. */
static void
infer_cast_map (DsRule *rule)
{
  gboolean is_sparse = g_str_equal (ds_rule_string (rule, "map_form", "DENSE"), "SPARSE");
  DsExpr width = is_sparse ? ds_count_attribute (rule, "max_map", 1) : ds_rule_data_dim (rule, DS_UNKNOWN);

  mapped_value (rule);
  ds_rule_output (rule, 0, cast_map_type (rule), DS_SHAPE (ds_int (1), width));
}

static const DsValue *
new_container (DsRule *rule, DsKind kind, DsElem key, const DsValue *element, DsExpr length)
{
  DsContainer *container = ds_arena_array (ds_rule_arena (rule), DsContainer, 1);
  DsValue *value = ds_arena_array (ds_rule_arena (rule), DsValue, 1);

  *container = (DsContainer){ .element = element, .length = length };
  *value = (DsValue){ .kind = kind, .elem = key, .shape = DS_UNRANKED, .container = container };
  return value;
}

/* ZipMap: for each sample, a map from the labels to their scores. */
static void
infer_zip_map (DsRule *rule)
{
  static const DsValue score = { .kind = DS_KIND_TENSOR, .elem = DS_ELEM_FLOAT };
  DsLabels classes = ds_read_labels (rule, "classlabels_strings", "classlabels_int64s");
  const DsValue *map = new_container (rule, DS_KIND_MAP, classes.elem, &score, DS_UNKNOWN);

  ds_rule_equal (rule, ds_shape_dim (ds_input_of_rank (rule, 0, 1, 2), -1), ds_int (classes.count),
                 N_ ("the numbers of scores and of labels"));
  ds_rule_output_value (
      rule, 0, new_container (rule, DS_KIND_SEQUENCE, DS_ELEM_UNKNOWN, map, ds_count_samples (rule)));
}

static const DsOperator rows[] = {
  { "CastMap", 1, ".", "X -> Y", infer_cast_map, DS_FAMILY_OTHER, ds_route_ignored, 0,
    N_ ("Turns a map with integer keys into one row."), "cast_to=TO_FLOAT map_form=DENSE max_map=1" },
  { "DictVectorizer", 1, ".", "X -> Y", infer_dict_vectorizer, DS_FAMILY_OTHER, ds_route_ignored, 0,
    N_ ("Turns a map into one row, in the order of a vocabulary.") },
  { "ZipMap", 1, "F", "X -> Z", infer_zip_map, DS_FAMILY_OTHER, ds_route_ignored, 0,
    N_ ("Pairs each sample's scores with the labels of the classes.") },
  { NULL },
};

const DsOperatorTable ds_map_rules = { "ai.onnx.ml", rows };
