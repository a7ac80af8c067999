/* Settling decisions, and carrying the open ones through an export. */
#include "editing.h"

#define LENGTH "--dynamic x:-1=L"
#define POOLED "input x: float[1,2,7]; y = AveragePool<kernel_shape=[7]>(x);"

static const DsDecision *
get_only_decision (const DsAnalysis *analysis)
{
  guint count;
  const DsDecision *const *decisions = ds_analysis_get_decisions (analysis, &count);

  g_assert_cmpuint (count, ==, 1);
  return decisions[0];
}

static DsAnalysis *
reopen (const DsAnalysis *analysis, const char *edits, GError **error)
{
  g_autoptr (GBytes) bytes = ds_analysis_export_to_bytes (analysis, DS_EXPORT_FOLD, NULL, NULL);
  g_autoptr (DsModel) model = ds_model_new_from_bytes (bytes, NULL);
  g_autoptr (DsEdits) list = parse_edits (edits);

  return ds_analysis_new (model, list, NULL, error);
}

TEST (either_choice_settles_it)
{
  check_open (POOLED, LENGTH " --decide /y:window=follow", "");
  check_edited (POOLED, LENGTH " --decide /y:window=follow", "float[1,2,1]");
  check_edited (POOLED, "--decide /y:window=keep " LENGTH, "float[1,2,L-6]");
  check_edited (POOLED, LENGTH " --decide /y:window=keep --decide /y:window=follow", "float[1,2,1]");
}

TEST (a_pattern_settles_many_and_yields_to_a_name)
{
  const char *model =
      "input x: float[1,2,7]; a = MaxPool<kernel_shape=[7]>(x); b = AveragePool<kernel_shape=[7]>(x);"
      "c = Reshape(x, {2,7}); output a; output b; output c;";

  check_open (model, LENGTH " --decide '*=keep'", "");
  check_edited (model, LENGTH " --decide /b:window=follow --decide '*=keep'",
                "float[1,2,L-6]; float[1,2,1]; float[2,L]");
}

TEST (a_closed_choice_is_refused)
{
  check_refused ("input x: float[2,7]; y = Reshape(x, {14});", LENGTH " --decide /y:shape=keep",
                 "no other choice");
  check_refused ("input x: float[2,1]; y = Softmax(x);", LENGTH " --decide /y:axis=follow",
                 "no other choice");
  check_refused (
      "input x: float[1,2,7]; const w: float[2,5]; p = MaxPool<kernel_shape=[7]>(x); y = MatMul(Flatten(p), w);",
      LENGTH " --decide /p:window=keep", "/y (MatMul)");
}

TEST (an_unknown_id_names_the_nearest)
{
  check_bad_edit (POOLED, LENGTH " --decide /y:windo=keep", "Did you mean “/y:window”?");
  check_bad_edit (POOLED, "--decide /y:window=keep", "come from --dynamic");
}

TEST (ids_pass_through_an_edit_and_tell_nodes_apart)
{
  const char *model = "input x: float[2,8]; \"a, b=c\": p = Div(x, 8.0); \"a, b=c\": y = Div(p, 8.0);";

  check_open (model, LENGTH, "a__b_c:B=keep a__b_c~2:B=keep");
  check_open (model, LENGTH " --decide a__b_c~2:B=follow", "a__b_c:B=keep");
}

TEST (a_node_without_a_name_keeps_its_number)
{
  check_open (
      "input x: float[2,8]; \"\": a = Reshape<allowzero=1>(x, {2,8,1}); \"\": b = Expand(a, {2,8,3}); \"\": y = Div(b, 8.0);",
      "--dynamic x:0=N,x:1=L", "Div#2:B=keep");
}

TEST (an_input_that_was_left_has_its_fix)
{
  const char *model = "input x: float[1,3]; input z: float[1,3]; y = Add(x, z); output z;";
  g_autoptr (DsAnalysis) analysis = analyze (model, "--dynamic x:0=N");
  guint count;
  DsEditKind kind;

  g_assert_cmpstr (ds_problem_get_fix (ds_analysis_get_problems (analysis, &count)[0], &kind, NULL), ==,
                   "z:0=N");
  g_assert_cmpint (kind, ==, DS_EDIT_DYNAMIC);
  check_edited (model, "--dynamic x:0=N --decide z:N=follow", "float[N,3]");
  check_open (model, "--dynamic x:0=N --decide z:N=follow", "");
}

TEST (an_export_keeps_what_is_open)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DsAnalysis) first = analyze (POOLED, LENGTH);
  g_autoptr (DsAnalysis) second = reopen (first, "", NULL);
  g_autoptr (DsAnalysis) third = reopen (second, "", NULL);
  const DsDecision *decision = get_only_decision (third);

  g_assert_cmpstr (ds_decision_get_id (decision), ==, "/y:window");
  g_assert_cmpstr (ds_decision_get_message (decision), ==,
                   ds_decision_get_message (get_only_decision (second)));
  g_assert_cmpstr (ds_node_get_op (ds_decision_get_node (decision)), ==, "GlobalAveragePool");
  g_assert_cmpint (ds_decision_get_state (decision), ==, DS_DECISION_OPEN);
  g_assert_true (ds_decision_allows (decision, DS_DECISION_FOLLOW));
  g_assert_false (ds_decision_allows (decision, DS_DECISION_KEEP));
  g_assert_null (reopen (first, "--decide /y:window=keep", &error));
  expect_error (&error, DS_ERROR_REFUSED, "start from the original");
}

TEST (an_export_drops_what_is_settled)
{
  g_autoptr (DsAnalysis) first = analyze (POOLED, LENGTH);
  g_autoptr (DsAnalysis) confirmed = reopen (first, "--decide /y:window=follow", NULL);
  g_autoptr (DsAnalysis) last = reopen (confirmed, "", NULL);
  guint count;

  g_assert_cmpint (ds_decision_get_state (get_only_decision (confirmed)), ==, DS_DECISION_SETTLED);
  ds_analysis_get_decisions (last, &count);
  g_assert_cmpuint (count, ==, 0);
}

TEST (damaged_metadata_is_passed_over)
{
  check_open ("metadata \"dimscope.decision.a\" = \"keep\"; y = Relu(float[2]);", "", "");
}

/* Unbounded work would run into the time limit of the suite. */
TEST (deep_loops_are_bounded)
{
  g_autofree char *body = g_strdup ("r0 = Add(s0, x);");

  for (int depth = 0; depth < 14; depth++)
    {
      g_autofree char *inner = g_steal_pointer (&body);

      body = g_strdup_printf (
          "r%d = Loop<body=graph { input i%d: int64[]; input c%d: bool[]; input s%d: float[1,3]; m%d = Identity(c%d);"
          "%s output m%d; output r%d; }>(trips, , s%d);",
          depth + 1, depth, depth, depth, depth, depth, inner, depth, depth, depth + 1);
    }

  g_autofree char *model =
      g_strconcat ("input x: float[1,3]; input trips: int64[]; const s14: float[1,3];", body, NULL);
  g_autoptr (DsModel) loaded = sketch_model (model);
  g_autoptr (DsEdits) edits = parse_edits ("--dynamic x:0=N");
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (loaded, edits, NULL, NULL);

  g_assert_nonnull (analysis);
}
