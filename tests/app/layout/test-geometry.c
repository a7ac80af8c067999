/* Every scene keeps its promises: on the corpus, on odd graphs, and on random ones. */
#include "scenes.h"

static void
check_graph (const DsAnalysis *analysis, const DsGraph *graph, DsArranger *arranger)
{
  g_autoptr (DsOutline) outline = ds_outline_new (analysis, graph);
  g_autoptr (DsView) view = ds_view_new ();
  const struct
  {
    DsViewDepth depth;
    gboolean fold_shapes;
    DsViewPart part;
    DsArranger *arranger;
  } views[] = {
    { DS_VIEW_AT_A_GLANCE, TRUE, DS_VIEW_WHOLE, arranger },
    { DS_VIEW_ALL_OPEN, TRUE, DS_VIEW_WHOLE, arranger },
    { DS_VIEW_ALL_OPEN, FALSE, DS_VIEW_WHOLE },
    { DS_VIEW_ALL_CLOSED, FALSE, DS_VIEW_WHOLE },
    { DS_VIEW_AT_A_GLANCE, TRUE, DS_VIEW_NEIGHBOURS },
    { DS_VIEW_AT_A_GLANCE, TRUE, DS_VIEW_DESCENDANTS },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      const DsNode *centre = outline->n_nodes > 0 ? outline->nodes[outline->n_nodes / 2] : NULL;

      ds_view_set_depth (view, views[i].depth);
      view->fold_shapes = views[i].fold_shapes;
      view->part = centre != NULL ? views[i].part : DS_VIEW_WHOLE;

      g_autoptr (DsScene) scene = ds_scene_new (outline, analysis, view, centre, even_metrics ());
      place_scene (scene, views[i].arranger);
      check_scene (scene);
    }
}

static void
check_all_graphs (const DsAnalysis *analysis, DsArranger *arranger)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  guint n_nodes;
  const DsNode *const *nodes = ds_model_get_nodes (model, &n_nodes);

  check_graph (analysis, ds_model_get_graph (model), arranger);
  for (guint i = 0; i < n_nodes; i++)
    {
      guint count;
      const DsGraph *const *graphs = ds_node_get_subgraphs (nodes[i], &count);

      for (guint k = 0; k < count; k++)
        check_graph (analysis, graphs[k], arranger);
    }
}

static void
check_folder (const char *folder, guint expected)
{
  g_autoptr (DsArranger) arranger = ds_arranger_new (LAYOUT_HELPER, 60000);
  g_autofree char *dotted = g_strconcat (folder, "/.", NULL);
  g_autofree char *path = corpus_path (dotted);
  g_autoptr (GDir) files = g_dir_open (path, 0, NULL);
  guint count = 0, runs, answers;

  for (const char *file; (file = g_dir_read_name (files)) != NULL;)
    if (g_str_has_suffix (file, ".onnx"))
      {
        g_autofree char *name = g_build_filename (folder, file, NULL);
        g_autoptr (DsAnalysis) analysis = analyze_corpus (name);

        g_test_message ("%s", name);
        check_all_graphs (analysis, arranger);
        count++;
      }
  g_assert_cmpuint (count, >=, expected);

  ds_arranger_get_counts (arranger, &runs, &answers);
  g_assert_cmpuint (runs, >, 0);
  g_assert_cmpuint (answers, ==, runs);
}

TEST (corpus_models) { check_folder ("models", 20); }

TEST (corpus_cases) { check_folder ("cases", 32); }

static void
check_sketch (const char *sketch)
{
  g_autoptr (DsArranger) arranger = ds_arranger_new (LAYOUT_HELPER, 60000);
  g_autoptr (DsAnalysis) analysis = analyze (sketch, NULL);

  check_all_graphs (analysis, arranger);
}

TEST (broken_graphs)
{
  check_sketch ("input x: float[2]; a = Add(x, b); b = Relu(a); output b;");
  check_sketch ("input x: float[2]; a = Add(x, a); output a;");
  check_sketch ("y = Relu(nowhere); output y; output missing;");
  check_sketch ("input x: float[2]; y = Relu(x); y = Neg(x); z = Abs(y); output z;");
}

