/* --from, --to and --add-output: give the model other inputs and outputs. */
#include "edit/surgery/surgery.h"

#include <string.h>

typedef struct
{
  DsDraft *draft;
  const DsAnalysis *analysis;
  DsRebuild *rebuild;
  GHashTable *plain_names; /* the text of a dim -> the name that stands for it on the new inputs */
  GHashTable *taken;       /* those names */
} Cutter;

gboolean
ds_check_main_tensor (DsDraft *draft, const DsClause *clause, GError **error)
{
  const DsTensor *tensor = ds_draft_find_tensor (draft, clause->target, error);

  if (tensor == NULL || tensor->graph->owner == NULL)
    return tensor != NULL;

  const DsNode *owner = tensor->graph->owner;

  while (owner->graph->owner != NULL)
    owner = owner->graph->owner;
  return ds_bad_edit (error,
                      _ ("“%s” exists only inside %s (%s). Choose an input or an output of that node."),
                      tensor->name, owner->name, owner->op);
}

/* Adds the targets of the orders of `kind` to `tensors`, unless they are there. Returns `tensors`. */
static GPtrArray *
add_targets (DsDraft *draft, DsEditKind kind, GPtrArray *tensors)
{
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < tensors->len; i++)
    g_hash_table_add (listed, tensors->pdata[i]);
  for (guint i = 0; i < draft->orders->len; i++)
    {
      const DsOrder *order = ds_draft_get_order (draft, i);
      gpointer tensor = (gpointer) ds_draft_find_tensor (draft, order->clause.target, NULL);

      if (order->kind == kind && g_hash_table_add (listed, tensor))
        g_ptr_array_add (tensors, tensor);
    }
  return tensors;
}

static gboolean
add_outputs (DsDraft *draft, DsRewrite *rewrite, GError **error)
{
  const DsGraph *graph = draft->model->graphs[0];
  g_autoptr (DsRebuild) rebuild = ds_rebuild_new (draft->model);
  GPtrArray *outputs = g_ptr_array_new ();

  for (guint i = 0; i < graph->n_outputs; i++)
    g_ptr_array_add (outputs, (gpointer) graph->outputs[i]);
  ds_rebuild_set_outputs (rebuild, add_targets (draft, DS_EDIT_ADD_OUTPUT, outputs));
  for (guint i = graph->n_outputs; i < outputs->len; i++)
    g_ptr_array_add (rewrite->sentences, g_strdup_printf (_ ("%s becomes an output."),
                                                          ((const DsTensor *) outputs->pdata[i])->name));
  rewrite->model = ds_rebuild_finish (rebuild, FALSE, NULL, error);
  return rewrite->model != NULL;
}

const DsPass ds_add_output_pass = { .run = add_outputs };

/* The types of new inputs. */

/* The name of an input's dim, or one that somebody gave to a size, is plain already. */
static gboolean
is_plain_name (const DsAnalysis *analysis, const DsTensor *tensor, int axis, const char *text)
{
  g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (analysis, tensor, axis);

  if (symbols->len == 1 && ds_symbol_get_status (symbols->pdata[0]) == DS_STATUS_SYMBOLIC
      && g_str_equal (ds_symbol_get_name (symbols->pdata[0]), text))
    return TRUE;
  return ds_is_identifier (text) && strstr (text, "__") == NULL;
}

/* Equal dims have equal text, and so get one name. */
static const char *
make_plain_name (Cutter *cutter, const DsTensor *tensor, int axis, const char *text)
{
  const char *name = g_hash_table_lookup (cutter->plain_names, text);
  g_autofree char *made_up = ds_input_dim_name (tensor, axis);

  if (name != NULL)
    return name;
  name = ds_arena_strdup (cutter->draft->arena, made_up + strspn (made_up, "_"));
  if (!ds_is_identifier (name))
    name = ds_arena_strdup (cutter->draft->arena, made_up);
  while (!g_hash_table_add (cutter->taken, (gpointer) name)
         || g_hash_table_contains (cutter->draft->names, name))
    name = ds_arena_printf (cutter->draft->arena, "%s_", name);
  g_hash_table_insert (cutter->plain_names, (gpointer) text, (gpointer) name);
  return name;
}

