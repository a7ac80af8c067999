/* Linear models, support vector machines and tree ensembles. */
#include "infer/scope.h"
#include "ops/costs.h"
#include "ops/ml/samples.h"
#include "ops/ml/tables.h"
#include "ops/routes.h"

/* A label and a row of scores for each sample. */
static void
output_classification (DsRule *rule, DsLabels classes, DsExpr n_scores)
{
  DsExpr samples = ds_count_samples (rule);

  ds_rule_output (rule, 0, classes.elem, DS_SHAPE (samples));
  ds_rule_output (rule, 1, DS_ELEM_FLOAT, DS_SHAPE (samples, n_scores));
}

/* One hyperplane between two classes still gives a score for each. */
static void
infer_linear_classifier (DsRule *rule)
{
  DsLabels classes = ds_read_labels (rule, "classlabels_strings", "classlabels_ints");
  gint64 planes = ds_count_listed (rule, "intercepts");
  gboolean per_class = planes == 0 || (planes == 1 && classes.count == 2);

  ds_input_of_rank (rule, 0, 0, 2);
  output_classification (rule, classes, ds_int (per_class ? classes.count : planes));
}

/* With support vectors but no probabilities, the scores are those of each pair of classes. */
static void
infer_svm_classifier (DsRule *rule)
{
  DsLabels classes = ds_read_labels (rule, "classlabels_strings", "classlabels_ints");
  DsExpr n_scores = ds_int (classes.count);

  if (ds_count_listed (rule, "support_vectors") > 0 && ds_count_listed (rule, "prob_a") == 0)
    n_scores = classes.count > 2 ? ds_floordiv (ds_mul (n_scores, ds_int (classes.count - 1)), ds_int (2))
                                 : ds_int (2);
  output_classification (rule, classes, n_scores);
}

static void
need_tested_features (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  const Onnx__AttributeProto *features = ds_node_find_attribute (ds_rule_node (rule), "nodes_featureids");
  const Onnx__AttributeProto *modes = ds_node_find_attribute (ds_rule_node (rule), "nodes_modes");
  gint64 last = -1;

  for (gsize i = 0; features && i < features->n_ints; i++)
    if (!modes || i >= modes->n_strings || modes->strings[i].len != 4
        || memcmp (modes->strings[i].data, "LEAF", 4) != 0)
      last = MAX (last, features->ints[i]);
  ds_rule_at_most (rule, ds_add (ds_int (last), ds_int (1)), ds_shape_dim (x, -1),
                   N_ ("the features that the trees test and those of the input"));
}

static void
infer_tree_classifier (DsRule *rule)
{
  DsLabels classes = ds_read_labels (rule, "classlabels_strings", "classlabels_int64s");

  need_tested_features (rule);
  output_classification (rule, classes, ds_int (classes.count));
}

static void
output_regression (DsRule *rule, DsElem elem, DsExpr n_targets)
{
  ds_rule_output (rule, 0, elem, DS_SHAPE (ds_count_samples (rule), n_targets));
}

static void
infer_linear_regressor (DsRule *rule)
{
  ds_input_of_rank (rule, 0, 0, 2);
  output_regression (rule, DS_ELEM_FLOAT, ds_count_attribute (rule, "targets", 1));
}

static void
infer_svm_regressor (DsRule *rule)
{
  output_regression (rule, DS_ELEM_FLOAT, ds_int (1));
}

static void
infer_tree_regressor (DsRule *rule)
{
  need_tested_features (rule);
  output_regression (rule, DS_ELEM_FLOAT, ds_count_attribute (rule, "n_targets", 0));
}

static void
infer_tree_ensemble (DsRule *rule)
{
  output_regression (rule, ds_rule_input_type (rule, 0), ds_count_attribute (rule, "n_targets", 0));
}

/* Each sample meets all the coefficients. */
static void
cost_linear (const DsOperation *operation, DsCounter *counter)
{
  const Onnx__AttributeProto *coefficients = ds_node_find_attribute (operation->node, "coefficients");

  ds_count (counter, ds_shape_slice (ds_operation_result (operation, 0), 0, 1),
            DS_SHAPE (coefficients ? ds_int ((gint64) coefficients->n_floats) : DS_UNKNOWN));
}

static const DsOperator rows[] = {
  { "LinearClassifier", 1, "T", "X -> Y Z", infer_linear_classifier, DS_FAMILY_LAYER, ds_route_samples, 0,
    N_ ("Classifies each sample by weighted sums of its features."), "multi_class=0 post_transform=NONE",
    .cost = cost_linear },
  { "LinearRegressor", 1, "T", "X -> Y", infer_linear_regressor, DS_FAMILY_LAYER, ds_route_samples, 0,
    N_ ("Predicts numbers as weighted sums of each sample's features."), "post_transform=NONE targets=1",
    .cost = cost_linear },
  { "SVMClassifier", 1, "T", "X -> Y Z", infer_svm_classifier, DS_FAMILY_LAYER, ds_route_samples, 0,
    N_ ("Classifies each sample with a support vector machine."), "kernel_type=LINEAR post_transform=NONE",
    .cost = ds_cost_unknown },
  { "SVMRegressor", 1, "T", "X -> Y", infer_svm_regressor, DS_FAMILY_LAYER, ds_route_samples, 0,
    N_ ("Predicts a number for each sample with a support vector machine."),
    "kernel_type=LINEAR n_supports=0 one_class=0 post_transform=NONE", .cost = ds_cost_unknown },
  { "TreeEnsemble", 5, "F", "X -> Y", infer_tree_ensemble, DS_FAMILY_LAYER, ds_route_samples, 0,
    N_ ("Predicts numbers for each sample with decision trees."), "aggregate_function=1 post_transform=0",
    .cost = ds_cost_none },
  { "TreeEnsembleClassifier", 1, "T", "X -> Y Z", infer_tree_classifier, DS_FAMILY_LAYER, ds_route_samples, 0,
    N_ ("Classifies each sample with decision trees."), "post_transform=NONE", .cost = ds_cost_none },
  { "TreeEnsembleRegressor", 1, "T", "X -> Y", infer_tree_regressor, DS_FAMILY_LAYER, ds_route_samples, 0,
    N_ ("Predicts numbers for each sample with decision trees."),
    "aggregate_function=SUM post_transform=NONE", .cost = ds_cost_none },
  { NULL },
};

const DsOperatorTable ds_predictor_rules = { "ai.onnx.ml", rows };
