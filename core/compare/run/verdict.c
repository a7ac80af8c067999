/* What runs have shown: the verdict, its runs and its readings. */
#include "compare/run/verdict.h"

#include "base/i18n.h"
#include "base/quote.h"

#include <math.h>

enum
{
  MOST_LISTED = 4,
};

G_DEFINE_BOXED_TYPE (DsVerdict, ds_verdict, ds_verdict_ref, ds_verdict_unref)

static void
run_clear (gpointer data)
{
  DsRun *run = data;

  ds_sizes_free (run->sizes);
  g_ptr_array_unref (run->outputs);
}

DsVerdict *
ds_verdict_new (DsModel *first, DsModel *other)
{
  DsVerdict *verdict = g_atomic_rc_box_new0 (DsVerdict);

  verdict->arena = ds_arena_new ();
  verdict->models[0] = ds_model_ref (first);
  verdict->models[1] = other != NULL ? ds_model_ref (other) : NULL;
  verdict->outcome = DS_OUTCOME_UNPROVED;
  verdict->notes = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  verdict->runs = g_ptr_array_new_with_free_func (run_clear);
  verdict->readings = g_hash_table_new (NULL, NULL);
  return verdict;
}

static void
verdict_clear (gpointer data)
{
  DsVerdict *verdict = data;

  g_hash_table_unref (verdict->readings);
  g_ptr_array_unref (verdict->runs);
  g_ptr_array_unref (verdict->notes);
  ds_model_unref (verdict->models[0]);
  g_clear_pointer (&verdict->models[1], ds_model_unref);
  ds_arena_free (verdict->arena);
}

void
ds_verdict_settle (DsVerdict *verdict, DsOutcome outcome, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  verdict->outcome = outcome;
  verdict->message = ds_arena_vprintf (verdict->arena, format, arguments);
  va_end (arguments);
}

void
ds_verdict_add_detail (DsVerdict *verdict, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  const char *detail = ds_arena_vprintf (verdict->arena, format, arguments);
  va_end (arguments);
  verdict->message = ds_arena_printf (verdict->arena, "%s\n%s", verdict->message, detail);
}

void
ds_verdict_note (DsVerdict *verdict, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  char *note = ds_arena_vprintf (verdict->arena, format, arguments);
  va_end (arguments);
  if (!g_ptr_array_find_with_equal_func (verdict->notes, note, g_str_equal, NULL))
    g_ptr_array_add (verdict->notes, note);
}

void
ds_verdict_blame (DsVerdict *verdict, const DsReading *reading)
{
  const DsTensor *first = reading->tensors[DS_SIDE_MODEL], *other = reading->tensors[DS_SIDE_OTHER];
  const DsTensor *tensor = other != NULL && (other->producer != NULL || first == NULL) ? other : first;
  const DsNode *node = tensor->producer;
  const char *name = ds_quote_line (verdict->arena, tensor->name);

  verdict->first_difference = reading;
  verdict->node = node;
  if (node != NULL)
    ds_verdict_add_detail (verdict, _ ("The first tensor that differs is %s, at %s (%s)."), name,
                           ds_quote_line (verdict->arena, node->name),
                           ds_quote_line (verdict->arena, node->op));
  else
    ds_verdict_add_detail (verdict, _ ("The first tensor that differs is %s."), name);
  ds_verdict_add_detail (verdict, "%s",
                         reading->difference != NULL
                             ? reading->difference
                             : _ ("It is still within the tolerance there, and the error grows."));
}

DsRun *
ds_verdict_add_run (DsVerdict *verdict, DsSizes *sizes, const char *title)
{
  DsRun *run = ds_arena_array (verdict->arena, DsRun, 1);

  *run = (DsRun){ DS_OUTCOME_UNPROVED, FALSE, ds_arena_strdup (verdict->arena, title), "", sizes,
                  g_ptr_array_new () };
  g_ptr_array_add (verdict->runs, run);
  return run;
}

void
ds_run_set_refused (DsVerdict *verdict, DsRun *run, DsOutcome outcome, const GError *refusal)
{
  run->outcome = outcome;
  run->message = ds_arena_strdup (verdict->arena, refusal->message);
}

DsReading *
ds_reading_new (DsVerdict *verdict, const DsTensor *first, const DsTensor *other)
{
  DsReading *reading = ds_arena_array (verdict->arena, DsReading, 1);

  *reading = (DsReading){ { first, other } };
  for (guint i = 0; i < DS_N_FIGURES; i++)
    reading->figures[i] = NAN;
  return reading;
}

void
ds_verdict_keep (DsVerdict *verdict, const DsReading *reading)
{
  for (guint i = 0; i < G_N_ELEMENTS (reading->tensors); i++)
    if (reading->tensors[i] != NULL)
      g_hash_table_insert (verdict->readings, (gpointer) reading->tensors[i], (gpointer) reading);
}

