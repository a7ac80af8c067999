/* The contents of the inputs: the user's own, or seeded ones that mean something. */
#include "compare/run/meaning.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "base/nearest.h"
#include "compare/run/noise.h"
#include "measure/sizes.h"
#include "model/numbers.h"

#include <math.h>

enum
{
  N_MEMBERS = 3, /* of a sequence */
  FREE_SIZE = 3, /* of a dim that nothing decides */
  FEW = 3,       /* integers that mean nothing known go up to this */
  PENALTY = -10000,
  WORD_SIZE = 8,
};

/* The user's files. */

static const DsTensor *
get_lead (const DsInput *input, int *side)
{
  *side = input->tensors[DS_SIDE_MODEL] != NULL ? DS_SIDE_MODEL : DS_SIDE_OTHER;
  return input->tensors[*side];
}

static DsInput *
find_input (DsJob *job, const char *name, const char *file, GError **error)
{
  DsNearest nearest = { name };
  DsInput *only = NULL;
  guint n_needed = 0;

  for (guint i = 0; i < job->inputs->len; i++)
    {
      DsInput *input = ds_job_input (job, i);

      for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER && !input->is_constant; side++)
        if (input->tensors[side] != NULL && g_str_equal (input->tensors[side]->name, name))
          return input;
        else if (input->tensors[side] != NULL)
          ds_nearest_offer (&nearest, input->tensors[side]->name);
      if (!input->is_constant && !ds_input_has_default (input) && n_needed++ == 0)
        only = input;
    }
  if (*name == '\0' && n_needed == 1)
    return only;
  if (*name == '\0')
    g_set_error (
        error, DS_ERROR, DS_ERROR_RUN,
        _ ("It is not clear which input %s is for. Name the file after it, or give it as INPUT=FILE."), file);
  else if (nearest.best != NULL)
    g_set_error (error, DS_ERROR, DS_ERROR_RUN, _ ("%s is for “%s”, which is no input. The nearest is “%s”."),
                 file, ds_quote_line (job->arena, name), ds_quote_line (job->arena, nearest.best));
  else
    g_set_error (error, DS_ERROR, DS_ERROR_RUN, _ ("%s cannot be fed, since the model has no inputs."), file);
  return NULL;
}

static gboolean
fits_fixed_dims (const DsAnalysis *analysis, const DsTensor *tensor, const DsSample *sample)
{
  int rank = ds_analysis_get_rank (analysis, tensor);

  for (int axis = 0; axis < rank && rank == sample->rank; axis++)
    {
      gint64 size;

      ds_analysis_get_dim (analysis, tensor, axis, &size);
      if (size >= 0 && size != sample->dims[axis])
        return FALSE;
    }
  return rank < 0 || rank == sample->rank;
}

static gboolean
give (DsJob *job, const char *name, DsSample *sample, const char *file, GError **error)
{
  DsInput *input = find_input (job, name, file, error);
  int side;

  if (input == NULL)
    return FALSE;

  const DsTensor *tensor = get_lead (input, &side);
  const DsAnalysis *analysis = job->subjects[side].analysis;
  const DsValue *value = ds_analysis_get_value (analysis, tensor);
  gboolean fits =
      fits_fixed_dims (analysis, tensor, sample)
      || (job->opened->len > 0 && input->tensors[DS_SIDE_OTHER] != NULL
          && fits_fixed_dims (job->subjects[DS_SIDE_OTHER].analysis, input->tensors[DS_SIDE_OTHER], sample));

  ds_sample_unref (input->given);
  input->given = NULL;
  if (fits && sample->raw != NULL && value->kind != DS_KIND_SEQUENCE)
    input->given = ds_sample_convert (sample, value->elem != DS_ELEM_UNKNOWN ? ds_sample_carrier (value->elem)
                                                                             : sample->elem);
  if (input->given != NULL)
    return TRUE;

  g_autofree char *found = ds_sample_format_shape (sample);
  g_autofree char *wanted = ds_analysis_format_shape (analysis, tensor);
  const char *type = ds_analysis_get_type_name (analysis, tensor);

  g_set_error (error, DS_ERROR, DS_ERROR_RUN,
               _ ("%s holds %s%s, which does not fit the input %s: that is %s%s."), file,
               ds_elem_name (sample->elem), found, ds_quote_line (job->arena, tensor->name),
               type != NULL ? type : "", wanted);
  return FALSE;
}

