/* Turns the patches of a trial that succeeded into a model, and into sentences that say what changed. */
#include "rewrite/dynamic/emit.h"

static DsList
get_items (const DsValue *value)
{
  return (DsList){ ds_shape_count_items (value->shape), value->items };
}

/* A Reshape needs no nodes for a size that it can copy with 0, nor for one that it can work out with -1. */
static void
use_reshape_shorthands (const DsVisit *visit, DsExpr *items, int count)
{
  gboolean zero_copies = ds_node_int (visit->node, "allowzero", 0) == 0;
  int open_axis = -1, n_open = 0;

  for (int axis = 0; axis < count; axis++)
    {
      if (zero_copies && !ds_is_int (items[axis])
          && ds_proves_equal (items[axis], ds_shape_dim (ds_visit_shape (visit, 0), axis)))
        items[axis] = ds_int (0);
      if (!ds_is_int (items[axis]) || items[axis].constant == -1
          || (items[axis].constant == 0 && !zero_copies))
        {
          open_axis = axis;
          n_open++;
        }
    }
  if (n_open == 1 && !ds_is_int (items[open_axis]))
    items[open_axis] = ds_int (-1);
}

static const DsTensor *
emit_list (DsEmitter *emitter, const DsPatch *patch, const DsTensor *old)
{
  DsList list = get_items (patch->after);
  g_autofree DsExpr *items = g_new (DsExpr, list.length);

  /* What the model computes, it goes on computing. */
  for (int i = 0; i < list.length; i++)
    items[i] = ds_is_int (list.items[i]) || ds_is_int (patch->before->items[i]) ? ds_simplify (list.items[i])
                                                                                : DS_UNKNOWN;
  if (ds_node_is (emitter->visit->node, "Reshape"))
    use_reshape_shorthands (emitter->visit, items, list.length);
  return ds_emit_sizes (emitter, patch->after->elem, MIN (patch->after->shape.rank, 1),
                        (DsList){ list.length, items }, old);
}

static char *
print_list (DsTrial *trial, DsList list)
{
  GString *text = g_string_new ("[");

  for (int i = 0; i < list.length; i++)
    {
      gboolean is_end = ds_is (list.items[i], G_MAXINT64) || ds_is (list.items[i], G_MAXINT32);

      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "",
                              is_end ? _ ("end") : ds_print (trial->algebra, ds_simplify (list.items[i])));
    }
  return g_string_free (g_string_append_c (text, ']'), FALSE);
}

static char *
describe_patch (DsTrial *trial, const DsNode *node, const DsPatch *patch)
{
  gboolean is_list = patch->kind == DS_CHANGE_ITEM;
  DsShape old = patch->before->shape, new = patch->after->shape;
  g_autofree char *before =
      print_list (trial, is_list ? get_items (patch->before) : (DsList){ old.rank, old.dims });
  g_autofree char *after =
      print_list (trial, is_list ? get_items (patch->after) : (DsList){ new.rank, new.dims });

  if (is_list)
    return g_strdup_printf (_ ("%s (%s): %s becomes %s."), node->name, node->op, before, after);
  if (patch->kind == DS_CHANGE_REGROUP)
    return g_strdup_printf (_ ("%s (%s): “%s” is reshaped from %s to %s."), node->name, node->op,
                            node->inputs[patch->input]->name, before, after);
  return g_strdup_printf (_ ("%s (%s): “%s” grows from %s to %s."), node->name, node->op,
                          node->inputs[patch->input]->name, before, after);
}

static void
rewrite_node (DsEmitter *emitter, GPtrArray *sentences)
{
  const DsNode *node = emitter->visit->node;
  g_autofree const DsTensor **inputs = g_memdup2 (node->inputs, node->n_inputs * sizeof (gpointer));

  for (const GSList *link = emitter->visit->patches; link != NULL; link = link->next)
    {
      const DsPatch *patch = link->data;
      const DsTensor **input = &inputs[patch->input];

      *input = patch->kind == DS_CHANGE_ITEM ? emit_list (emitter, patch, *input)
                                             : ds_emit_stretched (emitter, patch, *input);
      if (*input == NULL)
        return;
      ds_rebuild_set_input (emitter->rebuild, node, patch->input, *input);
      g_ptr_array_add (sentences, describe_patch (emitter->trial, node, patch));
    }
}

/* A declared number stays only where the trial found it again, or the freed axes have no bearing on it. */
static void
forget_old_sizes (DsEmitter *emitter, const DsTensor *tensor)
{
  const DsStatedType *declared = tensor->declared;
  DsShape shape = ds_value_innermost (ds_trial_value (emitter->trial, tensor))->shape;
  guint64 stale = 0;

  if (declared == NULL || !emitter->trial->tainted[tensor->id]
      || (tensor->graph->owner == NULL && tensor->producer == NULL))
    return;
  while (declared->element != NULL)
    declared = declared->element;
  for (int axis = 0; axis < MIN (declared->rank, DS_MAX_RANK); axis++)
    if (declared->dims[axis].size >= 0
        && !ds_is (ds_simplify (ds_shape_dim (shape, axis)), declared->dims[axis].size))
      stale |= G_GUINT64_CONSTANT (1) << axis;
  if (stale != 0)
    ds_rebuild_forget_dims (emitter->rebuild, tensor, stale);
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  guint one = (*(const DsVisit *const *) a)->step, other = (*(const DsVisit *const *) b)->step;

  return (one > other) - (one < other);
}

DsModel *
ds_trial_rewrite (DsTrial *trial, GPtrArray *sentences, GError **error)
{
  const DsModel *model = trial->plan->model;
  g_autoptr (GPtrArray) patched = g_ptr_array_new ();
  g_auto (DsEmitter) emitter;

  ds_emitter_init (&emitter, trial);
  for (guint i = 0; i < model->n_nodes; i++)
    if (trial->visits[i].patches != NULL)
      g_ptr_array_add (patched, &trial->visits[i]);
  g_ptr_array_sort (patched, compare_steps);
  for (guint i = 0; i < patched->len && trial->failure == NULL; i++)
    {
      emitter.visit = patched->pdata[i];
      rewrite_node (&emitter, sentences);
    }
  for (guint i = 0; i < model->n_tensors; i++)
    forget_old_sizes (&emitter, model->tensors[i]);
  return trial->failure == NULL ? ds_rebuild_finish (emitter.rebuild, FALSE, NULL, error) : NULL;
}
