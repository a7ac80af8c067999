/* Gives sizes the names that the user and the model's author chose, once all facts are in. */
#include "infer/state.h"

typedef struct
{
  DsName *name;
  const DsTensor *tensor;
  int axis;
  DsExpr size;
  gboolean by_user;
} Use;

typedef struct
{
  DsAnalysis *analysis;
  GArray *uses;
  GHashTable *ambiguous; /* DsName -> DsProblem */
  GHashTable *aliases;   /* DsExpr -> the Use that named it */
  GHashTable *defined;   /* DsName */
  GArray *local_names;
} Namer;

static void
add_use (Namer *namer, const DsTensor *tensor, int axis, const char *text, gboolean by_user)
{
  DsName *stated = ds_name_find (namer->analysis, text);
  Use use = { stated->renamed, tensor, axis, .by_user = by_user || stated->edited };

  if (use.name->symbol || use.name->pinned >= 0 || (stated->of_input && !by_user))
    return;
  if (use.name->kind == DS_NAME_FORMULA || (use.name->kind == DS_NAME_GENERATED && !use.by_user))
    return;
  use.size = ds_simplify (ds_shape_dim (ds_analysis_get_value (namer->analysis, tensor)->shape, axis));

  /* A formula inside a subgraph may hold there alone. */
  if (!ds_is_unknown (use.size)
      && (use.by_user || !tensor->graph->owner || ds_symbol_kinds (use.size) > DS_SYMBOL_INPUT))
    g_array_append_val (namer->uses, use);
}

static void
add_uses (Namer *namer, const DsTensor *tensor, int count, const DsStatedDim *dims, gboolean by_user)
{
  for (int axis = 0; axis < count; axis++)
    if (dims[axis].name)
      add_use (namer, tensor, axis, dims[axis].name, by_user);
}

static void
collect_uses (Namer *namer, const DsTensor *tensor)
{
  const DsTensorPremise *premise = ds_find_premise (namer->analysis, tensor);
  const DsStatedType *declared = ds_find_declaration (namer->analysis, tensor);

  if ((!premise && !declared) || ds_is_model_input (tensor))
    return;
  if (premise)
    add_uses (namer, tensor, premise->n_names, premise->names, TRUE);
  if (premise && premise->type)
    add_uses (namer, tensor, premise->type->rank, premise->type->dims, TRUE);
  if (declared && !tensor->graph->in_function
      && declared->rank == ds_analysis_get_value (namer->analysis, tensor)->shape.rank)
    add_uses (namer, tensor, declared->rank, declared->dims, FALSE);
}

static void
report_ambiguity (Namer *namer, const Use *first, const Use *use)
{
  DsAnalysis *analysis = namer->analysis;
  DsProblem *problem = g_hash_table_lookup (namer->ambiguous, use->name);

  if (!problem)
    {
      problem = ds_problem_say (
          analysis, DS_REASON_STALE, DS_SEVERITY_WARNING, use->tensor->producer, use->tensor,
          _ ("The file uses the name %s for two sizes that can differ: axis %d of %s and axis %d of %s."),
          use->name->text, first->axis, first->tensor->name, use->axis, use->tensor->name);
      problem->advice = _ ("The name is left out of the export. Name each size with --name.");
      ds_problem_affect (analysis, problem, first->tensor);
      g_hash_table_insert (namer->ambiguous, use->name, problem);
    }
  ds_problem_affect (analysis, problem, use->tensor);
}

static void
find_ambiguities (Namer *namer)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < namer->uses->len; i++)
    {
      Use *use = &g_array_index (namer->uses, Use, i);
      const Use *first = g_hash_table_lookup (firsts, use->name);

      if (!first)
        g_hash_table_insert (firsts, use->name, use);
      else if (!ds_proves_equal (first->size, use->size))
        report_ambiguity (namer, first, use);
    }
}

static void
define (Namer *namer, const Use *use, gboolean everywhere)
{
  DsLocalName local = { use->tensor, use->axis, use->name->text };

  if (!ds_is_identifier (use->name->text))
    return;
  if (g_hash_table_add (namer->defined, use->name))
    ds_algebra_alias (namer->analysis->algebra, use->name->text, use->size, everywhere);
  g_array_append_val (namer->local_names, local);
}

static const Use *
find_alias (const Namer *namer, const Use *use)
{
  return g_hash_table_lookup (namer->aliases, &use->size);
}

/* The first name of a size shows everywhere. Others, and names for an input dim, only where they stand. */
static void
apply (Namer *namer, Use *use)
{
  int number = ds_as_symbol (use->size);
  DsSymbol *symbol = number < 0 ? NULL : ds_find_symbol (namer->analysis, number);
  const Use *earlier = find_alias (namer, use);

  if ((symbol && symbol->status == DS_STATUS_SYMBOLIC)
      || (earlier && earlier->name != use->name && earlier->by_user == use->by_user))
    define (namer, use, FALSE);
  else if (!earlier)
    {
      g_hash_table_insert (namer->aliases, &use->size, use);
      if (symbol)
        ds_symbol_rename (use->size, use->name->text);
      else
        define (namer, use, TRUE);
    }
}

static void
apply_all (Namer *namer, gboolean by_user)
{
  for (guint i = 0; i < namer->uses->len; i++)
    {
      Use *use = &g_array_index (namer->uses, Use, i);

      if (use->by_user == by_user && !ds_is_int (use->size)
          && !g_hash_table_contains (namer->ambiguous, use->name))
        apply (namer, use);
    }
}

void
ds_name_dims (DsAnalysis *analysis, GPtrArray *tensors, GArray *local_names)
{
  g_autoptr (GArray) uses = g_array_new (FALSE, FALSE, sizeof (Use));
  g_autoptr (GHashTable) ambiguous = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) aliases = g_hash_table_new (ds_size_hash, ds_size_equal);
  g_autoptr (GHashTable) defined = g_hash_table_new (NULL, NULL);
  Namer namer = { analysis, uses, ambiguous, aliases, defined, local_names };

  for (guint i = 0; i < tensors->len; i++)
    collect_uses (&namer, tensors->pdata[i]);
  find_ambiguities (&namer);
  apply_all (&namer, TRUE);
  apply_all (&namer, FALSE);
}
