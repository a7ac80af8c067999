/* Makes a scene, and finds things in it. */
#include "scene.h"

#include "stages.h"

static guint *
new_index (guint count)
{
  guint *index = g_new (guint, count);

  for (guint i = 0; i < count; i++)
    index[i] = DS_NONE;
  return index;
}

DsScene *
ds_scene_new (DsOutline *outline, const DsAnalysis *analysis, const DsView *view, const DsNode *centre,
              const DsMetrics *metrics)
{
  DsScene *scene = g_atomic_rc_box_new0 (DsScene);
  guint n_tensors;

  ds_model_get_tensors (outline->model, &n_tensors);
  scene->outline = ds_outline_ref (outline);
  scene->states = ds_view_list_states (view, outline, centre);
  scene->box_of_position = new_index (outline->n_nodes);
  scene->outlet_of_tensor = new_index (n_tensors);
  scene->tensors = g_ptr_array_new ();
  scene->steppings = ds_view_list_steppings (view, outline);
  scene->strings = g_string_chunk_new (4096);
  scene->boxes = g_array_new (FALSE, TRUE, sizeof (DsBox));
  scene->lines = g_array_new (FALSE, TRUE, sizeof (DsLine));
  scene->outlets = g_array_new (FALSE, TRUE, sizeof (DsOutlet));
  scene->edges = g_array_new (FALSE, TRUE, sizeof (DsEdge));
  scene->slots = g_array_new (FALSE, TRUE, sizeof (DsSlot));
  scene->links = g_array_new (FALSE, TRUE, sizeof (DsLink));
  scene->ranks = g_array_new (FALSE, TRUE, sizeof (DsRank));
  scene->bands = g_array_new (FALSE, TRUE, sizeof (DsBand));

  ds_scene_add_boxes (scene, analysis, view);
  ds_scene_rank_boxes (scene);
  ds_scene_add_captions (scene, analysis, metrics);
  ds_scene_add_ranks (scene);
  return scene;
}

DsScene *
ds_scene_ref (DsScene *scene)
{
  return g_atomic_rc_box_acquire (scene);
}

static void
clear_scene (gpointer data)
{
  DsScene *scene = data;
  GArray *arrays[] = { scene->boxes, scene->lines, scene->outlets, scene->edges,
                       scene->slots, scene->links, scene->ranks,   scene->bands };

  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_unref (arrays[i]);
  g_string_chunk_free (scene->strings);
  g_ptr_array_unref (scene->steppings);
  g_ptr_array_unref (scene->tensors);
  g_free (scene->outlet_of_tensor);
  g_free (scene->box_of_position);
  g_free (scene->states);
  ds_outline_unref (scene->outline);
}

void
ds_scene_unref (DsScene *scene)
{
  g_atomic_rc_box_release_full (scene, clear_scene);
}

guint
ds_scene_add_box (DsScene *scene, DsBox box)
{
  g_array_append_val (scene->boxes, box);
  return scene->boxes->len - 1;
}

guint
ds_scene_add_outlet (DsScene *scene, guint box, DsSpan tensors)
{
  DsOutlet outlet = { .box = box, .tensors = tensors };
  DsSpan *outlets = &ds_scene_box (scene, box)->outlets;

  if (outlets->count++ == 0)
    outlets->first = scene->outlets->len;
  g_array_append_val (scene->outlets, outlet);
  return scene->outlets->len - 1;
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  const DsEdge *one = a;
  const DsEdge *other = b;

  if (one->outlet != other->outlet)
    return one->outlet < other->outlet ? -1 : 1;
  return (one->box > other->box) - (one->box < other->box);
}

/* Also drops the duplicates. */
void
ds_scene_sort_edges (DsScene *scene)
{
  guint kept = 0;

  g_array_sort (scene->edges, compare_edges);
  for (guint i = 0; i < scene->edges->len; i++)
    if (kept == 0 || compare_edges (ds_scene_edge (scene, kept - 1), ds_scene_edge (scene, i)) != 0)
      *ds_scene_edge (scene, kept++) = *ds_scene_edge (scene, i);
  g_array_set_size (scene->edges, kept);
}

const DsTensor *const *
ds_scene_get_tensors (const DsScene *scene, DsSpan span)
{
  return (const DsTensor *const *) scene->tensors->pdata + span.first;
}

guint
ds_scene_find_node (const DsScene *scene, const DsNode *node)
{
  const DsOutline *outline = scene->outline;
  guint position = ds_outline_find (outline, node);

  if (position == DS_NONE)
    return DS_NONE;

  /* Folded nodes stand just before the node that first needs them. */
  while (scene->box_of_position[position] == DS_NONE && outline->foldable[position])
    position++;
  return scene->box_of_position[position];
}

