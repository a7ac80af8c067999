/* Writes the parts of a report for people. */
#include "report.h"

#include "decisions.h"
#include "output.h"
#include "series.h"

#include <glib/gi18n.h>

enum
{
  MAX_ROWS = 12,
  MAX_PROBLEMS = 20,
  MAX_DATA_NOTES = 3,
  MAX_COLUMN_WIDTH = 48,
};

DsSeverity
judge_problem (const DsProblem *problem, gboolean strict)
{
  DsSeverity severity = ds_problem_get_severity (problem);

  return strict && severity == DS_SEVERITY_WARNING ? DS_SEVERITY_ERROR : severity;
}

gboolean
has_errors (const DsAnalysis *analysis, gboolean strict)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  return count > 0 && judge_problem (problems[0], strict) == DS_SEVERITY_ERROR;
}

char *
describe_problem (const DsProblem *problem)
{
  return g_strjoin ("\n", ds_problem_get_message (problem), ds_problem_get_advice (problem), NULL);
}

char *
describe_type (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const char *type = ds_analysis_get_type_name (analysis, tensor);

  if (ds_analysis_get_rank (analysis, tensor) < 0)
    return type != NULL ? g_strdup_printf (_ ("%s of unknown rank"), type) : g_strdup (_ ("unknown type"));

  g_autofree char *shape = ds_analysis_format_shape (analysis, tensor);
  return g_strconcat (type != NULL ? type : "?", shape, NULL);
}

/* Tables of two columns, kept as their cells in turn. */

static void
add_row (GPtrArray *table, const char *left, const char *right)
{
  g_ptr_array_add (table, make_printable (left));
  g_ptr_array_add (table, make_printable (right));
}

static int
measure (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += 1 + g_unichar_iswide (g_utf8_get_char (text)) - g_unichar_iszerowidth (g_utf8_get_char (text));
  return width;
}

static void
append_table (GString *out, const GPtrArray *table)
{
  const char *const *cells = (const char *const *) table->pdata;
  int width = 0;

  for (guint i = 0; i < table->len; i += 2)
    if (measure (cells[i]) <= MAX_COLUMN_WIDTH)
      width = MAX (width, measure (cells[i]));
  for (guint i = 0; i < table->len; i += 2)
    append_line (out, "  %s%*s  %s", cells[i], MAX (0, width - measure (cells[i])), "", cells[i + 1]);
}

static void
append_title (GString *out, const char *title)
{
  g_string_append_printf (out, "%s%s\n", out->len > 0 ? "\n" : "", title);
}

static void
append_tensors (GString *out, const DsAnalysis *analysis, const DsTensor *const *tensors, guint count)
{
  g_autoptr (GPtrArray) table = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) list = ds_list_series (analysis, tensors, count);
  guint n_shown = list->len <= MAX_ROWS + 1 ? list->len : MAX_ROWS;
  guint n_left = count;

  for (guint i = 0; i < n_shown; i++)
    {
      const GPtrArray *series = list->pdata[i];
      g_autofree char *name = ds_series_format_name (series);
      g_autofree char *counted = g_strdup_printf ("%s (×%u)", name, series->len);
      g_autofree char *type = describe_type (analysis, series->pdata[0]);

      add_row (table, series->len > 1 ? counted : name, type);
      n_left -= series->len;
    }
  append_table (out, table);
  if (n_left > 0)
    {
      g_string_append (out, "  ");
      append_line (out,
                   ngettext ("… and %u more; --json lists all.", "… and %u more; --json lists all.", n_left),
                   n_left);
    }
}

/* Sections. */

static char *
describe_count (DsStatus status, guint count)
{
  switch (status)
    {
    case DS_STATUS_STATIC:
      return g_strdup_printf (ngettext ("%u static", "%u static", count), count);
    case DS_STATUS_SYMBOLIC:
      return g_strdup_printf (ngettext ("%u symbolic", "%u symbolic", count), count);
    case DS_STATUS_DATA_DEPENDENT:
      return g_strdup_printf (ngettext ("%u data-dependent", "%u data-dependent", count), count);
    case DS_STATUS_UNKNOWN:
      return g_strdup_printf (ngettext ("%u unknown", "%u unknown", count), count);
    default:
      return g_strdup_printf (ngettext ("%u in conflict", "%u in conflict", count), count);
    }
}

