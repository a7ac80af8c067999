/* The view graph: a box for each shown node, closed group, input and output, and the edges between them. */
#include "stages.h"

enum
{
  SMALLEST_BUNDLE = 5,       /* of inputs or outputs */
  SMALLEST_GROUP_BUNDLE = 3, /* of tensors that leave a group for the same boxes */
};

typedef struct
{
  const DsTensor *tensor;
  guint box;
} Use;

typedef struct
{
  DsScene *scene;
  const DsAnalysis *analysis;
  const DsView *view;
  GArray *inner;      /* DsBox: the boxes of nodes and groups, until those of the inputs are made */
  GArray *uses;       /* Use */
  guint64 *audiences; /* by tensor id: a hash of the boxes that use it, or 0 */
  guint *last_users;  /* by tensor id: the last of them, plus one */
} Builder;

static const DsGroup *
outermost_closed (const DsScene *scene, guint position, const gboolean *open)
{
  const DsGroup *closed = NULL;

  /* None of these is inside a closed group. */
  for (guint i = 0; i < scene->steppings->len; i++)
    {
      const DsStepping *stepping = scene->steppings->pdata[i];

      if (position >= stepping->before.first && position < stepping->before.end)
        return &stepping->before;
      if (position >= stepping->after.first && position < stepping->after.end)
        return &stepping->after;
    }
  for (const DsGroup *group = scene->outline->innermost[position]; group != NULL; group = group->parent)
    if (!open[group->index])
      closed = group;
  return closed;
}

static void
list_inner_boxes (Builder *builder)
{
  DsScene *scene = builder->scene;
  const DsOutline *outline = scene->outline;
  g_autofree gboolean *open = g_new (gboolean, outline->groups->len);
  const DsGroup *previous = NULL;

  for (guint i = 0; i < outline->groups->len; i++)
    open[i] = ds_view_is_open (builder->view, outline->groups->pdata[i]);

  for (guint i = 0; i < outline->n_nodes; i++)
    {
      if (scene->states[i] != DS_NODE_SHOWN)
        continue;

      const DsGroup *group = outermost_closed (scene, i, open);
      if (group == NULL || group != previous)
        {
          DsBox box = group != NULL ? (DsBox){ DS_BOX_GROUP, .group = group }
                                    : (DsBox){ DS_BOX_NODE, .node = outline->nodes[i] };

          g_array_append_val (builder->inner, box);
        }
      scene->box_of_position[i] = builder->inner->len - 1;
      previous = group;
    }
}

static void
add_use (Builder *builder, const DsTensor *tensor, guint box)
{
  guint id = ds_tensor_get_id (tensor);
  Use use = { tensor, box };

  if (builder->last_users[id] == box + 1)
    return;
  builder->last_users[id] = box + 1;
  builder->audiences[id] = (builder->audiences[id] * 1099511628211U + box) << 1 | 1;
  g_array_append_val (builder->uses, use);
}

static guint
producer_position (const DsScene *scene, const DsTensor *tensor)
{
  return ds_outline_find (scene->outline, ds_tensor_get_producer (tensor));
}

static guint
producer_box (const DsScene *scene, const DsTensor *tensor)
{
  guint position = producer_position (scene, tensor);

  return position != DS_NONE ? scene->box_of_position[position] : DS_NONE;
}

static gboolean
needs_edge (const DsScene *scene, const DsTensor *tensor, guint consumer)
{
  guint producer = producer_position (scene, tensor);

  if (ds_tensor_is_stored (tensor))
    return FALSE;
  if (producer == DS_NONE || producer == consumer)
    return TRUE;
  return scene->states[producer] != DS_NODE_FOLDED
         && scene->box_of_position[producer] != scene->box_of_position[consumer];
}

static void
list_uses (Builder *builder)
{
  const DsScene *scene = builder->scene;
  g_autoptr (GPtrArray) operands = g_ptr_array_new ();

  for (guint i = 0; i < scene->outline->n_nodes; i++)
    {
      if (scene->states[i] != DS_NODE_SHOWN)
        continue;
      ds_node_collect_operands (scene->outline->nodes[i], operands);
      for (guint k = 0; k < operands->len; k++)
        if (needs_edge (scene, operands->pdata[k], i))
          add_use (builder, operands->pdata[k], scene->box_of_position[i]);
    }
}

