/* A verdict as a report for people, and as one for scripts. */
#include "verify-report.h"

#include "json-text.h"
#include "output.h"
#include "report.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MOST_OUTPUTS = 12,
};

static const char *const outcome_names[] = {
  [DS_OUTCOME_PASSED] = "passed",
  [DS_OUTCOME_FAILED] = "failed",
  [DS_OUTCOME_UNPROVED] = "unproved",
};

static const DsTensor *
get_either (const DsReading *reading)
{
  return ds_reading_get_other_tensor (reading) != NULL ? ds_reading_get_other_tensor (reading)
                                                       : ds_reading_get_tensor (reading);
}

/* The readings that offer a declaration. */
static GPtrArray *
list_observed (const DsVerdict *verdict, const DsModel *checked)
{
  guint count = 0;
  const DsTensor *const *tensors = checked != NULL ? ds_model_get_tensors (checked, &count) : NULL;
  GPtrArray *readings = g_ptr_array_new ();

  for (guint i = 0; i < count; i++)
    {
      const DsReading *reading = ds_verdict_find_reading (verdict, tensors[i]);

      if (reading != NULL && ds_reading_get_declaration (reading) != NULL)
        g_ptr_array_add (readings, (gpointer) reading);
    }
  return readings;
}

/* For people. */

static void
append_padded (GString *out, const char *text, glong width)
{
  g_autofree char *printable = make_printable (text);

  g_string_append_printf (out, "  %s%*s", printable, (int) MAX (width - g_utf8_strlen (printable, -1), 0),
                          "");
}

static void
append_runs (GString *out, const DsRun *const *runs, guint count)
{
  glong width = 0;

  for (guint i = 0; i < count; i++)
    width = MAX (width, g_utf8_strlen (ds_run_get_title (runs[i]), -1));
  if (count > 0)
    append_line (g_string_append_c (out, '\n'), "%s", _ ("Runs"));
  for (guint i = 0; i < count; i++)
    {
      append_padded (out, ds_run_get_title (runs[i]), width);
      append_line (out, "  %s", ds_run_get_message (runs[i]));
    }
}

static int
compare_errors (gconstpointer a, gconstpointer b)
{
  const DsReading *first = *(const DsReading *const *) a, *second = *(const DsReading *const *) b;
  int differs = (ds_reading_get_difference (second) != NULL) - (ds_reading_get_difference (first) != NULL);
  double one = ds_reading_get_figure (first, DS_FIGURE_ABSOLUTE_ERROR),
         two = ds_reading_get_figure (second, DS_FIGURE_ABSOLUTE_ERROR);

  return differs != 0 ? differs : (two > one) - (two < one);
}

/* Each output's worst reading, worst first. */
static GPtrArray *
list_worst (const DsRun *const *runs, guint n_runs)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  GPtrArray *worst = g_ptr_array_new ();

  for (guint i = 0; i < n_runs; i++)
    {
      guint count;
      const DsReading *const *outputs = ds_run_get_outputs (runs[i], &count);

      for (guint k = 0; k < count; k++)
        g_ptr_array_add (all, (gpointer) outputs[k]);
    }
  g_ptr_array_sort (all, compare_errors);
  for (guint i = 0; i < all->len; i++)
    if (g_hash_table_add (seen, (gpointer) get_either (all->pdata[i])))
      g_ptr_array_add (worst, all->pdata[i]);
  return worst;
}

static void
append_outputs (GString *out, const GPtrArray *readings)
{
  guint n_shown = MIN (readings->len, MOST_OUTPUTS), n_more = readings->len - n_shown;
  glong width = 0;

  for (guint i = 0; i < n_shown; i++)
    width = MAX (width, g_utf8_strlen (ds_tensor_get_name (get_either (readings->pdata[i])), -1));
  if (n_shown > 0)
    append_line (g_string_append_c (out, '\n'), "%s", _ ("Largest errors"));
  for (guint i = 0; i < n_shown; i++)
    {
      const DsReading *reading = readings->pdata[i];
      double absolute = ds_reading_get_figure (reading, DS_FIGURE_ABSOLUTE_ERROR);

      append_padded (out, ds_tensor_get_name (get_either (reading)), width);
      g_string_append (out, "  ");
      if (ds_reading_get_difference (reading) != NULL && (!isfinite (absolute) || absolute == 0))
        append_line (out, "%s", ds_reading_get_difference (reading));
      else
        append_line (out, _ ("absolute %-9.3g relative %-9.3g cosine %.6f"), absolute,
                     ds_reading_get_figure (reading, DS_FIGURE_RELATIVE_ERROR),
                     ds_reading_get_figure (reading, DS_FIGURE_COSINE));
    }
  if (n_more > 0)
    append_line (g_string_append (out, "  "),
                 ngettext ("… and %u more; --json lists all.", "… and %u more; --json lists all.", n_more),
                 n_more);
}

void
append_verify_report (GString *out, const DsVerdict *verdict, const DsModel *checked)
{
  guint count;
  const DsRun *const *runs = ds_verdict_get_runs (verdict, &count);
  g_autoptr (GPtrArray) worst = list_worst (runs, count);
  g_autoptr (GPtrArray) observed = list_observed (verdict, checked);

  if (out->len > 0)
    g_string_append_c (out, '\n');
  append_paragraph (out, "%s", ds_verdict_get_message (verdict));
  append_runs (out, runs, count);
  append_outputs (out, worst);
  if (observed->len > 0)
    append_line (g_string_append_c (out, '\n'), "%s",
                 _ ("Unknown tensors, as observed in these runs and not proved"));
  for (guint i = 0; i < observed->len; i++)
    {
      g_autofree char *argument = ds_quote_argument (ds_reading_get_declaration (observed->pdata[i]));

      append_line (out, "  --declare %s", argument);
    }
}

