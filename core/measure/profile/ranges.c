/* Reads ranges: "seq=1:128:512" for a dim, and "size=64x64:256x256:512x512" for the values of an input. */
#include "edit/words.h"
#include "measure/profile/profile.h"

DsProfileEntry *
ds_profile_entry_new (const char *name)
{
  DsProfileEntry *entry = g_new0 (DsProfileEntry, 1);

  entry->name = g_strdup (name);
  for (int point = 0; point < DS_N_POINTS; point++)
    entry->points[point] = g_array_new (FALSE, FALSE, sizeof (gint64));
  return entry;
}

void
ds_profile_entry_free (gpointer data)
{
  DsProfileEntry *entry = data;

  for (int point = 0; point < DS_N_POINTS; point++)
    g_array_unref (entry->points[point]);
  g_free (entry->name);
  g_free (entry);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsProfileEntry, ds_profile_entry_free)

gboolean
ds_profile_entry_rises (const DsProfileEntry *entry)
{
  for (int point = 1; point < DS_N_POINTS; point++)
    for (guint i = 0; i < entry->points[point]->len; i++)
      if (g_array_index (entry->points[point], gint64, i)
          < g_array_index (entry->points[point - 1], gint64, i))
        return FALSE;
  return TRUE;
}

void
ds_profile_entry_write (const DsProfileEntry *entry, int point, const char *separator, GString *out)
{
  for (guint i = 0; i < entry->points[point]->len; i++)
    g_string_append_printf (out, "%s%" G_GINT64_FORMAT, i > 0 ? separator : "",
                            g_array_index (entry->points[point], gint64, i));
}

/* 5, 64x64 or [64, 64]. */
static gboolean
parse_numbers (const char *text, GArray *numbers)
{
  g_autofree char *bare = g_strstrip (g_strdelimit (g_strdup (text), "[]", ' '));
  g_auto (GStrv) words = g_strsplit_set (bare, "x,", -1);

  for (char **word = words; *word; word++)
    {
      gint64 number;

      if (!g_ascii_string_to_signed (g_strstrip (*word), 10, G_MININT64, G_MAXINT64, &number, NULL))
        return FALSE;
      g_array_append_val (numbers, number);
    }
  return numbers->len > 0;
}

/* One value stands for all three. */
static gboolean
parse_points (const char *text, DsProfileEntry *entry)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", -1);
  guint count = g_strv_length (parts);

  for (int point = 0; point < DS_N_POINTS; point++)
    if ((count != 1 && count != DS_N_POINTS)
        || !parse_numbers (parts[count == 1 ? 0 : point], entry->points[point])
        || entry->points[point]->len != entry->points[0]->len)
      return FALSE;
  return TRUE;
}

static const DsTensor *
find_tensor (const GPtrArray *tensors, const char *name)
{
  for (guint i = 0; i < tensors->len; i++)
    if (g_str_equal (ds_tensor_get_name (tensors->pdata[i]), name))
      return tensors->pdata[i];
  return NULL;
}

static gboolean
check_values (const DsAnalysis *analysis, const DsTensor *input, const DsProfileEntry *entry, GError **error)
{
  int count = ds_shape_count_items (ds_analysis_get_value (analysis, input)->shape);

  return count == (int) entry->points[0]->len
         || ds_bad_edit (
             error,
             g_dngettext (GETTEXT_PACKAGE, "“%s” holds %d value, so each of MIN, OPT and MAX needs just one.",
                          "“%s” holds %d values, so each of MIN, OPT and MAX needs as many, joined by x.",
                          count),
             input->name, count);
}

static gboolean
set_sizes (DsRanges *ranges, const DsAnalysis *analysis, const DsProfileEntry *entry, GError **error)
{
  if (!ds_check_input_dim_name (analysis, entry->name, error))
    return FALSE;
  if (entry->points[0]->len != 1 || g_array_index (entry->points[0], gint64, 0) < 0)
    return ds_bad_edit (error, _ ("“%s” is a dim, so each of MIN, OPT and MAX is one size of 0 or more."),
                        entry->name);
  for (int point = 0; point < DS_N_POINTS; point++)
    ds_sizes_set (ranges->sizes[point], entry->name, g_array_index (entry->points[point], gint64, 0));
  return TRUE;
}

static gboolean
parse_range (DsRanges *ranges, const DsAnalysis *analysis, const GPtrArray *steering, const char *text,
             GError **error)
{
  g_autoptr (DsArena) arena = ds_arena_new ();
  const char *sign = strrchr (text, '=');
  g_autoptr (DsProfileEntry) entry = ds_profile_entry_new (sign ? ds_words_unquote (arena, text, sign) : "");
  const DsTensor *input = find_tensor (steering, entry->name);

  if (!sign || !parse_points (sign + 1, entry))
    return ds_bad_edit (error, _ ("“%s” is not a name and three sizes, such as seq=1:128:512."), text);
  if (!ds_profile_entry_rises (entry))
    return ds_bad_edit (error, _ ("In “%s”, MIN, OPT and MAX must not fall from one to the next."), text);
  if (ds_sizes_get (ranges->sizes[0], entry->name) >= 0
      || g_hash_table_contains (ranges->values, entry->name))
    return ds_bad_edit (error, _ ("“%s” is given a range twice."), entry->name);
  if (!input)
    return set_sizes (ranges, analysis, entry, error);
  if (!check_values (analysis, input, entry, error))
    return FALSE;

  /* A dim may have the name of the input that tells it. */
  set_sizes (ranges, analysis, entry, NULL);
  g_hash_table_insert (ranges->values, (gpointer) input->name, g_steal_pointer (&entry));
  return TRUE;
}

gboolean
ds_ranges_parse (DsRanges *ranges, const DsAnalysis *analysis, const GPtrArray *steering,
                 const char *const *texts, GError **error)
{
  g_autoptr (DsArena) arena = ds_arena_new ();

  *ranges = (DsRanges){ { ds_sizes_new (), ds_sizes_new (), ds_sizes_new () },
                        g_hash_table_new_full (g_str_hash, g_str_equal, NULL, ds_profile_entry_free) };
  for (; *texts; texts++)
    for (const char *start = *texts, *end; *start != '\0'; start = end + (*end == ','))
      {
        end = ds_words_find (start, ',');
        if (!parse_range (ranges, analysis, steering, ds_words_cut (arena, start, end), error))
          return FALSE;
      }
  return TRUE;
}

void
ds_ranges_clear (DsRanges *ranges)
{
  for (int point = 0; point < DS_N_POINTS; point++)
    g_clear_pointer (&ranges->sizes[point], ds_sizes_free);
  g_clear_pointer (&ranges->values, g_hash_table_unref);
}
