/* "Why this shape": the steps by which a dim arose. */
#include "infer/state.h"

#include <string.h>

#define MAX_STEPS 24

struct DsStep
{
  guint depth;
  int axis;
  char *text;
  GPtrArray *path;
};

static void
step_free (gpointer data)
{
  DsStep *step = data;

  g_free (step->text);
  g_ptr_array_unref (step->path);
  g_free (step);
}

static DsStep *
step_new (guint depth)
{
  DsStep *step = g_new (DsStep, 1);

  *step = (DsStep){ depth, -1, NULL, g_ptr_array_new () };
  return step;
}

static char *
word_problem (const DsProblem *problem)
{
  while (problem->same_as)
    problem = problem->same_as;
  return problem->message ? g_strndup (problem->message, strcspn (problem->message, "\n")) : NULL;
}

static const char *
print_position (DsAnalysis *analysis, DsPosition position)
{
  return ds_print (analysis->algebra, ds_position_get (analysis, position));
}

static char *
word_start (DsAnalysis *analysis, DsPosition position)
{
  const DsTensor *tensor = position.tensor;
  const char *size = print_position (analysis, position);
  DsSymbol **symbols = g_hash_table_lookup (analysis->input_symbols, tensor);

  if (position.is_item)
    return g_strdup_printf (_ ("%s is element %d of the constant %s."), size, position.index, tensor->name);
  if (tensor->role == DS_ROLE_CONSTANT)
    return g_strdup_printf (_ ("%s is axis %d of the constant %s."), size, position.index, tensor->name);
  if (symbols && symbols[position.index] && !g_str_equal (symbols[position.index]->name, size))
    /* Translators: the second is the name of the axis. */
    return g_strdup_printf (_ ("%s is %s, axis %d of the input %s."), size, symbols[position.index]->name,
                            position.index, tensor->name);
  return g_strdup_printf (_ ("%s is axis %d of the input %s."), size, position.index, tensor->name);
}

static char *
word_loss (DsAnalysis *analysis, DsPosition position)
{
  DsExpr size = ds_position_get (analysis, position);
  int number = ds_is_int (size) || ds_is_unknown (size) ? -1 : ds_as_symbol (size);
  const DsSymbol *symbol = number < 0 ? NULL : ds_find_symbol (analysis, number);
  const DsProblem *cause = ds_is_unknown (size) ? ds_slot (analysis, position.tensor)->cause : NULL;
  g_autofree char *message = NULL;

  if (symbol && symbol->cause)
    cause = symbol->cause;
  message = cause ? word_problem (cause) : NULL;
  /* Translators: a size, then a sentence that names the cause. */
  return message ? g_strdup_printf (_ ("%s is not known. %s"), print_position (analysis, position), message)
                 : NULL;
}

static char *
word_step (DsAnalysis *analysis, DsPosition position, GArray *sources)
{
  const DsTensor *tensor = position.tensor;
  const DsNode *node = tensor->producer ? tensor->producer : tensor->graph->owner;
  g_autoptr (GString) list = g_string_new (NULL);
  char *loss = word_loss (analysis, position);

  if (loss)
    return loss;
  if (!node || tensor->role == DS_ROLE_CONSTANT)
    return word_start (analysis, position);
  if (!sources->len)
    return g_strdup_printf (_ ("%s is set by %s (%s)."), print_position (analysis, position),
                            ds_describe_place (analysis, node), node->op);
  for (guint i = 0; i < sources->len; i++)
    g_string_append_printf (list, "%s%s", i ? ", " : "",
                            print_position (analysis, g_array_index (sources, DsPosition, i)));
  return g_strdup_printf (_ ("%s is computed by %s (%s) from %s."), print_position (analysis, position),
                          ds_describe_place (analysis, node), node->op, list->str);
}

/* Goes back past the nodes that only pass the size on. A cycle cannot be longer than the model. */
static DsStep *
follow (DsAnalysis *analysis, DsPosition position, guint depth, GArray *sources)
{
  DsStep *step = step_new (depth);

  g_ptr_array_add (step->path, (gpointer) position.tensor);
  while (ds_find_sources (analysis, position, sources) && step->path->len <= analysis->model->n_tensors)
    {
      position = g_array_index (sources, DsPosition, 0);
      g_ptr_array_add (step->path, (gpointer) position.tensor);
    }
  step->axis = position.is_item ? -1 : position.index;
  step->text = word_step (analysis, position, sources);
  return step;
}