const char *
ds_verdict_list_names (DsVerdict *verdict, const GPtrArray *tensors)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_shown = MIN (tensors->len, MOST_LISTED), n_more = tensors->len - n_shown;

  for (guint i = 0; i < n_shown; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", ds_tensor_get_name (tensors->pdata[i]));
  if (n_more == 0)
    return ds_arena_strdup (verdict->arena, names->str);
  return ds_arena_printf (verdict->arena, ds_ngettext ("%s and %u more", "%s and %u more", n_more),
                          names->str, n_more);
}

DsVerdict *
ds_verdict_ref (DsVerdict *verdict)
{
  g_return_val_if_fail (verdict != NULL, NULL);
  return g_atomic_rc_box_acquire (verdict);
}

void
ds_verdict_unref (DsVerdict *verdict)
{
  g_return_if_fail (verdict != NULL);
  g_atomic_rc_box_release_full (verdict, verdict_clear);
}

DsOutcome
ds_verdict_get_outcome (const DsVerdict *verdict)
{
  g_return_val_if_fail (verdict != NULL, DS_OUTCOME_UNPROVED);
  return verdict->outcome;
}

const char *
ds_verdict_get_message (const DsVerdict *verdict)
{
  g_return_val_if_fail (verdict != NULL, NULL);
  return verdict->message;
}

const char *const *
ds_verdict_get_notes (const DsVerdict *verdict)
{
  g_return_val_if_fail (verdict != NULL, NULL);
  return (const char *const *) verdict->notes->pdata;
}

const DsNode *
ds_verdict_get_node (const DsVerdict *verdict)
{
  g_return_val_if_fail (verdict != NULL, NULL);
  return verdict->node;
}

const DsRun *const *
ds_verdict_get_runs (const DsVerdict *verdict, guint *count)
{
  g_return_val_if_fail (verdict != NULL && count != NULL, NULL);
  *count = verdict->runs->len;
  return (const DsRun *const *) verdict->runs->pdata;
}

const DsReading *
ds_verdict_get_first_difference (const DsVerdict *verdict)
{
  g_return_val_if_fail (verdict != NULL, NULL);
  return verdict->first_difference;
}

const DsReading *
ds_verdict_get_first_nonfinite (const DsVerdict *verdict)
{
  g_return_val_if_fail (verdict != NULL, NULL);
  return verdict->first_nonfinite;
}

const DsReading *
ds_verdict_find_reading (const DsVerdict *verdict, const DsTensor *tensor)
{
  g_return_val_if_fail (verdict != NULL && tensor != NULL, NULL);
  return g_hash_table_lookup (verdict->readings, tensor);
}

DsOutcome
ds_run_get_outcome (const DsRun *run)
{
  g_return_val_if_fail (run != NULL, DS_OUTCOME_UNPROVED);
  return run->outcome;
}

const char *
ds_run_get_title (const DsRun *run)
{
  g_return_val_if_fail (run != NULL, NULL);
  return run->title;
}

const char *
ds_run_get_message (const DsRun *run)
{
  g_return_val_if_fail (run != NULL, NULL);
  return run->message;
}

gboolean
ds_run_is_optimized (const DsRun *run)
{
  g_return_val_if_fail (run != NULL, FALSE);
  return run->is_optimized;
}

const DsSizes *
ds_run_get_sizes (const DsRun *run)
{
  g_return_val_if_fail (run != NULL, NULL);
  return run->sizes;
}

const DsReading *const *
ds_run_get_outputs (const DsRun *run, guint *count)
{
  g_return_val_if_fail (run != NULL && count != NULL, NULL);
  *count = run->outputs->len;
  return (const DsReading *const *) run->outputs->pdata;
}

const DsTensor *
ds_reading_get_tensor (const DsReading *reading)
{
  g_return_val_if_fail (reading != NULL, NULL);
  return reading->tensors[0];
}

const DsTensor *
ds_reading_get_other_tensor (const DsReading *reading)
{
  g_return_val_if_fail (reading != NULL, NULL);
  return reading->tensors[1];
}

const char *
ds_reading_get_difference (const DsReading *reading)
{
  g_return_val_if_fail (reading != NULL, NULL);
  return reading->difference;
}

double
ds_reading_get_figure (const DsReading *reading, DsFigure which)
{
  g_return_val_if_fail (reading != NULL && (guint) which < DS_N_FIGURES, NAN);
  return reading->figures[which];
}

const char *
ds_reading_get_shape (const DsReading *reading)
{
  g_return_val_if_fail (reading != NULL, NULL);
  return reading->shape;
}

const char *
ds_reading_get_declaration (const DsReading *reading)
{
  g_return_val_if_fail (reading != NULL, NULL);
  return reading->declaration;
}
