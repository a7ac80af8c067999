/* Gathers statuses, problems and the overlay into a mark for each box, outlet and rank. */
#include "picture.h"

#include <math.h>

typedef struct
{
  DsPicture *picture;
  const guint32 *flags;
  guint *holders; /* by position in the outline: the box that shows, holds or has folded the node */
} Marker;

void
ds_mark_merge (DsMark *mark, DsMark other)
{
  mark->status = MAX (mark->status, other.status);
  mark->flags |= other.flags;
}

static DsMark
mark_tensors (const Marker *marker, const DsTensor *const *tensors, guint count)
{
  DsMark mark = { 0 };

  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL)
      ds_mark_merge (&mark,
                     (DsMark){ ds_analysis_get_status (marker->picture->analysis, tensors[i]),
                               marker->flags != NULL ? marker->flags[ds_tensor_get_id (tensors[i])] : 0 });
  return mark;
}

static DsMark
mark_span (const Marker *marker, DsSpan span)
{
  return mark_tensors (marker, ds_scene_get_tensors (marker->picture->scene, span), span.count);
}

static guint *
list_holders (const DsScene *scene)
{
  const DsOutline *outline = scene->outline;
  guint *holders = g_new (guint, outline->n_nodes);

  for (guint i = outline->n_nodes; i-- > 0;)
    holders[i] = scene->states[i] == DS_NODE_FOLDED ? holders[i + 1] : scene->box_of_position[i];
  return holders;
}

/* A node of a subgraph counts towards the box of its owner. */
static guint
find_holder (const Marker *marker, const DsNode *node)
{
  const DsOutline *outline = marker->picture->scene->outline;

  while (node != NULL && ds_node_get_graph (node) != outline->graph)
    node = ds_graph_get_owner (ds_node_get_graph (node));

  guint position = ds_outline_find (outline, node);
  return position != DS_NONE ? marker->holders[position] : DS_NONE;
}

static void
mark_nodes (const Marker *marker)
{
  DsPicture *picture = marker->picture;
  guint n_nodes;
  const DsNode *const *nodes = ds_model_get_nodes (picture->scene->outline->model, &n_nodes);

  for (guint i = 0; i < n_nodes; i++)
    {
      guint box = find_holder (marker, nodes[i]);
      guint count;
      const DsTensor *const *tensors = ds_node_get_outputs (nodes[i], &count);

      if (box == DS_NONE || !ds_analysis_is_live (picture->analysis, ds_node_get_graph (nodes[i])))
        continue;
      ds_mark_merge (&picture->boxes[box], mark_tensors (marker, tensors, count));

      tensors = ds_node_get_inputs (nodes[i], &count);
      for (guint k = 0; k < count && picture->fades; k++)
        if (tensors[k] != NULL && ds_tensor_is_stored (tensors[k]))
          picture->boxes[box].flags |= marker->flags[ds_tensor_get_id (tensors[k])] & DS_MARK_LIT;
    }
}

static void
mark_problem (const Marker *marker, const DsProblem *problem)
{
  DsPicture *picture = marker->picture;
  const DsTensor *tensor = ds_problem_get_tensor (problem);
  guint8 flag = ds_problem_get_severity (problem) == DS_SEVERITY_ERROR ? DS_MARK_ERROR : DS_MARK_WARNING;
  guint outlet = tensor != NULL ? picture->scene->outlet_of_tensor[ds_tensor_get_id (tensor)] : DS_NONE;
  guint box = find_holder (marker, ds_problem_get_node (problem));

  if (box == DS_NONE && tensor != NULL)
    box = ds_scene_find_tensor (picture->scene, tensor);
  if (outlet != DS_NONE && ds_problem_get_cause (problem) == DS_CAUSE_STALE_DECLARATION)
    picture->outlets[outlet].flags |= flag;
  else if (box != DS_NONE)
    picture->boxes[box].flags |= flag;
}

