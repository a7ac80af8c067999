/* The checks go from the model and the final coordinates, and do not trust ranks or slots. */
#include "scenes.h"

#include <math.h>

const DsMetrics *
even_metrics (void)
{
  static DsMetrics metrics;

  for (int font = 0; font < DS_N_MEASURED_FONTS; font++)
    for (gsize c = 0; c < G_N_ELEMENTS (metrics.advances[font]); c++)
      metrics.advances[font][c] = 7;
  return &metrics;
}

DsAnalysis *
analyze_corpus (const char *name)
{
  g_autoptr (DsModel) model = corpus_model (name);

  return ds_analysis_new (model, NULL, NULL, NULL);
}

DsScene *
make_scene (const DsAnalysis *analysis, const DsView *view)
{
  g_autoptr (DsOutline) outline =
      ds_outline_new (analysis, ds_model_get_graph (ds_analysis_get_model (analysis)));

  return ds_scene_new (outline, analysis, view, NULL, even_metrics ());
}

void
place_scene (DsScene *scene, DsArranger *arranger)
{
  for (guint i = 0; i < scene->bands->len; i++)
    {
      g_autofree double *xs = arranger != NULL ? ds_arranger_arrange (arranger, scene, i, NULL)
                                               : ds_band_arrange_plainly (scene, ds_scene_band (scene, i));

      ds_scene_place_band (scene, i, xs);
    }
}

char *
list_titles (const DsScene *scene)
{
  GString *titles = g_string_new (NULL);

  for (guint i = 0; i < scene->boxes->len; i++)
    if (ds_scene_box (scene, i)->node != NULL || ds_scene_box (scene, i)->group != NULL)
      g_string_append_printf (titles, "%s%s", titles->len > 0 ? ", " : "", ds_scene_box (scene, i)->title);
  return g_string_free (titles, FALSE);
}

typedef struct
{
  DsRect area;
  gboolean is_edge;
} Shape;

static void
add_shape (GArray *shapes, DsRect area, gboolean is_edge)
{
  Shape shape = { area, is_edge };

  g_array_append_val (shapes, shape);
}

/* A label may grow to its room, and a link's bend stays inside the rectangle between its ends. */
static GArray *
list_shapes (const DsScene *scene)
{
  GArray *shapes = g_array_new (FALSE, FALSE, sizeof (Shape));

  for (guint i = 0; i < scene->boxes->len; i++)
    add_shape (shapes, ds_scene_box (scene, i)->area, FALSE);
  for (guint i = 0; i < scene->outlets->len; i++)
    {
      const DsOutlet *outlet = ds_scene_outlet (scene, i);

      add_shape (shapes, (DsRect){ outlet->x - outlet->room / 2, outlet->y, outlet->room, DS_LABEL_HEIGHT },
                 FALSE);
    }
  for (guint i = 0; i < scene->links->len; i++)
    {
      DsCourse course = ds_link_get_course (scene, ds_scene_link (scene, i));

      add_shape (shapes, (DsRect){ course.from_x, course.top, 0, course.bend - course.top }, TRUE);
      add_shape (shapes,
                 (DsRect){ fmin (course.from_x, course.to_x), course.bend, fabs (course.from_x - course.to_x),
                           course.bottom - course.bend },
                 TRUE);
    }
  return shapes;
}

static int
compare_tops (gconstpointer a, gconstpointer b)
{
  return (((const Shape *) a)->area.y > ((const Shape *) b)->area.y)
         - (((const Shape *) a)->area.y < ((const Shape *) b)->area.y);
}

static void
check_nothing_overlaps (const DsScene *scene)
{
  g_autoptr (GArray) shapes = list_shapes (scene);
  const Shape *end = (const Shape *) shapes->data + shapes->len;

  g_array_sort (shapes, compare_tops);
  for (const Shape *one = (const Shape *) shapes->data; one < end; one++)
    {
      DsRect a = one->area;

      g_assert_true (isfinite (a.x + a.y + a.width + a.height));
      for (const Shape *other = one + 1; other < end && other->area.y < a.y + a.height; other++)
        {
          DsRect b = other->area;

          if (!(one->is_edge && other->is_edge) && b.height > 0 && a.x < b.x + b.width && b.x < a.x + a.width)
            g_error ("%g,%g %gx%g overlaps %g,%g %gx%g", a.x, a.y, a.width, a.height, b.x, b.y, b.width,
                     b.height);
        }
    }
}

