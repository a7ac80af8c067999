/* Linear models, support vector machines and tree ensembles. */
#include "ops/ml/samples.h"
#include "ops/ml/tables.h"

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
infer_tree_classifier (DsRule *rule)
{
  DsLabels classes = ds_read_labels (rule, "classlabels_strings", "classlabels_int64s");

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
  output_regression (rule, DS_ELEM_FLOAT, ds_count_attribute (rule, "n_targets", 0));
}

static void
infer_tree_ensemble (DsRule *rule)
{
  output_regression (rule, ds_rule_input_type (rule, 0), ds_count_attribute (rule, "n_targets", 0));
}

static const DsOperator rows[] = {
  { "LinearClassifier", 1, "T", NULL, infer_linear_classifier, DS_FAMILY_LAYER },
  { "LinearRegressor", 1, "T", NULL, infer_linear_regressor, DS_FAMILY_LAYER },
  { "SVMClassifier", 1, "T", NULL, infer_svm_classifier, DS_FAMILY_LAYER },
  { "SVMRegressor", 1, "T", NULL, infer_svm_regressor, DS_FAMILY_LAYER },
  { "TreeEnsemble", 5, "F", NULL, infer_tree_ensemble, DS_FAMILY_LAYER },
  { "TreeEnsembleClassifier", 1, "T", NULL, infer_tree_classifier, DS_FAMILY_LAYER },
  { "TreeEnsembleRegressor", 1, "T", NULL, infer_tree_regressor, DS_FAMILY_LAYER },
  { NULL },
};

const DsOperatorTable ds_predictor_rules = { "ai.onnx.ml", rows };
