/* Finds which tensors of two models stand for each other, and what the edits did to the inputs. */
#include "compare/run/job.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "compare/diff/match.h"
#include "model/numbers.h"

static const DsGraph *
get_graph (const DsJob *job, int side)
{
  return job->subjects[side].model->graphs[0];
}

static void
find_partners (DsJob *job)
{
  DsModel *first = job->subjects[DS_SIDE_MODEL].model, *other = job->subjects[DS_SIDE_OTHER].model;
  g_autoptr (DsPairing) pairing = job->edited == NULL ? ds_pairing_new (first, other) : NULL;

  job->partners = ds_arena_array (job->arena, const DsTensor *, other->n_tensors + 1);
  for (guint i = 0; i < other->n_tensors; i++)
    job->partners[i] = pairing != NULL ? ds_pairing_get_tensor (pairing, DS_SIDE_OTHER, other->tensors[i])
                                       : ds_model_map_tensor (first, other->tensors[i]);
}

/* NULL unless every element is a known number. */
static DsSample *
read_constant (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsValue *value = tensor != NULL ? ds_analysis_get_value (analysis, tensor) : &ds_value_unknown;
  gint64 dims[DS_MAX_RANK];

  if (value->kind != DS_KIND_TENSOR || !ds_value_has_all_items (value) || !ds_elem_is_plain (value->elem))
    return NULL;
  for (int axis = 0; axis < value->shape.rank; axis++)
    dims[axis] = value->shape.dims[axis].constant;

  g_autoptr (DsSample) sample = ds_sample_new (ds_sample_carrier (value->elem), value->shape.rank, dims);
  if (!ds_sample_allocate (sample, sample->count * ds_elem_bits (sample->elem) / 8, NULL))
    return NULL;
  for (gint64 i = 0; i < sample->count; i++)
    {
      DsNumber number = { .integer = value->items[i].constant };

      if (ds_elem_is_float (value->elem) ? !ds_to_double (value->items[i], &number.real)
                                         : !ds_is_int (value->items[i]))
        return NULL;
      ds_number_store (number, sample->elem, sample->raw, i);
    }
  return g_steal_pointer (&sample);
}

/* An input that an edit, or the other model, makes a constant must be fed that constant. */
static DsSample *
find_constant (const DsJob *job, const DsTensor *first, const DsTensor *other)
{
  int side = first != NULL ? DS_SIDE_MODEL : DS_SIDE_OTHER;
  const DsTensor *input = first != NULL ? first : other;
  const DsSubject *opposite = &job->subjects[!side];

  if (input == NULL)
    return NULL;
  if (job->edited != NULL)
    return read_constant (job->edited, ds_model_map_tensor (ds_analysis_get_model (job->edited), input));

  DsSample *own = read_constant (job->subjects[side].analysis, input);
  if (own != NULL || opposite->analysis == NULL)
    return own;
  return read_constant (opposite->analysis, first != NULL && other != NULL
                                                ? other
                                                : g_hash_table_lookup (opposite->by_name, input->name));
}

static void
add_input (DsJob *job, const DsTensor *first, const DsTensor *other)
{
  DsInput input = { { first, other } };

  for (guint i = 0; i < job->inputs->len; i++)
    if (ds_job_input (job, i)->tensors[DS_SIDE_MODEL] == first
        && ds_job_input (job, i)->tensors[DS_SIDE_OTHER] == other)
      return;
  input.given = find_constant (job, first, other);
  input.is_constant = input.given != NULL;
  g_array_append_val (job->inputs, input);
}

/* Those that can be fed, but for the ones that are constants in the opposite model. */
static GPtrArray *
list_inputs (DsJob *job, int side)
{
  const DsGraph *graph = get_graph (job, side);
  const DsSubject *opposite = &job->subjects[!side];
  GPtrArray *inputs = g_ptr_array_new ();

  for (guint i = 0; i < graph->n_inputs; i++)
    {
      const DsTensor *input = graph->inputs[i];
      const DsTensor *namesake = opposite->analysis != NULL && job->edited == NULL
                                     ? g_hash_table_lookup (opposite->by_name, input->name)
                                     : NULL;

      if (input->role == DS_ROLE_CONSTANT)
        continue;
      if (namesake != NULL && namesake->role == DS_ROLE_CONSTANT)
        add_input (job, side == DS_SIDE_MODEL ? input : NULL, side == DS_SIDE_MODEL ? NULL : input);
      else
        g_ptr_array_add (inputs, (gpointer) input);
    }
  return inputs;
}

static int *
pair_ends (const GPtrArray *ends, const GPtrArray *others)
{
  return ds_pair_ends ((const DsTensor *const *) ends->pdata, ends->len,
                       (const DsTensor *const *) others->pdata, others->len);
}