static guint8
read_entry (const DsOverlayEntry *entry)
{
  return (entry->is_faded ? 0 : DS_MARK_KEPT) | (entry->changes || entry->is_alarming ? DS_MARK_FLAGGED : 0);
}

static void
tally (DsPicture *picture, guint box, const DsOverlayEntry *entry)
{
  DsTally *tally = &picture->tallies[box];

  for (DsChangeMark change = 0; change < DS_N_CHANGES; change++)
    tally->n_changes[change] += entry->changes >> change & 1;
  tally->amount = picture->options.overlay->total == DS_TOTAL_SUM ? tally->amount + entry->amount
                                                                  : fmax (tally->amount, entry->amount);
  picture->largest_amount = fmax (picture->largest_amount, tally->amount);
  picture->boxes[box].flags |= read_entry (entry) & DS_MARK_FLAGGED;
}

static void
tally_node (const Marker *marker, const DsNode *node, guint box)
{
  DsPicture *picture = marker->picture;
  const DsOverlay *overlay = picture->options.overlay;
  const DsOverlayEntry *entry = &overlay->nodes[ds_node_get_id (node)];
  guint position = ds_outline_find (picture->scene->outline, node);
  guint count;
  const DsTensor *const *tensors = ds_node_get_inputs (node, &count);

  tally (picture, box, entry);

  /* Arithmetic that is folded into a box may stay for the sake of another. */
  if (position != DS_NONE && picture->scene->states[position] == DS_NODE_SHOWN)
    picture->boxes[box].flags |= read_entry (entry);
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL && ds_tensor_is_stored (tensors[i]))
      tally (picture, box, &(DsOverlayEntry){ overlay->tensors[ds_tensor_get_id (tensors[i])].changes });

  tensors = ds_node_get_outputs (node, &count);
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL && overlay->tensors[ds_tensor_get_id (tensors[i])].is_alarming
        && picture->scene->outlet_of_tensor[ds_tensor_get_id (tensors[i])] == DS_NONE)
      {
        picture->tallies[box].n_alarms++;
        picture->boxes[box].flags |= DS_MARK_FLAGGED;
      }
}

static guint8
read_span (const DsPicture *picture, DsSpan span)
{
  guint8 flags = 0;

  for (guint i = 0; i < span.count; i++)
    flags |= read_entry (&picture->options.overlay
                              ->tensors[ds_tensor_get_id (ds_scene_get_tensors (picture->scene, span)[i])]);
  return flags;
}

static void
mark_overlay (const Marker *marker)
{
  DsPicture *picture = marker->picture;
  const DsScene *scene = picture->scene;
  guint n_nodes;
  const DsNode *const *nodes = ds_model_get_nodes (scene->outline->model, &n_nodes);

  picture->tallies = g_new0 (DsTally, scene->boxes->len);
  for (guint i = 0; i < n_nodes; i++)
    if (find_holder (marker, nodes[i]) != DS_NONE)
      tally_node (marker, nodes[i], find_holder (marker, nodes[i]));
  for (guint i = 0; i < scene->outlets->len; i++)
    picture->outlets[i].flags |= read_span (picture, ds_scene_outlet (scene, i)->tensors);
  for (guint i = 0; i < scene->boxes->len; i++)
    {
      const DsBox *box = ds_scene_box (scene, i);

      picture->boxes[i].flags |= read_span (picture, box->tensors) & DS_MARK_KEPT;
      for (guint k = 0; k < box->tensors.count && !ds_box_is_link (box); k++)
        tally (picture, i,
               &picture->options.overlay
                    ->tensors[ds_tensor_get_id (ds_scene_get_tensors (scene, box->tensors)[k])]);
    }
}

