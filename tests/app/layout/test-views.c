/* What a view shows: groups, folded shape arithmetic, bundles, stubs and parts. */
#include "layout/lines.h"
#include "scenes.h"

#define RESHAPE                                                                                              \
  "input x: float[N,6]; s = Shape(x); n = Gather(s, {0}); t = Concat<axis=0>(n, {2,3}); y = Reshape(x, t);"

static void
check_titles (const DsAnalysis *analysis, const DsView *view, const char *expected)
{
  g_autoptr (DsScene) scene = make_scene (analysis, view);
  g_autofree char *titles = list_titles (scene);

  g_assert_cmpstr (titles, ==, expected);
}

static guint
count_boxes (const DsScene *scene, DsBoxKind kind)
{
  guint count = 0;

  for (guint i = 0; i < scene->boxes->len; i++)
    count += ds_scene_box (scene, i)->kind == kind;
  return count;
}

TEST (shape_arithmetic_folds_into_its_value)
{
  g_autoptr (DsAnalysis) analysis = analyze (RESHAPE, NULL);
  g_autoptr (DsView) view = ds_view_new ();
  g_autoptr (DsScene) scene = make_scene (analysis, view);
  g_autoptr (DsNotation) notation = ds_notation_new (analysis);
  g_autoptr (DsLineValue) value =
      ds_line_value_new (ds_scene_line (scene, 0), &(DsWording){ analysis, notation });

  check_titles (analysis, view, "Reshape");
  g_assert_cmpstr (ds_scene_line (scene, 0)->name, ==, "shape");
  g_assert_cmpstr (value->text, ==, "= N, 2, 3");

  ds_view_uncover (view, scene->outline, ds_model_find_node (ds_analysis_get_model (analysis), "/n", NULL));
  check_titles (analysis, view, "Shape, Gather, Concat, Reshape");
}

TEST (shape_arithmetic_that_is_an_output_stays)
{
  g_autoptr (DsAnalysis) analysis = analyze (RESHAPE "output y; output n;", NULL);
  g_autoptr (DsView) view = ds_view_new ();

  check_titles (analysis, view, "Gather, Reshape");
}

static DsAnalysis *
analyze_layers (gboolean named)
{
  static const char *const ops[] = { "Relu", "Softmax", "Neg", "Tanh" };
  g_autoptr (GString) sketch = g_string_new ("input t0: float[N,4]; const w: float[4,4];");

  for (int i = 0; i < 200; i++)
    {
      if (named)
        g_string_append_printf (sketch, "\"/layers.%d/n%d\": ", i / 5, i);
      else
        g_string_append_printf (sketch, "\"n%d\": ", i);
      g_string_append_printf (sketch, "t%d = %s(t%d%s);", i + 1, i % 5 == 0 ? "MatMul" : ops[i % 5 - 1], i,
                              i % 5 == 0 ? ", w" : "");
    }
  return analyze (sketch->str, NULL);
}

TEST (numbered_scopes_collapse_into_one_box)
{
  g_autoptr (DsAnalysis) analysis = analyze_layers (TRUE);
  g_autoptr (DsView) view = ds_view_new ();
  g_autoptr (DsScene) closed = make_scene (analysis, view);

  check_titles (analysis, view, "layers.0 to 39");
  ds_view_uncover (view, closed->outline, closed->outline->nodes[7]);

  g_autoptr (DsScene) opened = make_scene (analysis, view);
  g_autofree char *titles = list_titles (opened);
  g_assert_cmpstr (titles, ==, "layers.0, MatMul, Relu, Softmax, Neg, Tanh, layers.2 to 39");
}

TEST (repeats_are_found_without_names)
{
  g_autoptr (DsAnalysis) analysis = analyze_layers (FALSE);
  g_autoptr (DsView) view = ds_view_new ();

  check_titles (analysis, view, "block 0 to 39");
}