/* The input that a file such as "mask.npy" is named after, or "". */
static const char *
find_namesake (const DsJob *job, const char *file)
{
  g_autofree char *stem = g_path_get_basename (file);
  char *dot = strrchr (stem, '.');

  if (dot != NULL)
    *dot = '\0';

  const DsTensor *tensor = g_hash_table_lookup (job->subjects[DS_SIDE_MODEL].by_name, stem);
  return tensor != NULL && tensor->graph->owner == NULL && tensor->role == DS_ROLE_INPUT ? tensor->name : "";
}

static gboolean
read_feed (DsJob *job, const DsFeed *feed, GError **error)
{
  g_autofree char *file = g_filename_display_name (feed->path);
  g_autoptr (DsSource) source = ds_source_open (feed->path, NULL, NULL, error);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GHashTable) arrays =
      source != NULL ? ds_runtime_read (job->runtime, feed->path, &failure) : NULL;

  if (ds_is_refusal (failure))
    g_set_error (
        error, DS_ERROR, DS_ERROR_RUN,
        _ ("%s is no .npy or .npz file of plain arrays, as numpy.save() and numpy.savez() write them."),
        file);
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  if (arrays == NULL)
    return FALSE;

  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (arrays), (GCompareFunc) strcmp);
  gboolean is_single = g_hash_table_size (arrays) == 1;

  if (names == NULL || (feed->input != NULL && !is_single && !g_hash_table_contains (arrays, feed->input)))
    {
      g_set_error (error, DS_ERROR, DS_ERROR_RUN, _ ("%s holds no array that is named after the input."),
                   file);
      return FALSE;
    }
  if (feed->input != NULL)
    return give (job, feed->input, g_hash_table_lookup (arrays, is_single ? names->data : feed->input), file,
                 error);
  if (g_hash_table_contains (arrays, ""))
    return give (job, find_namesake (job, file), g_hash_table_lookup (arrays, ""), file, error);
  for (const GList *name = names; name != NULL; name = name->next)
    if (!give (job, name->data, g_hash_table_lookup (arrays, name->data), file, error))
      return FALSE;
  return TRUE;
}

gboolean
ds_job_read_feeds (DsJob *job, GError **error)
{
  for (guint i = 0; i < job->runner->feeds->len; i++)
    if (!read_feed (job, job->runner->feeds->pdata[i], error))
      return FALSE;
  return TRUE;
}

/* Seeded contents. */

typedef struct
{
  DsMeaning meaning;
  DsNoise noise;
  gboolean is_odd; /* runs take turns between signed and positive reals, and between true and false */
  gint64 n_on;     /* in the current row of a mask */
} Maker;

/* Rows end in a little padding, as a tokenizer's do. Fused attention takes no other mask. */
static gboolean
make_flag (Maker *maker, const DsSample *sample, gint64 index)
{
  int axis = sample->rank - 1;

  /* A mask such as [batch, length, 1] is broadcast along its last axes. */
  while (axis > 1 && sample->dims[axis] == 1)
    axis--;

  gint64 length = axis >= 0 ? sample->dims[axis] : 1;
  gint64 most_off = length > 1 ? MAX (length / 4, 1) : 0;

  if (sample->count == 1 && sample->elem == DS_ELEM_BOOL && sample->rank < 2)
    return !maker->is_odd;
  if (index % length == 0)
    maker->n_on = length - (index == 0 ? most_off : ds_noise_below (&maker->noise, most_off + 1));
  return index % length < maker->n_on;
}