static void
mark_everything (const Marker *marker)
{
  DsPicture *picture = marker->picture;
  const DsScene *scene = picture->scene;
  guint n_problems;
  const DsProblem *const *problems = ds_analysis_get_problems (picture->analysis, &n_problems);

  for (guint i = 0; i < scene->boxes->len; i++)
    picture->boxes[i] = mark_span (marker, ds_scene_box (scene, i)->tensors);
  for (guint i = 0; i < scene->outlets->len; i++)
    picture->outlets[i] = mark_span (marker, ds_scene_outlet (scene, i)->tensors);
  mark_nodes (marker);
  if (picture->options.overlay != NULL)
    mark_overlay (marker);
  for (guint i = 0; i < n_problems; i++)
    if (ds_problem_get_severity (problems[i]) != DS_SEVERITY_NOTE)
      mark_problem (marker, problems[i]);

  for (guint i = 0; i < scene->boxes->len; i++)
    {
      const DsBox *box = ds_scene_box (scene, i);

      ds_mark_merge (&picture->ranks[box->rank], picture->boxes[i]);
      for (guint k = box->outlets.first; k < ds_span_end (box->outlets); k++)
        ds_mark_merge (&picture->ranks[box->rank], picture->outlets[k]);
    }
}

DsPicture *
ds_picture_new (DsScene *scene, DsAnalysis *analysis, DsPictureOptions options, DsTypesetter *typesetter)
{
  const guint32 *flags = options.flags;
  DsPicture *picture = g_new0 (DsPicture, 1);
  g_autofree guint *holders = list_holders (scene);
  guint n_tensors;

  picture->scene = ds_scene_ref (scene);
  picture->analysis = ds_analysis_ref (analysis);
  picture->typesetter = typesetter;
  picture->options.overlay = options.overlay != NULL ? ds_overlay_ref (options.overlay) : NULL;
  picture->boxes = g_new0 (DsMark, scene->boxes->len);
  picture->outlets = g_new0 (DsMark, scene->outlets->len);
  picture->ranks = g_new0 (DsMark, scene->ranks->len);
  picture->labels = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ds_label_free);
  picture->numbers = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ds_label_free);
  picture->values = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ds_line_value_free);
  picture->options.notation = ds_notation_ref (options.notation);

  ds_model_get_tensors (scene->outline->model, &n_tensors);
  for (guint i = 0; i < n_tensors && flags != NULL; i++)
    picture->fades |= (flags[i] & DS_MARK_LIT) != 0;
  mark_everything (&(Marker){ picture, flags, holders });
  return picture;
}

void
ds_picture_free (DsPicture *picture)
{
  ds_picture_set_example (picture, NULL, DS_SHAPES_FORMULAS);
  ds_notation_unref (picture->options.notation);
  g_hash_table_unref (picture->values);
  g_hash_table_unref (picture->numbers);
  g_hash_table_unref (picture->labels);
  g_clear_pointer (&picture->options.overlay, ds_overlay_unref);
  g_free (picture->tallies);
  g_free (picture->ranks);
  g_free (picture->outlets);
  g_free (picture->boxes);
  ds_analysis_unref (picture->analysis);
  ds_scene_unref (picture->scene);
  g_free (picture);
}

/* Of tensors that travel together, only an alarm is told. */
const DsOverlayEntry *
ds_picture_find_note (const DsPicture *picture, guint outlet)
{
  DsSpan span = ds_scene_outlet (picture->scene, outlet)->tensors;

  for (guint i = 0; i < span.count && picture->options.overlay != NULL; i++)
    {
      const DsOverlayEntry *entry =
          &picture->options.overlay
               ->tensors[ds_tensor_get_id (ds_scene_get_tensors (picture->scene, span)[i])];

      if (entry->note != NULL && (entry->is_alarming || span.count == 1))
        return entry;
    }
  return NULL;
}

gboolean
ds_box_get_opener_area (const DsBox *box, DsRect *area)
{
  *area = (DsRect){ box->area.x + box->area.width - DS_TITLE_HEIGHT, box->area.y, DS_TITLE_HEIGHT,
                    DS_TITLE_HEIGHT };
  return box->kind == DS_BOX_GROUP || (box->tensors.count > 1 && !ds_box_is_link (box));
}
