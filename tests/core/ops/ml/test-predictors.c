/* Linear models, support vector machines and tree ensembles. */
#include "check.h"

TEST (one_hyperplane_scores_two_classes)
{
  check ("a, b = ai.onnx.ml::LinearClassifier<coefficients=[1.0,1.0], intercepts=[0.0], "
         "classlabels_strings=[\"a\",\"b\"]>(float[N,2])",
         "string[N]; float[N,2]");
}

TEST (a_vector_is_one_sample)
{
  check ("ai.onnx.ml::LinearRegressor<coefficients=[1.0,1.0], targets=2>(float[1])", "float[1,2]");
}

TEST (support_vectors_score_each_pair_of_classes)
{
  check ("a, b = ai.onnx.ml::SVMClassifier<classlabels_ints=[0,1,2,3], "
         "vectors_per_class=[1,0,0,0], support_vectors=[1.0], coefficients=[1.0,1.0,1.0], "
         "rho=[0.0,0.0,0.0,0.0,0.0,0.0], kernel_params=[0.0,0.0,0.0]>(float[N,1])",
         "int64[N]; float[N,6]");
  check ("ai.onnx.ml::SVMRegressor<coefficients=[1.0], rho=[0.0], "
         "kernel_params=[0.0,0.0,0.0]>(float[N,1])",
         "float[N,1]");
}

TEST (trees)
{
  check ("opset ai.onnx.ml 3; "
         "a, b = ai.onnx.ml::TreeEnsembleClassifier<classlabels_int64s=[0,1,2]>(float[N,4])",
         "int64[N]; float[N,3]");
  check ("opset ai.onnx.ml 3; ai.onnx.ml::TreeEnsembleRegressor<n_targets=2>(double[N,4])", "float[N,2]");
  check ("ai.onnx.ml::TreeEnsemble<n_targets=2>(double[N,4])", "double[N,2]");
}

TEST (a_leaf_tests_no_feature)
{
  check_requires (
      "ai.onnx.ml::TreeEnsembleRegressor<n_targets=1, nodes_featureids=[1,5], nodes_modes=[\"BRANCH_LEQ\",\"LEAF\"]>(float[N,F])",
      "F >= 2");
}