static DsStatedDim
state_dim (Cutter *cutter, const DsTensor *tensor, int axis)
{
  gint64 size;
  const char *text = ds_analysis_get_dim (cutter->analysis, tensor, axis, &size);

  if (size >= 0 || g_str_equal (text, "?"))
    return (DsStatedDim){ MAX (size, -1), NULL };
  return (DsStatedDim){ -1, is_plain_name (cutter->analysis, tensor, axis, text)
                                ? text
                                : make_plain_name (cutter, tensor, axis, text) };
}

/* NULL if the element type is not known. */
static const DsStatedType *
state_type (Cutter *cutter, const DsTensor *tensor, const DsValue *value)
{
  DsArena *arena = ds_rebuild_arena (cutter->rebuild);
  DsStatedType type = { value->kind, value->elem, value->shape.rank };
  DsStatedDim *dims = ds_arena_array (arena, DsStatedDim, MAX (type.rank, 0));

  for (int axis = 0; axis < type.rank; axis++)
    dims[axis] = state_dim (cutter, tensor, axis);
  type.dims = dims;
  if (value->container != NULL && value->container->element != NULL)
    type.element = state_type (cutter, tensor, value->container->element);
  if (value->container != NULL ? type.element == NULL : type.elem == DS_ELEM_UNKNOWN)
    return NULL;
  return ds_arena_copy (arena, &type, sizeof type);
}

static gboolean
make_inputs (DsDraft *draft, DsRebuild *rebuild, const GPtrArray *starts, GError **error)
{
  g_autoptr (GHashTable) plain_names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  Cutter cutter = { draft, NULL, rebuild, plain_names, taken };

  if (starts->len > 0 && (cutter.analysis = ds_draft_infer (draft, error)) == NULL)
    return FALSE;
  for (guint i = 0; i < starts->len; i++)
    {
      const DsTensor *tensor = starts->pdata[i];

      if (tensor->role == DS_ROLE_INPUT)
        continue;

      const DsStatedType *type =
          state_type (&cutter, tensor, ds_analysis_get_value (cutter.analysis, tensor));

      if (type == NULL)
        return ds_bad_edit (
            error,
            _ ("The type of “%s” is unknown, so it cannot be an input. State it first with --declare."),
            tensor->name);
      ds_rebuild_make_input (rebuild, tensor, type);
    }
  return TRUE;
}

/* The pass. */

static void
describe_cut (DsRewrite *rewrite, const DsModel *old, DsRemoved removed)
{
  const DsGraph *graph = old->graphs[0];
  guint n_inputs = 0;

  for (guint i = 0; i < graph->n_inputs; i++)
    n_inputs += graph->inputs[i]->role == DS_ROLE_INPUT
                && ds_model_map_tensor (rewrite->model, graph->inputs[i]) == NULL;

  g_autofree char *nodes =
      g_strdup_printf (ds_ngettext ("%u node", "%u nodes", removed.nodes), removed.nodes);
  g_autofree char *weights = g_strdup_printf (
      ds_ngettext ("%u initializer", "%u initializers", removed.initializers), removed.initializers);
  g_autofree char *inputs = g_strdup_printf (ds_ngettext ("%u input", "%u inputs", n_inputs), n_inputs);

  /* Translators: as in "The cut removes 3 nodes, 1 initializer and 0 inputs." */
  g_ptr_array_add (rewrite->sentences,
                   g_strdup_printf (_ ("The cut removes %s, %s and %s."), nodes, weights, inputs));
  if (old->proto->n_training_info > 0)
    g_ptr_array_add (rewrite->sentences,
                     g_strdup (_ ("The training graphs, which need the whole model, are removed.")));
}

static gboolean
cut (DsDraft *draft, DsRewrite *rewrite, GError **error)
{
  g_autoptr (DsRebuild) rebuild = ds_rebuild_new (draft->model);
  g_autoptr (GPtrArray) starts = add_targets (draft, DS_EDIT_FROM, g_ptr_array_new ());
  g_autoptr (GPtrArray) ends = add_targets (draft, DS_EDIT_TO, g_ptr_array_new ());
  g_autoptr (GHashTable) inputs = g_hash_table_new (NULL, NULL);
  DsRemoved removed;

  if (!make_inputs (draft, rebuild, starts, error))
    return FALSE;
  if (ends->len > 0)
    ds_rebuild_set_outputs (rebuild, g_steal_pointer (&ends));
  ds_rebuild_keep_only_needed (rebuild);
  rewrite->model = ds_rebuild_finish (rebuild, TRUE, &removed, error);
  if (rewrite->model == NULL)
    return FALSE;
  describe_cut (rewrite, draft->model, removed);
  for (guint i = 0; i < starts->len; i++)
    {
      const DsTensor *input = ds_model_map_tensor (rewrite->model, starts->pdata[i]);

      if (input != NULL)
        g_hash_table_add (inputs, (gpointer) input);
      else
        g_ptr_array_add (rewrite->sentences, g_strdup_printf (_ ("No output needs %s, so it is no input."),
                                                              ((const DsTensor *) starts->pdata[i])->name));
    }
  if (starts->len > 0)
    rewrite->details = ds_leftovers_new (rewrite->model, inputs);
  return TRUE;
}