TEST (graphs_with_little_in_them)
{
  check_sketch ("input x: float[2]; output x;");
  check_sketch ("const k = {1,2}; output k;");
  check_sketch (
      "input unused: float[2]; y = Constant<value_int=1>(); z = RandomNormal<shape=[2]>(); output y;");
}

TEST (a_node_with_thousands_of_inputs)
{
  g_autoptr (GString) sketch = g_string_new ("input x: float[2]; y = Concat<axis=0>(x");

  for (int i = 0; i < 2000; i++)
    g_string_append (sketch, ", Relu(x)");
  check_sketch (g_string_append (sketch, ");")->str);
}

TEST (random_graphs)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 40; round++)
    {
      g_autoptr (GString) sketch = g_string_new ("input t0: float[N,4];");
      int size = g_rand_int_range (random, 2, 300);

      for (int i = 1; i < size; i++)
        {
          int near = g_rand_int_range (random, MAX (i - 4, 0), i);
          int far = g_rand_int_range (random, 0, i);
          int kind = g_rand_int_range (random, 0, 4);

          g_string_append_printf (sketch, "\"/s%d/s%d/n%d\": t%d", i / 50, i / 7, i, i);
          if (kind == 0)
            g_string_append_printf (sketch, " = Reshape(t%d, Shape(t%d));", near, far);
          else if (kind == 1)
            g_string_append_printf (sketch, " = ConstantOfShape(Shape(t%d));", far);
          else if (kind == 2)
            g_string_append_printf (sketch, ", m%d = Dropout(t%d); output m%d;", i, near, i);
          else
            g_string_append_printf (sketch, " = Add(t%d, t%d);", near, far);
        }
      g_string_append_printf (sketch, "output t%d;", size - 1);
      check_sketch (sketch->str);
    }
}

TEST (bands_placed_in_any_order_give_the_same_picture)
{
  g_autoptr (DsAnalysis) analysis = analyze_corpus ("models/gpt2-past");
  g_autoptr (DsView) view = ds_view_new ();

  ds_view_set_depth (view, DS_VIEW_ALL_OPEN);

  g_autoptr (DsScene) forwards = make_scene (analysis, view);
  g_autoptr (DsScene) backwards = make_scene (analysis, view);
  g_assert_cmpuint (forwards->bands->len, >, 3);
  place_scene (forwards, NULL);
  for (guint i = backwards->bands->len; i-- > 0;)
    {
      g_autofree double *xs = ds_band_arrange_plainly (backwards, ds_scene_band (backwards, i));

      ds_scene_place_band (backwards, i, xs);
    }

  for (guint i = 0; i < forwards->boxes->len; i++)
    g_assert_cmpfloat (ds_scene_box (forwards, i)->area.x, ==, ds_scene_box (backwards, i)->area.x);
  for (guint i = 0; i < forwards->links->len; i++)
    {
      g_assert_cmpfloat (ds_scene_link (forwards, i)->from_x, ==, ds_scene_link (backwards, i)->from_x);
      g_assert_cmpfloat (ds_scene_link (forwards, i)->to_x, ==, ds_scene_link (backwards, i)->to_x);
    }
}

TEST (repeated_forks_do_not_drift_sideways)
{
  g_autoptr (DsArranger) arranger = ds_arranger_new (LAYOUT_HELPER, 60000);
  g_autoptr (DsAnalysis) analysis = analyze_corpus ("models/googlenet");
  g_autoptr (DsView) view = ds_view_new ();
  g_autoptr (DsScene) scene = make_scene (analysis, view);
  guint joins = 0;

  place_scene (scene, arranger);
  for (guint i = 0; i < scene->boxes->len; i++)
    if (g_str_equal (ds_scene_box (scene, i)->title, "Concat"))
      {
        g_assert_cmpfloat (ds_scene_slot (scene, ds_scene_box (scene, i)->slot)->x, ==, 0);
        joins++;
      }
  g_assert_cmpuint (joins, ==, 9);
}
