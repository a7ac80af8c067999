/* Operators that select, scale and encode features. */
#include "ops/ml/samples.h"
#include "ops/ml/tables.h"
#include "ops/routes.h"

/* ArrayFeatureExtractor picks from the last axis. ONNX Runtime turns a vector into one row. */
static void
infer_array_feature_extractor (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 1, DS_MAX_RANK);
  DsShape indices = ds_rule_input_shape (rule, 1);
  DsExpr picked = ds_shape_product (indices, 0, indices.rank);

  ds_need_elements (rule, indices, 0, ds_int (0), N_ ("it needs at least one index"));
  if (x.rank == 1)
    ds_rule_portability (
        rule, N_ ("picking from a vector gives a matrix of one row, and a vector in the specification"));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  x.rank == 1 ? DS_SHAPE (ds_int (1), picked) : ds_shape_with (rule, x, -1, picked));
}

/* FeatureVectorizer cuts or pads each input to its stated width, and joins them. */
static void
infer_feature_vectorizer (DsRule *rule)
{
  DsList widths = ds_rule_numbers (rule, "inputdimensions");
  DsExpr total = ds_rule_need_attribute (rule, "inputdimensions") ? ds_int (0) : DS_UNKNOWN;

  for (int i = 0; i < widths.length; i++)
    total = ds_add (total, widths.items[i]);
  ds_rule_output (rule, 0, DS_ELEM_FLOAT, DS_SHAPE (ds_count_samples (rule), ds_need_size (rule, total)));
}

static void
infer_normalizer (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_FLOAT, ds_input_of_rank (rule, 0, 0, 2));
}

static void
infer_scaler (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  gint64 n_scales = ds_count_listed (rule, "scale");

  if (n_scales > 1)
    ds_rule_equal (rule, ds_shape_dim (x, x.rank == 1 ? 0 : 1), ds_int (n_scales),
                   N_ ("the numbers of features and of scales"));
  ds_rule_output (rule, 0, DS_ELEM_FLOAT, x);
}

static void
infer_one_hot_encoder (DsRule *rule)
{
  DsLabels categories = ds_read_labels (rule, "cats_strings", "cats_int64s");

  ds_rule_output (
      rule, 0, DS_ELEM_FLOAT,
      ds_rule_concat_shapes (rule, ds_rule_input_shape (rule, 0), DS_SHAPE (ds_int (categories.count))));
}

/* CategoryMapper, and the first LabelEncoder, turn strings into integers and integers into strings. */
static void
infer_category_mapper (DsRule *rule)
{
  DsElem from = ds_rule_input_type (rule, 0);
  DsElem to = from == DS_ELEM_STRING ? DS_ELEM_INT64 : DS_ELEM_STRING;

  ds_rule_output (rule, 0, from == DS_ELEM_UNKNOWN ? from : to, ds_rule_input_shape (rule, 0));
}

static DsElem
encoded_type (DsRule *rule)
{
  const DsValue *tensor = ds_rule_value_attribute (rule, "values_tensor");

  if (tensor != NULL)
    return tensor->elem;
  if (ds_count_listed (rule, "values_strings") > 0)
    return DS_ELEM_STRING;
  if (ds_count_listed (rule, "values_int64s") > 0)
    return DS_ELEM_INT64;
  if (ds_count_listed (rule, "values_floats") > 0)
    return DS_ELEM_FLOAT;

  ds_rule_invalid (rule, _ ("it has no values for its keys"));
  return DS_ELEM_UNKNOWN;
}

static void
infer_label_encoder (DsRule *rule)
{
  ds_rule_output (rule, 0, encoded_type (rule), ds_rule_input_shape (rule, 0));
}

static DsRoute
route_array_feature_extractor (DsStart start)
{
  return start.operand > 0 || start.axis == start.rank - 1 ? DS_PICKED : ds_kept (start.axis);
}

static const DsOperator rows[] = {
  { "ArrayFeatureExtractor", 1, "Tl", "X Y -> Z", infer_array_feature_extractor, DS_FAMILY_SHAPE,
    route_array_feature_extractor, 0, N_ ("Picks features from the last axis, by their indices.") },
  { "Binarizer", 1, "T", "X -> Y", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives 1 above a threshold, and 0 elsewhere."), "threshold=0" },
  { "CategoryMapper", 1, "T", "X -> Y", infer_category_mapper, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Turns strings into integers, or back, by a table."),
    "default_int64=-1 default_string=_Unused" },
  { "FeatureVectorizer", 1, "T|T*", "X* -> Y", infer_feature_vectorizer, DS_FAMILY_SHAPE,
    ds_route_all_samples, 0, N_ ("Joins the features of several inputs into one row for each sample.") },
  { "Imputer", 1, "T", "X -> Y", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_samples, 0,
    N_ ("Replaces missing values by given ones."), "replaced_value_float=0 replaced_value_int64=0" },
  { "LabelEncoder", 1, "T", "X -> Y", infer_category_mapper, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Replaces each element by its entry in a table."),
    "default_int64=-1 default_string=_Unused" },
  { "LabelEncoder", 2, .infer = infer_label_encoder,
    .defaults = "default_float=-0 default_int64=-1 default_string=_Unused" },
  { "Normalizer", 1, "T", "X -> Y", infer_normalizer, DS_FAMILY_NORMALIZATION, ds_route_samples, 0,
    N_ ("Divides each row by its largest element, its sum or its length."), "norm=MAX" },
  { "OneHotEncoder", 1, "T", "X -> Y", infer_one_hot_encoder, DS_FAMILY_OTHER, ds_route_first, 0,
    N_ ("Turns each category into a vector with a single 1."), "zeros=1" },
  { "Scaler", 1, "T", "X -> Y", infer_scaler, DS_FAMILY_NORMALIZATION, ds_route_samples, 0,
    N_ ("Shifts and scales each feature.") },
  { NULL },
};

const DsOperatorTable ds_feature_rules = { "ai.onnx.ml", rows };