void
append_summary (GString *out, const DsAnalysis *analysis)
{
  g_autoptr (GString) counts = g_string_new (NULL);
  guint total = 0;

  for (DsStatus status = DS_STATUS_STATIC; status <= DS_STATUS_CONFLICT; status++)
    {
      guint count = ds_analysis_count (analysis, status);
      g_autofree char *text = describe_count (status, count);

      /* Translators: this stands between the items of a list. */
      const char *separator = _ (", ");

      if (count > 0)
        g_string_append_printf (counts, "%s%s", total > 0 ? separator : "", text);
      total += count;
    }
  if (total == 0)
    append_line (out, "%s", _ ("The model has no tensors besides constants."));
  else
    append_line (out,
                 ngettext ("%u tensor besides constants: %s.", "%u tensors besides constants: %s.", total),
                 total, counts->str);
}

void
append_inputs_and_outputs (GString *out, const DsAnalysis *analysis)
{
  const DsGraph *graph = ds_model_get_graph (ds_analysis_get_model (analysis));
  guint n_inputs, n_outputs, n_defaults = 0;
  const DsTensor *const *inputs = ds_graph_get_inputs (graph, &n_inputs);
  const DsTensor *const *outputs = ds_graph_get_outputs (graph, &n_outputs);
  g_autoptr (GPtrArray) fed = g_ptr_array_new ();

  for (guint i = 0; i < n_inputs; i++)
    if (ds_tensor_get_role (inputs[i]) == DS_ROLE_INPUT)
      g_ptr_array_add (fed, (gpointer) inputs[i]);
    else
      n_defaults += ds_tensor_get_role (inputs[i]) == DS_ROLE_DEFAULT;
  if (fed->len + n_defaults > 0)
    append_title (out, _ ("Inputs"));
  append_tensors (out, analysis, (const DsTensor *const *) fed->pdata, fed->len);

  /* Some exporters list every weight as an input, which would crowd out the real ones. */
  if (n_defaults > 0)
    append_line (out,
                 ngettext ("  %u input has a default; --json lists it.",
                           "  %u inputs have a default; --json lists them.", n_defaults),
                 n_defaults);
  if (n_outputs > 0)
    append_title (out, _ ("Outputs"));
  append_tensors (out, analysis, outputs, n_outputs);
}

/* Returns how many it left out. */
static guint
append_condition_list (GString *out, const char *title, const DsCondition *const *conditions, guint count,
                       gboolean whole)
{
  g_autoptr (GPtrArray) table = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < count; i++)
    {
      const DsNode *node = ds_condition_get_node (conditions[i]);
      g_autofree char *place =
          node != NULL ? g_strdup_printf (_ ("at %s"), ds_node_get_name (node)) : g_strdup (_ ("as stated"));

      if (whole || !ds_condition_is_routine (conditions[i]))
        add_row (table, ds_condition_get_expression (conditions[i]), place);
    }
  if (table->len > 0)
    append_title (out, title);
  append_table (out, table);
  return count - table->len / 2;
}

void
append_conditions (GString *out, const DsAnalysis *analysis, gboolean whole)
{
  guint n_requirements, n_assumptions;
  const DsCondition *const *requirements = ds_analysis_get_requirements (analysis, &n_requirements);
  const DsCondition *const *assumptions = ds_analysis_get_assumptions (analysis, &n_assumptions);
  guint n_left = append_condition_list (out, _ ("Requirements (the model runs only if these hold)"),
                                        requirements, n_requirements, whole);

  n_left += append_condition_list (out, _ ("Assumptions (the formulas take these for granted)"), assumptions,
                                   n_assumptions, whole);
  if (n_left == 0)
    return;
  g_string_append_c (out, '\n');
  append_line (out,
               ngettext ("%u condition only rules out empty or huge sizes; dimscope-cli explain lists it.",
                         "%u conditions only rule out empty or huge sizes; dimscope-cli explain lists them.",
                         n_left),
               n_left);
}

void
append_pairs (GString *out, const char *title, const char *const *pairs)
{
  g_autoptr (GPtrArray) table = g_ptr_array_new_with_free_func (g_free);

  for (; *pairs != NULL; pairs += 2)
    add_row (table, pairs[0], pairs[1]);
  append_title (out, title);
  append_table (out, table);
}