static gboolean
is_told (GPtrArray *steps, const DsStep *step)
{
  for (guint i = 0; i < steps->len; i++)
    if (g_str_equal (((DsStep *) steps->pdata[i])->text, step->text))
      return TRUE;
  return FALSE;
}

static void
trace_position (DsAnalysis *analysis, DsPosition position, guint depth, GPtrArray *steps)
{
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (DsPosition));
  DsStep *step = follow (analysis, position, depth, sources);

  if (is_told (steps, step))
    {
      step_free (step);
      return;
    }
  g_ptr_array_add (steps, step);
  for (guint i = 0; i < sources->len && steps->len < MAX_STEPS; i++)
    trace_position (analysis, g_array_index (sources, DsPosition, i), depth + 1, steps);
}

static const DsTensor *
find_input_with_cause (const DsAnalysis *analysis, const DsNode *node, const DsProblem *cause)
{
  for (guint i = 0; node && i < node->n_inputs; i++)
    if (node->inputs[i] && ds_slot (analysis, node->inputs[i])->cause == cause)
      return node->inputs[i];
  return NULL;
}

static void
trace_rank (const DsAnalysis *analysis, const DsTensor *tensor, GPtrArray *steps)
{
  const DsProblem *cause = ds_slot (analysis, tensor)->cause;
  char *text = cause ? word_problem (cause) : NULL;
  DsStep *step;

  if (!text)
    return;
  step = step_new (0);
  step->text = text;
  while (tensor && step->path->len <= analysis->model->n_tensors)
    {
      g_ptr_array_add (step->path, (gpointer) tensor);
      tensor = find_input_with_cause (analysis, tensor->producer, cause);
    }
  g_ptr_array_add (steps, step);
}

GPtrArray *
ds_analysis_trace (const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, NULL);

  tensor = ds_model_map_tensor (analysis->model, tensor);
  if (!tensor)
    return g_ptr_array_new ();

  GPtrArray *steps = g_ptr_array_new_with_free_func (step_free);

  ds_analysis_lock (analysis);
  if (axis < 0)
    trace_rank (analysis, tensor, steps);
  else if (axis < ds_analysis_get_rank (analysis, tensor))
    trace_position ((DsAnalysis *) analysis, (DsPosition){ tensor, axis, FALSE }, 0, steps);
  ds_analysis_unlock (analysis);
  return steps;
}

const char *
ds_describe_origin (DsAnalysis *analysis, const DsNode *node, DsExpr size, gboolean from_last)
{
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (DsPosition));
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (DsPosition));

  for (guint i = 0; i < node->n_inputs && !ds_is_unknown (size); i++)
    ds_list_positions (analysis, node->inputs[from_last ? node->n_inputs - 1 - i : i], positions);
  for (guint i = 0; i < positions->len; i++)
    if (ds_same (ds_position_get (analysis, g_array_index (positions, DsPosition, i)), size))
      {
        DsStep *step = follow (analysis, g_array_index (positions, DsPosition, i), 0, sources);
        const char *text = ds_arena_strdup (analysis->arena, step->text);

        step_free (step);
        return text;
      }
  return NULL;
}

guint
ds_step_get_depth (const DsStep *step)
{
  g_return_val_if_fail (step != NULL, 0);
  return step->depth;
}

const char *
ds_step_get_text (const DsStep *step)
{
  g_return_val_if_fail (step != NULL, NULL);
  return step->text;
}

int
ds_step_get_axis (const DsStep *step)
{
  g_return_val_if_fail (step != NULL, -1);
  return step->axis;
}

const DsTensor *const *
ds_step_get_path (const DsStep *step, guint *count)
{
  g_return_val_if_fail (step != NULL && count != NULL, NULL);

  *count = step->path->len;
  return (const DsTensor *const *) step->path->pdata;
}
