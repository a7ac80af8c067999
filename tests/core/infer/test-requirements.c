/* The sizes that a model accepts. The corpus's were found by running its models. */
#include "check.h"

#include <string.h>

static void
corpus_requires (const char *name, const char *expected)
{
  g_autoptr (DsModel) model = corpus_model (name);
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  guint count;
  const DsCondition *const *requirements = ds_analysis_get_requirements (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (g_str_equal (ds_condition_get_expression (requirements[i]), expected))
      {
        g_assert_nonnull (ds_condition_get_node (requirements[i]));
        return;
      }
  g_test_fail_printf ("%s does not require %s", name, expected);
}

TEST (of_real_models)
{
  corpus_requires ("models/bert", "seq <= 512");
  corpus_requires ("models/unet-diffusion", "height % 8 == 0");
  corpus_requires ("models/unet-diffusion", "width % 8 == 0");
  corpus_requires ("models/gpt2-past", "total >= seq + past or total == 1");
  corpus_requires ("models/wav2vec2", "samples >= 400");
}

TEST (each_stands_once)
{
  check_requires ("input x: float[N,K]; const w: float[4,4]; a = MatMul(x, w); b = MatMul(x, w);", "K == 4");
  check_requires ("input x: float[N]; a = Gather(x, 3); b = Gather(x, 7);", "N >= 8");
}

TEST (broadcasting_allows_ones) { check_requires ("Add(float[N], float[4])", "N == 4 or N == 1"); }

TEST (later_facts_reach_earlier_tensors)
{
  check ("input x: float[N,K]; a = Relu(x); b = MatMul(a, float[4,2]); output a;", "float[N,4]");
}

TEST (broken_one_gives_the_nearest_sizes)
{
  g_autoptr (DsAnalysis) analysis = analyze ("y = Reshape(float[N], {-1,8});", "--set N=30");
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_assert_cmpuint (count, ==, 1);
  g_assert_nonnull (strstr (ds_problem_get_message (problems[0]), "N % 8 == 0"));
  g_assert_nonnull (strstr (ds_problem_get_advice (problems[0]), "N=24 or N=32"));
}

TEST (parts_of_a_concat_must_agree)
{
  check_requires ("input x: float[N,H]; y = Concat<axis=1>(Reshape(x, {1,-1}), x);", "N == 1");
  check_requires ("input x: float[N,H]; a = Slice(x, {0}, {INT64_MAX}, {1}, {2});"
                  "b = Slice(x, {1}, {INT64_MAX}, {1}, {2}); y = Concat<axis=0>(a, b);",
                  "H % 2 == 0");
}

TEST (each_layer_may_have_a_cache_of_its_own)
{
  g_autoptr (GString) model = g_string_new ("input x0: float[1,seq,8]; input mask: float[1,seq,total];");
  g_autoptr (DsAnalysis) analysis = NULL;
  guint count, n_layers = 24;

  for (guint i = 0; i < n_layers; i++)
    g_string_append_printf (model,
                            "input p%u: float[1,past%u,8]; k%u = Concat<axis=1>(p%u, x%u);"
                            "x%u = MatMul(Add(MatMul(x%u, Transpose<perm=[0,2,1]>(k%u)),"
                            "Slice(mask, {0}, Gather(Shape(k%u), {1}), {2})), k%u);",
                            i, i, i, i, i, i + 1, i, i, i, i);
  analysis = analyze (model->str, NULL);
  ds_analysis_get_requirements (analysis, &count);
  g_assert_cmpuint (count, ==, n_layers);
}

TEST (tables_bound_lengths_in_fused_operators)
{
  check_requires ("com.microsoft::RotaryEmbedding(float[1,S,8], int64[1,S], float[12,4], float[12,4])",
                  "S <= 12");
  check_requires ("com.microsoft::RotaryEmbedding(float[1,S,8], {5}, float[12,4], float[12,4])", "S <= 7");
  check_requires ("RotaryEmbedding(float[1,2,S,8], float[12,4], float[12,4], int64[1,S])", "S <= 12");
  check_requires ("input m: int64[T]; y = com.microsoft::GroupQueryAttention<num_heads=2, kv_num_heads=1>("
                  "float[1,1,32], float[1,1,16], float[1,1,16], float[1,1,P,16], float[1,1,P,16], int32[1],"
                  "Cast<to=6>(Size(m)), float[12,8], float[12,8]);",
                  "T <= 12");
}

TEST (only_the_batch_of_a_pool_may_be_empty)
{
  check_requires ("GlobalAveragePool(float[2,3,H])", "H >= 1");
  check ("GlobalAveragePool(float[0,3,0])", "float[0,3,1]");
}