static void
couple_inputs (DsJob *job)
{
  g_autoptr (GPtrArray) first = list_inputs (job, DS_SIDE_MODEL);
  g_autoptr (GPtrArray) other = job->partners != NULL ? list_inputs (job, DS_SIDE_OTHER) : g_ptr_array_new ();
  g_autofree int *places = pair_ends (other, first);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);

  for (guint i = 0; job->partners != NULL && i < other->len; i++)
    {
      const DsTensor *input = other->pdata[i];
      const DsTensor *partner = job->edited != NULL ? job->partners[input->id]
                                : places[i] >= 0    ? first->pdata[places[i]]
                                                    : NULL;

      add_input (job, partner, input);
      g_hash_table_add (taken, (gpointer) partner);
      if (partner == NULL && input->role == DS_ROLE_INPUT)
        ds_verdict_note (job->verdict, _ ("Only the other model has the input %s."), input->name);
    }
  for (guint i = 0; i < first->len; i++)
    if (!g_hash_table_contains (taken, first->pdata[i]))
      add_input (job, first->pdata[i], NULL);
}

static void
couple_outputs (DsJob *job)
{
  const DsGraph *first = get_graph (job, DS_SIDE_MODEL), *other = get_graph (job, DS_SIDE_OTHER);
  g_autofree int *places = ds_pair_ends (other->outputs, other->n_outputs, first->outputs, first->n_outputs);
  g_autofree gboolean *is_taken = g_new0 (gboolean, first->n_outputs + 1);
  const DsGraph *edited = job->edited != NULL ? ds_analysis_get_model (job->edited)->graphs[0] : NULL;

  for (guint i = 0; i < other->n_outputs; i++)
    {
      DsCouple output = { { places[i] >= 0 ? first->outputs[places[i]] : NULL, other->outputs[i] } };

      /* Simplifying may merge tensors, but keeps the outputs in their order. */
      if (edited != NULL && i < edited->n_outputs)
        output.tensors[DS_SIDE_MODEL] = ds_model_map_tensor (first->model, edited->outputs[i]);
      if (output.tensors[DS_SIDE_MODEL] == NULL || output.tensors[DS_SIDE_MODEL]->graph != first)
        ds_verdict_note (job->verdict, _ ("Not checked: the output %s, which the first model lacks."),
                         other->outputs[i]->name);
      else
        g_array_append_val (job->outputs, output);
      if (places[i] >= 0)
        is_taken[places[i]] = TRUE;
    }
  for (guint i = 0; edited == NULL && i < first->n_outputs; i++)
    if (!is_taken[i])
      g_array_append_vals (job->outputs, &(DsCouple){ { first->outputs[i] } }, 1);
}

/* Nothing in a model says which axis holds the samples, so this goes by what the user called it and else by
 * the custom: first, and 1 in a static export. */
static gboolean
is_batch (const char *symbol, int axis, gint64 size)
{
  if (symbol != NULL && g_regex_match_simple ("batch|^(b|bs|bsz|n)$", symbol, G_REGEX_CASELESS, 0))
    return TRUE;
  return axis == 0 && size == 1
         && (symbol == NULL || !g_regex_match_simple ("seq|time|len|frame|^t$", symbol, G_REGEX_CASELESS, 0));
}

static void
find_opened_axes (DsJob *job, const DsInput *input)
{
  const DsSubject *first = &job->subjects[DS_SIDE_MODEL], *other = &job->subjects[DS_SIDE_OTHER];

  for (int axis = 0; axis < ds_analysis_get_rank (first->analysis, input->tensors[DS_SIDE_MODEL]); axis++)
    {
      const char *symbol = ds_subject_find_symbol (other, input->tensors[DS_SIDE_OTHER], axis);
      gboolean was_named = ds_subject_find_symbol (first, input->tensors[DS_SIDE_MODEL], axis) != NULL;
      gint64 old, size;

      ds_analysis_get_dim (first->analysis, input->tensors[DS_SIDE_MODEL], axis, &old);
      ds_analysis_get_dim (other->analysis, input->tensors[DS_SIDE_OTHER], axis, &size);
      if (old >= 0 && (size != old || (symbol != NULL && !was_named)))
        g_array_append_vals (job->opened,
                             &(DsOpenedAxis){ input, axis, old, symbol, is_batch (symbol, axis, old) }, 1);
    }
}

static gboolean
check_ranks (const DsJob *job, const DsInput *input, GError **error)
{
  int first = ds_analysis_get_rank (job->subjects[DS_SIDE_MODEL].analysis, input->tensors[DS_SIDE_MODEL]);
  int other = ds_analysis_get_rank (job->subjects[DS_SIDE_OTHER].analysis, input->tensors[DS_SIDE_OTHER]);

  if (first < 0 || other < 0 || first == other)
    return TRUE;
  g_set_error (error, DS_ERROR, DS_ERROR_RUN,
               _ ("The models cannot be given the same inputs: %s has rank %d, and %s has rank %d."),
               input->tensors[DS_SIDE_MODEL]->name, first, input->tensors[DS_SIDE_OTHER]->name, other);
  return FALSE;
}

gboolean
ds_job_couple (DsJob *job, GError **error)
{
  if (job->subjects[DS_SIDE_OTHER].analysis != NULL)
    {
      find_partners (job);
      couple_outputs (job);
    }
  couple_inputs (job);
  for (guint i = 0; i < job->inputs->len; i++)
    {
      const DsInput *input = ds_job_input (job, i);

      if (input->tensors[DS_SIDE_MODEL] == NULL || input->tensors[DS_SIDE_OTHER] == NULL)
        continue;
      if (!check_ranks (job, input, error))
        return FALSE;
      if (job->edited != NULL)
        find_opened_axes (job, input);
    }
  return TRUE;
}
