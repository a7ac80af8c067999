/* Compares what the file declares with what was inferred. All that is stale makes one warning. */
#include "infer/state.h"

static gboolean
is_stale_dim (DsAnalysis *analysis, const DsTensor *tensor, DsStatedDim dim, const DsForm *form)
{
  DsName *name;
  DsExpr size;

  if (ds_is_unknown (form->size) || (ds_symbol_kinds (form->size) & DS_SYMBOL_LOST))
    return FALSE;
  if (dim.size >= 0)
    return !ds_is (form->size, dim.size);
  if (!dim.name || tensor->graph->in_function || g_str_equal (dim.name, form->text))
    return FALSE;

  /* naming.c has checked the names that the author introduces inside the graph. */
  name = ds_name_find (analysis, dim.name)->renamed;
  if (!name->symbol && name->kind != DS_NAME_FORMULA)
    return FALSE;
  size = ds_simplify (ds_name_get_size (analysis, name));
  if (name->symbol && !tensor->graph->owner)
    return !ds_proves_equal (size, form->size);
  return ds_proves (ds_ne (size, form->size));
}

static gboolean
is_stale (DsAnalysis *analysis, const DsTensor *tensor, const DsStatedType *declared)
{
  const DsSlot *slot = ds_slot (analysis, tensor);
  const DsValue *value = slot->value;

  for (; value->container; value = value->container->element, declared = declared->element)
    if (value->kind != declared->kind || !value->container->element || !declared->element)
      return FALSE;
  if (value->elem && declared->elem && value->elem != declared->elem)
    return TRUE;
  if (value->shape.rank < 0 || declared->rank < 0)
    return FALSE;
  if (value->shape.rank != declared->rank)
    return TRUE;
  for (int axis = 0; axis < declared->rank; axis++)
    if (is_stale_dim (analysis, tensor, declared->dims[axis], slot->forms[axis]))
      return TRUE;
  return FALSE;
}

/* A data-dependent symbol in a dim for which the file has a number, or NULL. */
static const DsSymbol *
find_declared_count (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsStatedType *declared = tensor->declared;

  for (int axis = 0; axis < MIN (declared->rank, ds_analysis_get_rank (analysis, tensor)); axis++)
    {
      guint count;
      const guint *numbers = ds_symbols_in (ds_slot (analysis, tensor)->forms[axis]->size, &count);

      for (guint i = 0; i < count && declared->dims[axis].size >= 0; i++)
        {
          const DsSymbol *symbol = ds_find_symbol (analysis, numbers[i]);

          if (symbol && symbol->status == DS_STATUS_DATA_DEPENDENT)
            return symbol;
        }
    }
  return NULL;
}

static DsProblem *
report_stale (DsAnalysis *analysis, const DsTensor *tensor)
{
  DsProblem *problem =
      ds_problem_say (analysis, DS_REASON_STALE, DS_SEVERITY_WARNING, tensor->producer, tensor,
                      _ ("The file declares %s as %s, but it is %s."), tensor->name,
                      ds_describe_stated (analysis, tensor->declared), ds_describe_tensor (analysis, tensor));

  const DsSymbol *count = find_declared_count (analysis, tensor);

  if (!count)
    problem->advice = _ ("Exporting the model replaces stale declarations with the inferred shapes.");
  else if (count->cause && count->cause->reason == DS_REASON_DEFAULT_CONTENTS)
    {
      ds_problem_offer (analysis, problem, DS_EDIT_FREEZE_DEFAULTS, "", TRUE);
      problem->advice =
          _ ("That holds only while nobody overrides a default. Make the defaults constants with "
             "--freeze-defaults.");
    }
  else
    problem->advice = _ ("The size depends on the data, so the number holds for one run only, and an export "
                         "drops it. If it holds for all, state it with --declare.");
  return problem;
}

void
ds_check_declarations (DsAnalysis *analysis, GPtrArray *tensors)
{
  DsProblem *problem = NULL;
  guint n_others;

  for (guint i = 0; i < tensors->len; i++)
    {
      const DsTensor *tensor = tensors->pdata[i];
      const DsStatedType *declared = ds_find_declaration (analysis, tensor);

      if (!declared || ds_is_model_input (tensor) || ds_slot (analysis, tensor)->status == DS_STATUS_CONFLICT
          || !is_stale (analysis, tensor, declared))
        continue;
      if (!problem)
        problem = report_stale (analysis, tensor);
      ds_problem_affect (analysis, problem, tensor);
    }

  n_others = problem ? problem->affected->len - 1 : 0;
  if (n_others)
    ds_problem_add_detail (
        analysis, problem,
        ds_ngettext ("%u other declaration is stale too.", "%u other declarations are stale too.", n_others),
        n_others);
}