static guint64
pair (guint outlet, guint box)
{
  return (guint64) outlet << 32 | box;
}

/* Follows each outlet's links without a break, and returns the pairs of an outlet and a box that they reach.
 * A lower stub passes on the outlet that it continues. */
static GHashTable *
trace_links (const DsScene *scene)
{
  GHashTable *reached = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autofree guint *arrived = g_new0 (guint, scene->slots->len);

  for (guint i = 0; i < scene->links->len; i++)
    {
      const DsLink *link = ds_scene_link (scene, i);
      const DsOutlet *outlet = ds_scene_outlet (scene, link->outlet);
      const DsSlot *to = ds_scene_slot (scene, link->to);
      guint from_box = ds_scene_slot (scene, link->from)->box;

      g_assert_true (from_box == DS_NONE ? arrived[link->from] == link->outlet + 1 : from_box == outlet->box);
      arrived[link->to] = link->outlet + 1;
      if (to->box == DS_NONE)
        continue;

      DsRect area = ds_scene_box (scene, to->box)->area;
      g_assert_true (link->to_x > area.x && link->to_x < area.x + area.width);

      guint origin =
          scene->outlet_of_tensor[ds_tensor_get_id (ds_scene_get_tensors (scene, outlet->tensors)[0])];
      guint64 key = pair (origin, to->box);
      g_hash_table_add (reached, g_memdup2 (&key, sizeof key));
    }
  return reached;
}

static void
check_edge (const DsScene *scene, GHashTable *reached, const DsTensor *tensor, guint box)
{
  guint producer = ds_outline_find (scene->outline, ds_tensor_get_producer (tensor));
  guint64 key = pair (scene->outlet_of_tensor[ds_tensor_get_id (tensor)], box);

  if (producer != DS_NONE
      && (scene->states[producer] == DS_NODE_FOLDED || scene->box_of_position[producer] == box))
    return;
  if (!ds_tensor_is_stored (tensor) && !g_hash_table_contains (reached, &key))
    g_error ("%s does not reach %s", ds_tensor_get_name (tensor), ds_scene_box (scene, box)->title);
}

static void
check_edges_are_drawn (const DsScene *scene)
{
  g_autoptr (GHashTable) reached = trace_links (scene);
  g_autoptr (GPtrArray) operands = g_ptr_array_new ();
  guint n_outputs, n_drawn = 0, n_computed = 0;

  for (guint i = 0; i < scene->outline->n_nodes; i++)
    {
      if (scene->states[i] != DS_NODE_SHOWN)
        continue;
      g_assert_cmpuint (scene->box_of_position[i], <, scene->boxes->len);
      ds_node_collect_operands (scene->outline->nodes[i], operands);
      for (guint k = 0; k < operands->len; k++)
        check_edge (scene, reached, operands->pdata[k], scene->box_of_position[i]);
    }

  for (guint i = 0; i < scene->boxes->len; i++)
    {
      const DsBox *box = ds_scene_box (scene, i);

      for (guint k = 0; k < box->tensors.count && box->kind == DS_BOX_OUTPUT; k++, n_drawn++)
        check_edge (scene, reached, ds_scene_get_tensors (scene, box->tensors)[k], i);
    }

  const DsTensor *const *outputs = ds_graph_get_outputs (scene->outline->graph, &n_outputs);
  for (guint i = 0; i < n_outputs; i++)
    {
      guint producer = ds_outline_find (scene->outline, ds_tensor_get_producer (outputs[i]));

      n_computed += producer != DS_NONE && scene->states[producer] != DS_NODE_LEFT_OUT;
    }
  g_assert_cmpuint (n_drawn, >=, n_computed);
}

void
check_scene (const DsScene *scene)
{
  g_assert_cmpuint (scene->n_placed, ==, scene->bands->len);
  check_nothing_overlaps (scene);
  check_edges_are_drawn (scene);
}