static DsSpan
store_tensors (DsScene *scene, gpointer *tensors, guint count)
{
  DsSpan span = { scene->tensors->len, count };

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (scene->tensors, tensors[i]);
  return span;
}

typedef char *(*KeyFunc) (const Builder *builder, const DsTensor *tensor);

/* Returns spans: one for each set of at least `smallest` tensors with equal keys, and one for each other. */
static GArray *
bundle (Builder *builder, GPtrArray *tensors, KeyFunc get_key, guint smallest)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) sets = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (DsSpan));

  for (guint i = 0; i < tensors->len; i++)
    {
      g_autofree char *key = tensors->len >= smallest ? get_key (builder, tensors->pdata[i]) : g_strdup ("");
      GPtrArray *set = g_hash_table_lookup (by_key, key);

      if (set == NULL)
        {
          set = g_ptr_array_new ();
          g_ptr_array_add (sets, set);
          g_hash_table_insert (by_key, g_steal_pointer (&key), set);
        }
      g_ptr_array_add (set, tensors->pdata[i]);
    }

  for (guint i = 0; i < sets->len; i++)
    {
      GPtrArray *set = sets->pdata[i];
      guint step = set->len >= smallest ? set->len : 1;

      for (guint k = 0; k < set->len; k += step)
        {
          DsSpan span = store_tensors (builder->scene, set->pdata + k, step);

          g_array_append_val (spans, span);
        }
    }
  return spans;
}

static char *
audience_key (const Builder *builder, const DsTensor *tensor)
{
  return g_strdup_printf ("%" G_GUINT64_FORMAT, builder->audiences[ds_tensor_get_id (tensor)]);
}

/* Ranks rather than dims, so that inputs whose dims have no names are alike too. */
static char *
input_key (const Builder *builder, const DsTensor *tensor)
{
  g_autofree char *audience = audience_key (builder, tensor);

  return g_strdup_printf ("%s %d", audience, ds_analysis_get_rank (builder->analysis, tensor));
}

static char *
output_key (const Builder *builder, const DsTensor *tensor)
{
  return g_strdup_printf ("%u %d", producer_box (builder->scene, tensor),
                          ds_analysis_get_rank (builder->analysis, tensor));
}

static void
add_outlet (DsScene *scene, guint box, DsSpan tensors)
{
  guint outlet = ds_scene_add_outlet (scene, box, tensors);

  for (guint i = 0; i < tensors.count; i++)
    scene->outlet_of_tensor[ds_tensor_get_id (ds_scene_get_tensors (scene, tensors)[i])] = outlet;
}

static void
add_source (DsScene *scene, DsBoxKind kind, DsSpan tensors)
{
  add_outlet (scene, ds_scene_add_box (scene, (DsBox){ kind, .tensors = tensors }), tensors);
}

static GArray *
bundle_terminals (Builder *builder, GPtrArray *tensors, KeyFunc get_key)
{
  return bundle (builder, tensors, get_key, builder->view->unbundled ? G_MAXUINT : SMALLEST_BUNDLE);
}

/* Each output's box will follow those of the nodes, so its use can be listed now. */
static GArray *
list_outputs (Builder *builder)
{
  const DsScene *scene = builder->scene;
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  guint count;
  const DsTensor *const *outputs = ds_graph_get_outputs (scene->outline->graph, &count);

  for (guint i = 0; i < count; i++)
    if (builder->view->part == DS_VIEW_WHOLE || producer_box (scene, outputs[i]) != DS_NONE)
      g_ptr_array_add (shown, (gpointer) outputs[i]);

  GArray *spans = bundle_terminals (builder, shown, output_key);
  for (guint i = 0; i < spans->len; i++)
    {
      DsSpan span = g_array_index (spans, DsSpan, i);

      for (guint k = 0; k < span.count; k++)
        add_use (builder, ds_scene_get_tensors (scene, span)[k], builder->inner->len + i);
    }
  return spans;
}

static void
add_inputs (Builder *builder)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  guint count;
  const DsTensor *const *inputs = ds_graph_get_inputs (builder->scene->outline->graph, &count);

  for (guint i = 0; i < count; i++)
    if (builder->audiences[ds_tensor_get_id (inputs[i])] != 0
        || (builder->view->part == DS_VIEW_WHOLE && !ds_tensor_is_stored (inputs[i])))
      g_ptr_array_add (shown, (gpointer) inputs[i]);

  g_autoptr (GArray) spans = bundle_terminals (builder, shown, input_key);
  for (guint i = 0; i < spans->len; i++)
    add_source (builder->scene, DS_BOX_INPUT, g_array_index (spans, DsSpan, i));
}