/* For scripts. */

static void
append_figure (GString *out, const char *name, const DsReading *reading, DsFigure which)
{
  double figure = ds_reading_get_figure (reading, which);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (out, ", \"%s\": %s", name,
                          isfinite (figure) ? g_ascii_formatd (text, sizeof text, "%.9g", figure) : "null");
}

static const char *
name_node (const DsTensor *tensor)
{
  return tensor != NULL && ds_tensor_get_producer (tensor) != NULL
             ? ds_node_get_name (ds_tensor_get_producer (tensor))
             : "";
}

/* A tensor that only the other model computes goes by that one's names. */
static void
append_reading (GString *out, const DsReading *reading)
{
  const DsTensor *first = ds_reading_get_tensor (reading), *other = ds_reading_get_other_tensor (reading);
  const DsTensor *tensor = *name_node (first) != '\0' || other == NULL ? first : other;

  append_string (out, "{\"tensor\": ", ds_tensor_get_name (tensor));
  append_string (out, ", \"node\": ", name_node (tensor));
  append_string (out, ", \"other_tensor\": ", other != NULL ? ds_tensor_get_name (other) : "");
  append_string (out, ", \"other_node\": ", name_node (other));
  append_figure (out, "absolute_error", reading, DS_FIGURE_ABSOLUTE_ERROR);
  append_figure (out, "relative_error", reading, DS_FIGURE_RELATIVE_ERROR);
  append_figure (out, "cosine", reading, DS_FIGURE_COSINE);
  append_string (out, ", \"message\": ", ds_reading_get_difference (reading));
  g_string_append_c (out, '}');
}

static void
append_run (GString *out, const DsRun *run)
{
  const DsSizes *sizes = ds_run_get_sizes (run);
  const char *const *names = ds_sizes_get_names (sizes);
  guint count;
  const DsReading *const *outputs = ds_run_get_outputs (run, &count);

  g_string_append (out, "{\"sizes\": {");
  for (guint i = 0; names[i] != NULL; i++)
    {
      append_string (out, i > 0 ? ", " : "", names[i]);
      g_string_append_printf (out, ": %" G_GINT64_FORMAT, ds_sizes_get (sizes, names[i]));
    }
  g_string_append_printf (out, "}, \"optimized\": %s", ds_run_is_optimized (run) ? "true" : "false");
  append_string (out, ", \"outcome\": ", outcome_names[ds_run_get_outcome (run)]);
  append_string (out, ", \"message\": ", ds_run_get_message (run));
  g_string_append (out, ", \"outputs\": [");
  for (guint i = 0; i < count; i++)
    append_reading (g_string_append (out, i > 0 ? ",\n   " : "\n   "), outputs[i]);
  g_string_append (out, "]}");
}

static void
append_members (GString *out, const DsVerdict *verdict)
{
  guint count;
  const DsRun *const *runs = ds_verdict_get_runs (verdict, &count);
  DsOutcome outcome = ds_verdict_get_outcome (verdict);

  g_string_append_printf (out, "\"equal\": %s", outcome == DS_OUTCOME_PASSED ? "true" : "false");
  append_string (out, ", \"outcome\": ", outcome_names[outcome]);
  append_string (out, ",\n \"message\": ", ds_verdict_get_message (verdict));
  g_string_append (out, ",\n \"runs\": [");
  for (guint i = 0; i < count; i++)
    {
      start_entry (out);
      append_run (out, runs[i]);
    }
  g_string_append (out, "],\n \"first_difference\": ");
  if (ds_verdict_get_first_difference (verdict) != NULL)
    append_reading (out, ds_verdict_get_first_difference (verdict));
  else
    g_string_append (out, "null");
  g_string_append (out, ",\n \"notes\": [");
  for (const char *const *note = ds_verdict_get_notes (verdict); *note != NULL; note++)
    {
      start_entry (out);
      append_string (out, "", *note);
    }
  g_string_append_c (out, ']');
}

void
append_verify_json (GString *out, const DsVerdict *verdict, const DsModel *checked)
{
  g_autoptr (GPtrArray) observed = list_observed (verdict, checked);

  append_members (g_string_append (out, "{\"version\": 1,\n "), verdict);
  g_string_append (out, ",\n \"observed\": [");
  for (guint i = 0; i < observed->len; i++)
    {
      start_entry (out);
      append_string (out, "{\"tensor\": ", ds_tensor_get_name (ds_reading_get_tensor (observed->pdata[i])));
      append_string (out, ", \"declare\": ", ds_reading_get_declaration (observed->pdata[i]));
      g_string_append_c (out, '}');
    }
  g_string_append (out, "]}\n");
}

void
insert_verify_json (GString *out, const DsVerdict *verdict)
{
  g_string_truncate (out, strrchr (out->str, '}') - out->str);
  append_members (g_string_append (out, ",\n \"verify\": {"), verdict);
  g_string_append (out, "}}\n");
}
