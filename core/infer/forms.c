/* Gives every tensor its final dims, their text and its status, and tells each cause what it affects. */
#include "infer/state.h"

#define CACHE_SIZE 256

typedef struct
{
  DsExpr size;
  const DsForm *form;
} Entry;

typedef struct
{
  DsAnalysis *analysis;
  Entry cache[CACHE_SIZE]; /* a model has few distinct dims, so this answers nearly every lookup */
  GHashTable *forms;       /* DsExpr -> DsForm */
  GHashTable *lookalikes;  /* fingerprint -> DsForm */
  gint64 *samples;         /* a value for each symbol */
  guint n_samples;
} Finisher;

/* Different formulas can be equal. Those that agree on one arbitrary sample are worth a proof. */
static const DsForm *
find_equal_form (Finisher *finisher, const DsForm *form)
{
  const DsScope sampled = { .n_symbols = finisher->n_samples };
  const DsForm *other;
  gint64 fingerprint;

  if (ds_is_int (form->size) || !ds_scope_is_invariant (&sampled, form->size)
      || !ds_evaluate (form->size, finisher->samples, &fingerprint))
    return NULL;
  other = g_hash_table_lookup (finisher->lookalikes, &fingerprint);
  if (!other)
    g_hash_table_insert (finisher->lookalikes, g_memdup2 (&fingerprint, sizeof fingerprint), (gpointer) form);
  return other && ds_proves_equal (other->size, form->size) ? other : NULL;
}

static const DsForm *
make_form (Finisher *finisher, DsExpr size)
{
  DsAnalysis *analysis = finisher->analysis;
  const DsForm *known = g_hash_table_lookup (finisher->forms, &size);
  DsForm *form;

  if (known)
    return known;
  form = ds_arena_array (analysis->arena, DsForm, 1);
  form->size = size;
  known = find_equal_form (finisher, form);
  if (!known)
    form->text = ds_print (analysis->algebra, size);
  g_hash_table_insert (finisher->forms, &form->size, (gpointer) (known ? known : form));
  return known ? known : form;
}

static const DsForm *
find_form (Finisher *finisher, DsExpr size)
{
  Entry *entry = &finisher->cache[ds_size_hash (&size) % CACHE_SIZE];

  if (!entry->form || !ds_size_equal (&entry->size, &size))
    *entry = (Entry){ size, make_form (finisher, ds_simplify (size)) };
  return entry->form;
}

static DsStatus
size_status (DsExpr size)
{
  guint kinds;

  if (ds_is_int (size) || ds_is_unknown (size))
    return DS_STATUS_STATIC;
  kinds = ds_symbol_kinds (size);
  if (kinds & DS_SYMBOL_LOST)
    return DS_STATUS_UNKNOWN;
  return kinds & DS_SYMBOL_DATA ? DS_STATUS_DATA_DEPENDENT : DS_STATUS_SYMBOLIC;
}

static DsExpr
raise_status (DsExpr size, gpointer data)
{
  DsStatus *status = data;

  *status = MAX (*status, size_status (ds_simplify (size)));
  return size;
}

static DsStatus
structure_status (DsAnalysis *analysis, const DsSlot *slot)
{
  const DsValue *inner = ds_value_innermost (slot->value);
  DsStatus status = DS_STATUS_STATIC;

  if (slot->value->container)
    ds_value_map (analysis->arena, slot->value, raise_status, &status);
  if (!slot->cause)
    return status;
  if (inner->elem && inner->shape.rank >= 0 && ds_problem_is_data (slot->cause))
    return MAX (status, DS_STATUS_DATA_DEPENDENT);
  return DS_STATUS_UNKNOWN;
}

static void
finish_tensor (Finisher *finisher, const DsTensor *tensor)
{
  DsAnalysis *analysis = finisher->analysis;
  DsSlot *slot = ds_slot (analysis, tensor);
  DsShape shape = ds_value_innermost (slot->value)->shape;
  DsStatus status = structure_status (analysis, slot);

  if (shape.rank > 0)
    slot->forms = ds_arena_array (analysis->arena, const DsForm *, shape.rank);
  for (int axis = 0; axis < shape.rank; axis++)
    {
      slot->forms[axis] = find_form (finisher, shape.dims[axis]);
      status = MAX (status, size_status (slot->forms[axis]->size));
    }
  slot->status = tensor->producer && analysis->failures[tensor->producer->id] ? DS_STATUS_CONFLICT : status;
}

static void
tell_causes (DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsSlot *slot = ds_slot (analysis, tensor);
  const DsContainer *container = slot->value->container;

  if (slot->status == DS_STATUS_CONFLICT)
    ds_problem_affect (analysis, analysis->failures[tensor->producer->id], tensor);
  if (slot->cause)
    ds_problem_affect (analysis, slot->cause, tensor);
  for (int axis = 0; axis < ds_analysis_get_rank (analysis, tensor); axis++)
    ds_note_symbols (analysis, tensor, axis, slot->forms[axis]->size);
  if (container)
    ds_note_symbols (analysis, tensor, -1, ds_simplify (container->length));
}

static gint64 *
new_samples (guint count)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  gint64 *samples = g_new (gint64, count + 1);

  for (guint i = 0; i < count; i++)
    samples[i] = g_rand_int_range (random, 1000, 9000);
  return samples;
}

static void
apply_local_names (DsAnalysis *analysis, GArray *local_names)
{
  for (guint i = 0; i < local_names->len; i++)
    {
      const DsLocalName *local = &g_array_index (local_names, DsLocalName, i);
      const DsForm **form = &ds_slot (analysis, local->tensor)->forms[local->axis];

      *form = ds_arena_copy (analysis->arena, &(DsForm){ (*form)->size, local->name }, sizeof (DsForm));
    }
}

void
ds_finish_tensors (DsAnalysis *analysis, GPtrArray *tensors, GArray *local_names)
{
  guint n_symbols = ds_algebra_count_symbols (analysis->algebra);
  g_autoptr (GHashTable) forms = g_hash_table_new (ds_size_hash, ds_size_equal);
  g_autoptr (GHashTable) lookalikes = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autofree gint64 *samples = new_samples (n_symbols);
  Finisher finisher = { analysis, .forms = forms, .lookalikes = lookalikes, samples, n_symbols };

  for (guint i = 0; i < tensors->len; i++)
    {
      const DsTensor *tensor = tensors->pdata[i];
      const DsSlot *slot = ds_slot (analysis, tensor);

      finish_tensor (&finisher, tensor);
      if (slot->status >= DS_STATUS_DATA_DEPENDENT)
        tell_causes (analysis, tensor);
      if (tensor->role != DS_ROLE_CONSTANT)
        analysis->counts[slot->status]++;
    }
  apply_local_names (analysis, local_names);
}