void
append_sentences (GString *out, const char *title, const char *const *sentences)
{
  if (sentences != NULL && sentences[0] != NULL)
    append_title (out, title);
  for (; sentences != NULL && *sentences != NULL; sentences++)
    append_line (out, "  %s", *sentences);
}

void
append_definitions (GString *out, const DsAnalysis *analysis)
{
  g_auto (GStrv) pairs = ds_analysis_list_definitions_in (analysis, out->str);

  if (pairs[0] != NULL)
    append_title (out, _ ("Definitions"));
  for (guint end = g_strv_length (pairs); end > 0; end -= 2)
    append_line (out, "  %s = %s", pairs[end - 2], pairs[end - 1]);
}

void
append_report (GString *out, const DsAnalysis *analysis)
{
  append_summary (out, analysis);
  append_inputs_and_outputs (out, analysis);
  append_conditions (out, analysis, FALSE);
  append_definitions (out, analysis);
  append_sentences (out, _ ("Rewritten"), ds_analysis_get_rewrites (analysis));
  append_decisions (out, analysis);
}

/* Problems. */

void
append_problem (GString *out, const DsProblem *problem, gboolean strict)
{
  g_autofree char *description = describe_problem (problem);
  g_autofree char *source =
      ds_problem_get_node (problem) != NULL ? ds_node_format_source (ds_problem_get_node (problem)) : NULL;
  /* Translators: %s is a place in a program, such as "net.py:12 in forward". */
  g_autofree char *origin = source != NULL ? g_strdup_printf (_ ("The node comes from %s"), source) : NULL;
  g_autofree char *text = g_strjoin ("\n", description, origin, NULL);
  DsSeverity severity = judge_problem (problem, strict);

  if (severity == DS_SEVERITY_ERROR)
    append_paragraph (out, _ ("error: %s"), text);
  else if (severity == DS_SEVERITY_WARNING)
    append_paragraph (out, _ ("warning: %s"), text);
  else
    append_paragraph (out, _ ("note: %s"), text);
}

static gboolean
is_data_note (const DsProblem *problem)
{
  DsCause cause = ds_problem_get_cause (problem);

  return ds_problem_get_severity (problem) == DS_SEVERITY_NOTE
         && (cause == DS_CAUSE_DATA || cause == DS_CAUSE_VARYING);
}

void
append_worst_problems (GString *out, const DsAnalysis *analysis, DsSeverity mildest, gboolean strict)
{
  guint count, n_shown = 0, n_left = 0, n_data_notes = 0;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; mildest == DS_SEVERITY_NOTE && i < count; i++)
    n_data_notes += is_data_note (problems[i]);
  for (guint i = 0; i < count && judge_problem (problems[i], strict) <= mildest; i++)
    {
      if (n_data_notes > MAX_DATA_NOTES && is_data_note (problems[i]))
        continue;
      if (n_shown++ < MAX_PROBLEMS)
        append_problem (out, problems[i], strict);
      else
        n_left++;
    }
  if (n_data_notes > MAX_DATA_NOTES)
    append_line (out,
                 ngettext ("note: A size depends on the data at %u place; dimscope-cli explain lists it.",
                           "note: Sizes depend on the data at %u places; dimscope-cli explain lists them.",
                           n_data_notes),
                 n_data_notes);
  if (n_left > 0)
    append_line (out,
                 ngettext ("… and %u more problem; dimscope-cli explain lists all.",
                           "… and %u more problems; dimscope-cli explain lists all.", n_left),
                 n_left);
}

void
append_shortfall (GString *out, const DsAnalysis *analysis, DsLevel level, const GPtrArray *tensors)
{
  guint count = tensors->len;
  g_autofree char *text = g_strdup_printf (
      level == DS_LEVEL_RANKED
          ? ngettext ("%u tensor is not ranked: it lacks a type, a rank or a dim.",
                      "%u tensors are not ranked: they lack a type, a rank or a dim.", count)
      : level == DS_LEVEL_SYMBOLIC
          ? ngettext ("%u tensor is not symbolic: its shape does not follow from the input dims.",
                      "%u tensors are not symbolic: their shapes do not follow from the input dims.", count)
          : ngettext ("%u tensor is not static: a dim is not a number.",
                      "%u tensors are not static: a dim of each is not a number.", count),
      count);

  append_line (out, _ ("error: %s"), text);
  append_tensors (out, analysis, (const DsTensor *const *) tensors->pdata, count);
}