/* What was stated before the cut. */

typedef struct
{
  DsDraft *draft;
  GHashTable *lost; /* the symbols that only the inputs that went had */
  DsAlgebra *algebra;
  gboolean found;
} Search;

static DsExpr
look_for_lost (const char *name, gpointer data, GError **error)
{
  Search *search = data;

  search->found |= g_hash_table_contains (search->lost, ds_draft_resolve (search->draft, name));
  return ds_symbol_new (search->algebra, DS_SYMBOL_INPUT, name, NULL);
}

static void
spare_symbols (DsDraft *draft, const DsStatedType *type, GHashTable *lost)
{
  for (; type != NULL; type = type->element)
    for (int axis = 0; axis < type->rank; axis++)
      if (type->dims[axis].name != NULL)
        g_hash_table_remove (lost, ds_draft_resolve (draft, type->dims[axis].name));
}

/* The symbols of the inputs that `model` keeps, or of the others. */
static GHashTable *
list_symbols (DsDraft *draft, const DsModel *model, gboolean of_kept)
{
  GHashTable *symbols = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < draft->n_inputs; i++)
    for (int axis = 0; axis < draft->inputs[i].type.rank; axis++)
      if (draft->inputs[i].axes[axis].symbol != NULL
          && of_kept == (ds_model_map_tensor (model, draft->inputs[i].tensor) != NULL))
        g_hash_table_add (symbols, (gpointer) ds_draft_resolve (draft, draft->inputs[i].axes[axis].symbol));
  return symbols;
}

static gboolean
is_in (gpointer symbol, gpointer unused, gpointer symbols)
{
  return g_hash_table_contains (symbols, symbol);
}

static void
retire (gpointer symbol, gpointer unused, gpointer retired)
{
  g_hash_table_add (retired, symbol);
}

static void
forget_what_went (DsDraft *draft, const DsRewrite *rewrite, gboolean is_final)
{
  const DsGraph *graph = rewrite->model->graphs[0];
  g_autoptr (GHashTable) lost = list_symbols (draft, rewrite->model, FALSE);
  g_autoptr (GHashTable) kept = list_symbols (draft, rewrite->model, TRUE);
  g_autoptr (DsAlgebra) algebra = ds_algebra_new ();
  GPtrArray *assumptions = draft->premises->assumptions;

  g_hash_table_foreach_remove (lost, is_in, kept);

  /* The type of a new input says all that was stated of its tensor. */
  for (guint i = 0; i < graph->n_inputs; i++)
    {
      const DsTensor *old = ds_model_map_tensor (draft->model, graph->inputs[i]);

      if (old == NULL || old->role == DS_ROLE_INPUT
          || (old->role == DS_ROLE_DEFAULT && graph->inputs[i]->initializer))
        continue;
      g_hash_table_remove (draft->premises->tensors, old);
      spare_symbols (draft, graph->inputs[i]->declared, lost);
    }
  for (guint i = assumptions->len; i-- > 0;)
    {
      Search search = { draft, lost, algebra };

      ds_parse (assumptions->pdata[i], look_for_lost, &search, NULL);
      if (search.found)
        g_ptr_array_remove_index (assumptions, i);
    }
  g_hash_table_foreach (lost, retire, draft->retired);
}

static gboolean
report (const DsRewrite *rewrite, DsAnalysis *analysis, GError **error)
{
  if (rewrite->details != NULL)
    ds_leftovers_report (rewrite->details, analysis);
  return TRUE;
}

const DsPass ds_cut_pass = {
  .run = cut,
  .sees_pins = TRUE,
  .update = forget_what_went,
  .report = report,
  .free_details = (GDestroyNotify) ds_leftovers_free,
};
