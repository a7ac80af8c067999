/* Compares what the callers of two models see: their inputs and outputs. */
#include "compare/diff/entries.h"

#include "base/i18n.h"

/* The inputs, or the outputs. */
typedef struct
{
  DsComparison *comparison;
  gboolean are_inputs;
  const DsTensor *const *tensors[2];
  guint counts[2];
} Ends;

static DsDiffEntry *
start_entry (const Ends *ends, DsDiffKind kind, const DsTensor *tensor)
{
  return ends->are_inputs ? ds_entry_new (kind, DS_POSITION_FIRST, _ ("Input"), tensor->name)
                          : ds_entry_new (kind, DS_POSITION_LAST, _ ("Output"), tensor->name);
}

static void
keep_entry (const Ends *ends, DsDiffEntry *entry, const DsTensor *tensor, const DsTensor *other)
{
  if (tensor != NULL && entry->tensors[0]->len == 0)
    g_ptr_array_add (entry->tensors[0], (gpointer) tensor);
  if (other != NULL && entry->tensors[1]->len == 0)
    g_ptr_array_add (entry->tensors[1], (gpointer) other);
  if (tensor != NULL && ends->are_inputs)
    ends->comparison->input_entries[tensor->id] = entry;
  g_ptr_array_add (ends->comparison->diff->entries, entry);
}

/* Old formats list every weight as an input, which no caller feeds. */
static gboolean
is_listed_weight (const Ends *ends, DsSide side, const DsTensor *tensor)
{
  const DsTensor *partner = ds_pairing_get_tensor (ends->comparison->diff->pairing, side, tensor);

  return ends->are_inputs
         && (tensor->role == DS_ROLE_CONSTANT
             || (tensor->role == DS_ROLE_DEFAULT && partner != NULL && partner->role == DS_ROLE_DEFAULT));
}

static void
tell_single (const Ends *ends, DsSide side, const DsTensor *tensor)
{
  if (is_listed_weight (ends, side, tensor))
    return;

  DsDiffEntry *entry = start_entry (ends, side == DS_SIDE_MODEL ? DS_DIFF_REMOVED : DS_DIFF_ADDED, tensor);
  ds_entry_add (entry, "", ds_diff_format_type (ends->comparison->diff, side, tensor));
  if (ends->are_inputs && tensor->role == DS_ROLE_DEFAULT)
    g_string_printf (entry->gist, "%d", entry->kind);
  keep_entry (ends, entry, side == DS_SIDE_MODEL ? tensor : NULL, side == DS_SIDE_OTHER ? tensor : NULL);
}

static const char *
name_source (const DsTensor *tensor)
{
  return tensor->producer != NULL ? tensor->producer->name : tensor->name;
}

static void
compare_origins (const Ends *ends, DsDiffEntry *entry, const DsTensor *tensor, const DsTensor *other)
{
  const DsDiff *diff = ends->comparison->diff;

  if (ends->are_inputs)
    {
      /* An edit may have given one a value. */
      g_autofree char *before = ds_analysis_format_contents (diff->analyses[0], tensor);
      g_autofree char *after = ds_analysis_format_contents (diff->analyses[1], other);

      ds_entry_add_change (entry, _ ("value"), before != NULL ? before : _ ("not set"),
                           after != NULL ? after : _ ("not set"));
      if ((tensor->role == DS_ROLE_INPUT) != (other->role == DS_ROLE_INPUT))
        ds_entry_add (
            entry, NULL,
            g_strdup (tensor->role == DS_ROLE_INPUT ? _ ("has a default now") : _ ("has no default now")));
    }
  else if (!ds_diff_is_in_region (diff, 0, tensor) && !ds_diff_is_in_region (diff, 1, other)
           && (tensor->role != other->role || ds_pairing_get_tensor (diff->pairing, 0, tensor) != other))
    ds_entry_add (
        entry, "",
        g_strdup_printf (_ ("comes from %s in place of %s"), name_source (other), name_source (tensor)));
}

static void
compare_end (const Ends *ends, const DsTensor *tensor, const DsTensor *other)
{
  const DsDiff *diff = ends->comparison->diff;
  g_autoptr (DsDiffEntry) entry = start_entry (ends, DS_DIFF_CHANGED, tensor);

  if (!g_str_equal (tensor->name, other->name))
    ds_entry_add (entry, "", g_strdup_printf (_ ("renamed to %s"), other->name));
  if (!ds_tensor_is_stored (tensor) || !ds_tensor_is_stored (other))
    {
      g_autofree char *before = ds_diff_format_type (diff, 0, tensor);
      g_autofree char *after = ds_diff_format_type (diff, 1, other);

      if (!ds_diff_have_same_type (diff, tensor, other))
        ds_entry_add (entry, NULL, g_strdup_printf ("%s → %s", before, after));
      compare_origins (ends, entry, tensor, other);
    }
  else if (!ends->are_inputs)
    ds_compare_constants (ends->comparison, entry, _ ("value"), tensor, other);
  if (entry->details->len > 0)
    keep_entry (ends, g_steal_pointer (&entry), tensor, other);
}

static void
compare_lists (const Ends *ends)
{
  g_autofree int *partners =
      ds_pair_ends (ends->tensors[0], ends->counts[0], ends->tensors[1], ends->counts[1]);
  g_autofree gboolean *is_taken = g_new0 (gboolean, ends->counts[1] + 1);
  gboolean is_in_order = TRUE;
  int last = -1;

  for (guint i = 0; i < ends->counts[0]; i++)
    {
      const DsTensor *tensor = ends->tensors[0][i];

      if (partners[i] < 0)
        {
          tell_single (ends, 0, tensor);
          continue;
        }
      is_taken[partners[i]] = TRUE;
      compare_end (ends, tensor, ends->tensors[1][partners[i]]);
      if (ends->are_inputs && ds_tensor_is_stored (tensor))
        continue;
      is_in_order = is_in_order && partners[i] > last;
      last = partners[i];
    }
  for (guint i = 0; i < ends->counts[1]; i++)
    if (!is_taken[i])
      tell_single (ends, 1, ends->tensors[1][i]);
  if (!is_in_order)
    {
      DsDiffEntry *entry =
          ds_entry_new (DS_DIFF_CHANGED, ends->are_inputs ? DS_POSITION_FIRST : DS_POSITION_LAST,
                        ends->are_inputs ? _ ("Inputs") : _ ("Outputs"), NULL);

      ds_entry_add (entry, NULL, g_strdup (_ ("are in another order")));
      keep_entry (ends, entry, NULL, NULL);
    }
}

void
ds_compare_ends (DsComparison *comparison)
{
  const DsGraph *graph = comparison->diff->models[0]->graphs[0],
                *other = comparison->diff->models[1]->graphs[0];

  compare_lists (
      &(Ends){ comparison, TRUE, { graph->inputs, other->inputs }, { graph->n_inputs, other->n_inputs } });
  compare_lists (&(Ends){
      comparison, FALSE, { graph->outputs, other->outputs }, { graph->n_outputs, other->n_outputs } });
}