static double
make_number (Maker *maker, const DsSample *sample, gint64 index)
{
  gint64 number = maker->meaning.number;

  switch (maker->meaning.kind)
    {
    case DS_MEANING_EXACT:
      return (double) number;
    case DS_MEANING_INDEX:
      return (double) ds_noise_below (&maker->noise, number);
    case DS_MEANING_LENGTH:
      return (double) (number - (index > 0 ? ds_noise_below (&maker->noise, (number + 1) / 2) : 0));
    case DS_MEANING_MASK:
      return make_flag (maker, sample, index);
    case DS_MEANING_PENALTY:
      return make_flag (maker, sample, index) ? 0 : PENALTY;
    default:
      break;
    }
  if (!ds_elem_is_float (sample->elem))
    return (double) (ds_elem_bits (sample->elem) == 8 ? ds_noise_below (&maker->noise, 256)
                                                      : 1 + ds_noise_below (&maker->noise, FEW));

  /* A lone number is mostly a rate, a scale or a threshold. */
  if (maker->meaning.kind == DS_MEANING_POSITIVE || sample->count == 1)
    return (1 + ds_noise_real (&maker->noise)) / 2;
  if (maker->is_odd)
    return ds_noise_real (&maker->noise);

  /* A bell of deviation 1, which reaches the bends of activations. */
  return 2 * (ds_noise_real (&maker->noise) + ds_noise_real (&maker->noise) + ds_noise_real (&maker->noise))
         - 3;
}

static void
fill_with_words (Maker *maker, DsSample *sample)
{
  static const char words[][WORD_SIZE] = { "the", "red", "cat", "sat on", "A mat", "blue", "7", "café" };
  char *end = (char *) sample->raw;

  for (gint64 i = 0; i < sample->count; i++)
    end = g_stpcpy (end, words[ds_noise_below (&maker->noise, G_N_ELEMENTS (words))]) + 1;
  sample->size = end - (char *) sample->raw;
}

static DsSample *
make_tensor (Maker *maker, DsElem elem, int rank, const gint64 *dims, GError **error)
{
  g_autoptr (DsSample) sample = ds_sample_new (ds_sample_carrier (elem), rank, dims);
  gsize width = elem == DS_ELEM_STRING ? WORD_SIZE : ds_elem_bits (sample->elem) / 8, size;

  if (!ds_sample_allocate (sample, g_size_checked_mul (&size, sample->count, width) ? size : G_MAXSIZE,
                           error))
    return NULL;
  if (elem == DS_ELEM_STRING)
    fill_with_words (maker, sample);
  for (gint64 i = 0; i < sample->count && ds_elem_is_plain (sample->elem); i++)
    {
      double number = make_number (maker, sample, i);

      ds_number_store (ds_elem_is_float (sample->elem) ? (DsNumber){ .real = number }
                                                       : (DsNumber){ .integer = (gint64) number },
                       sample->elem, sample->raw, i);
    }
  return g_steal_pointer (&sample);
}

static DsSample *
make_sequence (Maker *maker, DsElem elem, int rank, const gint64 *dims, GError **error)
{
  g_autoptr (DsSample) sequence = ds_sample_new_sequence ();

  while (sequence->members->len < N_MEMBERS)
    {
      DsSample *member = make_tensor (maker, elem, rank, dims, error);

      if (member == NULL)
        return NULL;
      g_ptr_array_add (sequence->members, member);
    }
  return g_steal_pointer (&sequence);
}

/* The other model decides where the first lacks the input, its size or its rank. */
static int
choose_side (const DsJob *job, const DsRunPlan *plan, const DsInput *input)
{
  const DsTensor *first = input->tensors[DS_SIDE_MODEL];

  if (input->tensors[DS_SIDE_OTHER] == NULL)
    return DS_SIDE_MODEL;
  return first == NULL || plan->n_samples != 1
                 || ds_analysis_get_rank (job->subjects[DS_SIDE_MODEL].analysis, first) < 0
             ? DS_SIDE_OTHER
             : DS_SIDE_MODEL;
}