static void
add_other_sources (Builder *builder)
{
  DsScene *scene = builder->scene;

  for (guint i = 0; i < builder->uses->len; i++)
    {
      const DsTensor *tensor = g_array_index (builder->uses, Use, i).tensor;
      gpointer one = (gpointer) tensor;
      gboolean has_home = ds_tensor_get_role (tensor) != DS_ROLE_UNDEFINED && !ds_tensor_is_stored (tensor);

      if (scene->outlet_of_tensor[ds_tensor_get_id (tensor)] == DS_NONE
          && producer_box (scene, tensor) == DS_NONE)
        add_source (scene, has_home ? DS_BOX_ELSEWHERE : DS_BOX_INPUT, store_tensors (scene, &one, 1));
    }
}

static void
add_node_outlets (DsScene *scene, guint box, const DsNode *node)
{
  guint count;
  const DsTensor *const *outputs = ds_node_get_outputs (node, &count);

  for (guint i = 0; i < count; i++)
    {
      gpointer one = (gpointer) outputs[i];

      if (one != NULL)
        add_outlet (scene, box, store_tensors (scene, &one, 1));
    }
}

static void
add_group_outlets (Builder *builder, guint box, const DsGroup *group)
{
  DsScene *scene = builder->scene;
  g_autoptr (GPtrArray) leaving = g_ptr_array_new ();

  for (guint position = group->first; position < group->end; position++)
    {
      guint count;
      const DsTensor *const *outputs = ds_node_get_outputs (scene->outline->nodes[position], &count);

      for (guint i = 0; i < count && scene->states[position] == DS_NODE_SHOWN; i++)
        if (outputs[i] != NULL && builder->audiences[ds_tensor_get_id (outputs[i])] != 0)
          g_ptr_array_add (leaving, (gpointer) outputs[i]);
    }

  g_autoptr (GArray) spans = bundle (builder, leaving, audience_key, SMALLEST_GROUP_BUNDLE);
  for (guint i = 0; i < spans->len; i++)
    add_outlet (scene, box, g_array_index (spans, DsSpan, i));
}

static void
add_inner_boxes (Builder *builder)
{
  DsScene *scene = builder->scene;

  for (guint i = 0; i < scene->outline->n_nodes; i++)
    if (scene->box_of_position[i] != DS_NONE)
      scene->box_of_position[i] += scene->boxes->len;

  for (guint i = 0; i < builder->inner->len; i++)
    {
      DsBox box = g_array_index (builder->inner, DsBox, i);

      if (box.kind == DS_BOX_GROUP)
        add_group_outlets (builder, ds_scene_add_box (scene, box), box.group);
      else
        add_node_outlets (scene, ds_scene_add_box (scene, box), box.node);
    }
}

void
ds_scene_add_boxes (DsScene *scene, const DsAnalysis *analysis, const DsView *view)
{
  guint n_tensors;

  ds_model_get_tensors (scene->outline->model, &n_tensors);

  g_autoptr (GArray) inner = g_array_new (FALSE, FALSE, sizeof (DsBox));
  g_autoptr (GArray) uses = g_array_new (FALSE, FALSE, sizeof (Use));
  g_autofree guint64 *audiences = g_new0 (guint64, n_tensors);
  g_autofree guint *last_users = g_new0 (guint, n_tensors);
  Builder builder = { scene, analysis, view, inner, uses, audiences, last_users };

  list_inner_boxes (&builder);
  list_uses (&builder);

  g_autoptr (GArray) outputs = list_outputs (&builder);
  add_inputs (&builder);
  add_other_sources (&builder);

  guint n_sources = scene->boxes->len;
  add_inner_boxes (&builder);
  for (guint i = 0; i < outputs->len; i++)
    ds_scene_add_box (scene, (DsBox){ DS_BOX_OUTPUT, .tensors = g_array_index (outputs, DsSpan, i) });

  for (guint i = 0; i < uses->len; i++)
    {
      const Use *use = &g_array_index (uses, Use, i);
      DsEdge edge = { scene->outlet_of_tensor[ds_tensor_get_id (use->tensor)], n_sources + use->box };

      if (edge.outlet != DS_NONE)
        g_array_append_val (scene->edges, edge);
    }
  ds_scene_sort_edges (scene);
}