const DsGroup *
ds_scene_find_group (const DsScene *scene, const char *key)
{
  for (guint i = 0; i < scene->steppings->len; i++)
    {
      const DsStepping *stepping = scene->steppings->pdata[i];

      if (stepping->before.blocks > 0 && g_str_equal (stepping->before.key, key))
        return &stepping->before;
      if (stepping->after.blocks > 0 && g_str_equal (stepping->after.key, key))
        return &stepping->after;
    }
  return ds_outline_find_group (scene->outline, key);
}

guint
ds_scene_find_tensor (const DsScene *scene, const DsTensor *tensor)
{
  guint outlet = scene->outlet_of_tensor[ds_tensor_get_id (tensor)];
  guint count;

  if (outlet != DS_NONE)
    return ds_scene_outlet (scene, outlet)->box;

  const DsNode *const *consumers = ds_tensor_get_consumers (tensor, &count);
  guint box = ds_scene_find_node (scene, ds_tensor_get_producer (tensor));
  for (guint i = 0; i < count && box == DS_NONE; i++)
    box = ds_scene_find_node (scene, consumers[i]);
  return box;
}

static guint
count_ranks_above (const DsScene *scene, double y)
{
  guint low = 0;
  guint high = scene->ranks->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (ds_scene_rank (scene, middle)->y <= y)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

DsSpan
ds_scene_find_ranks (const DsScene *scene, double top, double bottom)
{
  guint first = count_ranks_above (scene, top);

  first -= first > 0;
  return (DsSpan){ first, count_ranks_above (scene, bottom) - first };
}

guint
ds_scene_find_unplaced (const DsScene *scene, double y, double *distance)
{
  guint nearest = DS_NONE;

  *distance = G_MAXDOUBLE;
  for (guint i = 0; i < scene->bands->len; i++)
    {
      DsSpan ranks = ds_scene_band (scene, i)->ranks;
      const DsRank *first = ds_scene_rank (scene, ranks.first);
      const DsRank *last = ds_scene_rank (scene, ds_span_end (ranks) - 1);
      double away = MAX (0, MAX (first->y - y, y - last->y - last->height));

      if (!first->placed && away < *distance)
        {
          nearest = i;
          *distance = away;
        }
    }
  return nearest;
}

gboolean
ds_scene_is_linked (const DsScene *scene, guint rank)
{
  return rank + 1 < scene->ranks->len && ds_scene_rank (scene, rank)->placed
         && ds_scene_rank (scene, rank + 1)->placed;
}

DsCourse
ds_link_get_course (const DsScene *scene, const DsLink *link)
{
  const DsSlot *from = ds_scene_slot (scene, link->from);
  const DsRank *rank = ds_scene_rank (scene, from->rank);
  gboolean arrives = ds_scene_slot (scene, link->to)->box != DS_NONE;

  return (DsCourse){
    .from_x = link->from_x,
    .to_x = link->to_x,
    .top = from->box != DS_NONE ? ds_scene_outlet (scene, link->outlet)->y + DS_LABEL_HEIGHT : rank->y,
    .bend = rank->y + rank->height,
    .bottom = ds_scene_rank (scene, from->rank + 1)->y - (arrives ? DS_ARROW_LENGTH : 0),
    .arrives = arrives,
  };
}

void
ds_course_get_point (DsCourse course, double t, double *x, double *y)
{
  *x = course.from_x + (course.to_x - course.from_x) * t * t * (3 - 2 * t);
  *y = course.bend + (course.bottom - course.bend) * t * (1.5 - 1.5 * t + t * t);
}

gboolean
ds_box_is_link (const DsBox *box)
{
  return box->kind == DS_BOX_STUB_FROM || box->kind == DS_BOX_STUB_TO || box->kind == DS_BOX_ELSEWHERE;
}

double
ds_box_get_stack_height (const DsBox *box)
{
  return box->group != NULL && box->group->blocks > 1 ? 8 : 0;
}

char *
ds_box_format_count (const DsBox *box)
{
  return g_strdup_printf ("×%u", box->group->blocks);
}

DsRect
ds_box_get_line_area (const DsBox *box, guint line)
{
  return (DsRect){ box->area.x, box->area.y + DS_TITLE_HEIGHT + 3 + line * DS_LINE_HEIGHT, box->area.width,
                   DS_LINE_HEIGHT };
}