/* An input that an edit tied to dims must be fed what the result computes in its place. */
static void
fill_if_tied (const DsJob *job, const DsRunPlan *plan, const DsInput *input, DsSample *sample)
{
  const DsTensor *heir =
      job->edited != NULL && input->tensors[DS_SIDE_OTHER] == NULL
          ? ds_model_map_tensor (ds_analysis_get_model (job->edited), input->tensors[DS_SIDE_MODEL])
          : NULL;

  if (heir == NULL || heir->producer == NULL || sample->members != NULL)
    return;

  const DsValue *value = ds_analysis_get_value (job->edited, heir);
  DsList items = { value->items != NULL ? ds_shape_count_items (value->shape) : 0, value->items };

  for (gint64 i = 0; i < sample->count; i++)
    {
      DsExpr item = value->extremes != NULL ? value->extremes->most
                                            : ds_list_item (items, (int) (i % MAX (items.length, 1)));
      gint64 size;

      if (ds_sizes_evaluate (plan->sizes[DS_SIDE_OTHER], job->edited, item, &size))
        ds_number_store (ds_elem_is_float (sample->elem) ? (DsNumber){ .real = (double) size }
                                                         : (DsNumber){ .integer = size },
                         sample->elem, sample->raw, i);
    }
}

static gboolean
make_input (DsJob *job, const DsRunPlan *plan, guint index, guint seed, gboolean all_new, DsSample **sample,
            GError **error)
{
  const DsInput *input = ds_job_input (job, index);
  int side = choose_side (job, plan, input);
  const DsSubject *subject = &job->subjects[side];
  const DsTensor *tensor = input->tensors[side];
  const DsValue *value = ds_analysis_get_value (subject->analysis, tensor),
                *inner = ds_value_innermost (value);
  const DsSample *given = input->given;
  int rank = inner->shape.rank < 0 && given != NULL ? MIN (given->rank, DS_MAX_RANK) : inner->shape.rank;
  DsElem elem = inner->elem == DS_ELEM_UNKNOWN && given != NULL ? given->elem : inner->elem;
  gint64 dims[DS_MAX_RANK];

  for (int axis = 0; axis < rank; axis++)
    if ((dims[axis] = ds_subject_get_dim (subject, tensor, axis, plan->sizes[side])) < 0)
      dims[axis] = given != NULL && axis < given->rank ? given->dims[axis] : FREE_SIZE;
  if (given != NULL && (input->is_constant || (!all_new && ds_sample_has_dims (given, rank, dims))))
    return (*sample = ds_sample_ref (input->given)) != NULL;
  if (ds_input_has_default (input) || (ds_input_is_cut (input) && plan->n_samples > 0))
    return TRUE;
  if (rank < 0 || elem == DS_ELEM_UNKNOWN || value->kind == DS_KIND_MAP)
    {
      g_set_error (error, DS_ERROR, DS_ERROR_RUN,
                   _ ("The input %s is no tensor of a known type and rank, so its contents must be given."),
                   ds_quote_line (job->arena, tensor->name));
      return FALSE;
    }

  Maker maker = { ds_subject_find_meaning (subject, tensor, plan->sizes[side]), ds_noise_new (seed, index),
                  seed % 2 != 0 };
  *sample = (value->kind == DS_KIND_SEQUENCE ? make_sequence : make_tensor) (&maker, elem, rank, dims, error);
  if (*sample != NULL)
    fill_if_tied (job, plan, input, *sample);
  return *sample != NULL;
}

GPtrArray *
ds_job_make_inputs (DsJob *job, const DsRunPlan *plan, guint seed, gboolean all_new, GError **error)
{
  g_autoptr (GPtrArray) samples = g_ptr_array_new_with_free_func (ds_sample_unref);

  for (guint i = 0; i < job->inputs->len; i++)
    {
      DsSample *sample = NULL;

      if (!make_input (job, plan, i, seed, all_new, &sample, error))
        return NULL;
      g_ptr_array_add (samples, sample);
    }
  return g_steal_pointer (&samples);
}