TEST (a_large_model_opens_at_a_glance)
{
  g_autoptr (DsAnalysis) analysis = analyze_corpus ("models/llama-80");
  g_autoptr (DsView) view = ds_view_new ();
  g_autoptr (DsScene) scene = make_scene (analysis, view);
  g_autofree char *titles = list_titles (scene);

  g_assert_nonnull (strstr (titles, "layers.0 to 79"));
  g_assert_cmpuint (scene->boxes->len, <=, 20);

  /* The tokens, the mask, and one box for the 160 tensors of the cache. */
  g_assert_cmpuint (count_boxes (scene, DS_BOX_INPUT), ==, 3);
  view->unbundled = TRUE;

  g_autoptr (DsScene) unbundled = make_scene (analysis, view);
  g_assert_cmpuint (count_boxes (unbundled, DS_BOX_INPUT), ==, 162);
}

TEST (a_long_edge_becomes_two_stubs_that_lead_to_its_ends)
{
  g_autoptr (GString) sketch = g_string_new ("input x: float[2]; t0 = Abs(x);");
  g_autoptr (DsView) view = ds_view_new ();

  for (int i = 0; i < 100; i++)
    g_string_append_printf (sketch, "t%d = Relu(t%d);", i + 1, i);

  g_autoptr (DsAnalysis) analysis = analyze (g_string_append (sketch, "y = Add(t100, t0);")->str, NULL);
  g_autoptr (DsScene) scene = make_scene (analysis, view);
  g_assert_cmpuint (count_boxes (scene, DS_BOX_STUB_FROM), ==, 1);
  g_assert_cmpuint (count_boxes (scene, DS_BOX_STUB_TO), ==, 1);
  for (guint i = 0; i < scene->boxes->len; i++)
    {
      const DsBox *box = ds_scene_box (scene, i);

      if (ds_box_is_link (box))
        g_assert_cmpstr (ds_scene_box (scene, box->other_end)->title, ==,
                         box->kind == DS_BOX_STUB_TO ? "Add" : "Abs");
    }
}

static void
check_part (DsViewPart part, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze ("input x: float[2]; a = Abs(x); b = Neg(a); other = Exp(a);"
                                             "y = Sin(Cos(Tan(Add(b, other))));",
                                             NULL);
  DsModel *model = ds_analysis_get_model (analysis);
  g_autoptr (DsOutline) outline = ds_outline_new (analysis, ds_model_get_graph (model));
  g_autoptr (DsView) view = ds_view_new ();

  view->part = part;

  g_autoptr (DsScene) scene =
      ds_scene_new (outline, analysis, view, ds_model_find_node (model, "/b", NULL), even_metrics ());
  g_autofree char *titles = list_titles (scene);
  g_assert_cmpstr (titles, ==, expected);
}

TEST (parts_around_a_node)
{
  check_part (DS_VIEW_ANCESTORS, "Abs, Neg");
  check_part (DS_VIEW_DESCENDANTS, "Neg, Add, Tan, Cos, Sin");
  check_part (DS_VIEW_NEIGHBOURS, "Abs, Neg, Add, Tan, Cos");
}

TEST (blocks_that_differ_are_found)
{
  g_autoptr (GString) sketch =
      g_string_new ("input t0: float[N,4]; const w: float[4,4]; const up: float[4,9];"
                    "const down: float[9,4];");

  for (int i = 0; i < 6; i++)
    g_string_append_printf (sketch,
                            "\"/l.%d/a\": a%d = MatMul(t%d, %s); \"/l.%d/b\": b%d = Relu(a%d);"
                            "\"/l.%d/c\": c%d = MatMul(b%d, %s); \"/l.%d/d\": t%d = Neg(c%d);",
                            i, i, i, i == 3 ? "up" : "w", i, i, i, i, i, i, i == 3 ? "down" : "w", i, i + 1,
                            i);

  g_autoptr (DsAnalysis) analysis = analyze (sketch->str, NULL);
  g_autoptr (DsOutline) outline =
      ds_outline_new (analysis, ds_model_get_graph (ds_analysis_get_model (analysis)));
  const DsGroup *repeat = outline->groups->pdata[0];
  g_autofree DsBlockSummary *blocks = ds_repeat_compare_blocks (repeat, outline, analysis);

  g_assert_cmpuint (repeat->blocks, ==, 6);
  for (guint i = 0; i < 6; i++)
    g_assert_cmpint (blocks[i].differs, ==, i == 3);
}
