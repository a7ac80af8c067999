/* The index: roles, order, scopes, calls of functions, and flaws in the wiring. */
#include "check.h"
#include "expect.h"
#include "model/graph.h"

static const DsTensor *
find (const DsModel *model, const char *name)
{
  const DsTensor *tensor = ds_model_find_tensor (model, name, NULL);

  g_assert_nonnull (tensor);
  return tensor;
}

static void
expect_nodes (const char *sketch, const char *expected)
{
  g_autoptr (DsModel) model = sketch_model (sketch);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < model->n_nodes; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " " : "", model->nodes[i]->name);
  g_assert_cmpstr (names->str, ==, expected);
}

static void
expect_flaw (const char *sketch, DsFlawKind kind)
{
  g_autoptr (DsModel) model = sketch_model (sketch);

  g_assert_cmpuint (model->n_flaws, ==, 1);
  g_assert_cmpint (model->flaws[0].kind, ==, kind);
}

TEST (roles)
{
  g_autoptr (DsModel) model = sketch_model ("input x: float[2]; input d: float[2] = {1,2}; const w: float[2];"
                                            "c = Constant<value_float=1.0>(); y = Sum(x, d, w, c, u);");
  g_autoptr (DsModel) old = sketch_model ("ir 3; input d: float[2] = {1,2}; Relu(d)");

  g_assert_cmpint (find (model, "x")->role, ==, DS_ROLE_INPUT);
  g_assert_cmpint (find (model, "d")->role, ==, DS_ROLE_DEFAULT);
  g_assert_cmpint (find (model, "w")->role, ==, DS_ROLE_CONSTANT);
  g_assert_cmpint (find (model, "c")->role, ==, DS_ROLE_CONSTANT);
  g_assert_cmpint (find (model, "y")->role, ==, DS_ROLE_COMPUTED);
  g_assert_cmpint (find (model, "u")->role, ==, DS_ROLE_UNDEFINED);
  g_assert_cmpint (find (old, "d")->role, ==, DS_ROLE_CONSTANT);
}

TEST (order)
{
  expect_nodes ("input x: float[2]; b = Neg(x); a = Abs(x); c = Add(a, b);", "/b /a /c");
  expect_nodes ("input x: float[2]; c = Neg(b); b = Neg(a); a = Neg(x);", "/a /b /c");
  expect_nodes (
      "input c: bool[]; y = If<then_branch=graph { output a; }, else_branch=graph { output c; }>(c);"
      "a = Not(c);",
      "/a /y");
}

TEST (nodes_without_names)
{
  expect_nodes ("input x: float[2]; \"\": a = Neg(x); \"\": b = Neg(a);", "Neg#0 Neg#1");
}

TEST (consumers_count_once)
{
  g_autoptr (DsModel) model = sketch_model ("input x: float[2]; a = Add(x, x); b = Add(a, x);");

  g_assert_cmpuint (find (model, "x")->n_consumers, ==, 2);
}

TEST (subgraphs_capture_and_shadow)
{
  g_autoptr (DsModel) model = sketch_model (
      "input x: float[2]; input v: float[2]; input n: int64[];"
      "y = Loop<body=graph { input i: int64[]; input c: bool[]; input v: float[2]; w = Add(v, x);"
      "                      output c; output w; }>(n, , v);");
  const DsNode *loop = model->nodes[0];

  g_assert_cmpuint (loop->n_captures, ==, 1);
  g_assert_true (loop->captures[0] == find (model, "x"));
  g_assert_null (loop->inputs[1]);
  g_assert_true (model->nodes[1]->inputs[0] == loop->subgraphs[0]->inputs[2]);
  g_assert_cmpstr (loop->subgraphs[0]->name, ==, "/y/body");
}

TEST (each_call_has_its_own_graph)
{
  g_autoptr (DsModel) model = sketch_model ("function local::F<k=1>(p) { r = Flatten<axis=@k>(p); output r; }"
                                            "input x: float[2,3]; a = local::F<k=2>(x); b = local::F(x);");

  g_assert_cmpuint (model->n_graphs, ==, 3);
  g_assert_cmpstr (model->nodes[2]->name, ==, "/a/r");
  g_assert_cmpint (ds_node_find_attribute (model->nodes[2], "axis")->i, ==, 2);
  g_assert_cmpint (ds_node_find_attribute (model->nodes[3], "axis")->i, ==, 1);
}

TEST (flaws)
{
  expect_flaw ("y = Relu(nowhere);", DS_FLAW_UNDEFINED);
  expect_flaw ("y = Relu(float[2]); output nowhere;", DS_FLAW_UNDEFINED);
  expect_flaw ("input x: float[2]; y = Relu(x); y = Neg(x);", DS_FLAW_TWO_PRODUCERS);
  expect_flaw ("y = Add(y, y);", DS_FLAW_CYCLE);
  expect_flaw ("a = Neg(c); b = Neg(a); c = Neg(b);", DS_FLAW_CYCLE);
  expect_flaw ("function local::F(p) { r = local::G(p); output r; }"
               "function local::G(p) { r = local::F(p); output r; } local::F(float[2])",
               DS_FLAW_RECURSION);
}

TEST (misspelt_names)
{
  g_autoptr (DsModel) model = sketch_model ("input pixels: float[2]; logits = Relu(pixels);");
  GError *error = NULL;

  g_assert_null (ds_model_find_tensor (model, "pixel", &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, "'pixels'");
  g_assert_null (ds_model_find_node (model, "logits", &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, "'/logits'");
}
