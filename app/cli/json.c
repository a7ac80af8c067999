/* Writes the report of infer --json. */
#include "json.h"

#include "json-text.h"
#include "operator-counts.h"
#include "output.h"
#include "report.h"

static const char *const status_names[] = {
  [DS_STATUS_STATIC] = "static",
  [DS_STATUS_SYMBOLIC] = "symbolic",
  [DS_STATUS_DATA_DEPENDENT] = "data_dependent",
  [DS_STATUS_UNKNOWN] = "unknown",
  [DS_STATUS_CONFLICT] = "conflict",
};

static const char *const role_names[] = {
  [DS_ROLE_COMPUTED] = "computed", [DS_ROLE_INPUT] = "input",         [DS_ROLE_DEFAULT] = "default",
  [DS_ROLE_CONSTANT] = "constant", [DS_ROLE_UNDEFINED] = "undefined",
};

static const char *const severity_names[] = {
  [DS_SEVERITY_ERROR] = "error",
  [DS_SEVERITY_WARNING] = "warning",
  [DS_SEVERITY_NOTE] = "note",
};

const char *
name_status (DsStatus status)
{
  return status_names[status];
}

static const char *
name_cause (DsCause cause)
{
  /* No default, so that the compiler points here when a cause is added. */
  switch (cause)
    {
    case DS_CAUSE_NO_RULE:
      return "no_rule";
    case DS_CAUSE_UNSHAPED_INPUT:
      return "unshaped_input";
    case DS_CAUSE_DATA:
      return "data";
    case DS_CAUSE_MISSING_DATA:
      return "missing_data";
    case DS_CAUSE_BUDGET:
      return "budget";
    case DS_CAUSE_CONFLICT:
      return "conflict";
    case DS_CAUSE_STALE_DECLARATION:
      return "stale_declaration";
    case DS_CAUSE_BROKEN_GRAPH:
      return "broken_graph";
    case DS_CAUSE_VARYING:
      return "varying";
    case DS_CAUSE_PORTABILITY:
      return "portability";
    case DS_CAUSE_OLD_SIZE:
      return "old_size";
    case DS_CAUSE_ONE_SIZE:
      return "one_size";
    case DS_CAUSE_LEFTOVER:
      return "leftover";
    }
  return NULL;
}

static void
append_shape (GString *out, const DsAnalysis *analysis, const DsTensor *tensor)
{
  int rank = ds_analysis_get_rank (analysis, tensor);

  g_string_append (out, rank < 0 ? "null" : "[");
  for (int axis = 0; axis < rank; axis++)
    {
      gint64 size;
      const char *text = ds_analysis_get_dim (analysis, tensor, axis, &size);

      g_string_append (out, axis > 0 ? ", " : "");
      if (size >= 0)
        g_string_append (out, text);
      else
        append_string (out, "", g_str_equal (text, "?") ? NULL : text);
    }
  g_string_append (out, rank < 0 ? "" : "]");
}

/* Members of the report. */

static void
append_summary_counts (GString *out, const guint *totals)
{
  g_string_append (out, ",\n \"summary\": {");
  for (gsize status = 0; status < G_N_ELEMENTS (status_names); status++)
    g_string_append_printf (out, "%s\"%s\": %u", status > 0 ? ", " : "", status_names[status],
                            totals[status]);
  g_string_append_c (out, '}');
}

static void
append_tensors (GString *out, const DsAnalysis *analysis)
{
  guint count, totals[G_N_ELEMENTS (status_names)] = { 0 };
  const DsTensor *const *tensors = ds_model_get_tensors (ds_analysis_get_model (analysis), &count);
  g_autoptr (GString) list = g_string_new ("[");

  for (guint i = 0; i < count; i++)
    {
      const DsGraph *graph = ds_tensor_get_graph (tensors[i]);
      DsStatus status = ds_analysis_get_status (analysis, tensors[i]);

      if (!ds_analysis_is_live (analysis, graph))
        continue;
      totals[status]++;
      start_entry (list);
      append_string (list, "{\"name\": ", ds_tensor_get_name (tensors[i]));
      append_string (list, ", \"graph\": ", ds_graph_get_name (graph));
      append_string (list, ", \"type\": ", ds_analysis_get_type_name (analysis, tensors[i]));
      g_string_append (list, ", \"shape\": ");
      append_shape (list, analysis, tensors[i]);
      append_string (list, ", \"status\": ", status_names[status]);
      append_string (list, ", \"role\": ", role_names[ds_tensor_get_role (tensors[i])]);
      g_string_append_c (list, '}');
    }

  append_summary_counts (out, totals);
  g_string_append (out, ",\n \"tensors\": ");
  g_string_append_len (out, list->str, (gssize) list->len);
  g_string_append_c (out, ']');
}

/* Leaves the object open. */
static void
append_edit (GString *out, DsEditKind kind, const char *text)
{
  g_string_append_printf (out, "{\"flag\": \"--%s\"", ds_edit_kind_get_flag (kind));
  append_string (out, ", \"argument\": ", *text != '\0' ? text : NULL);
}

static void
append_fix (GString *out, const DsProblem *problem)
{
  DsEditKind kind;
  gboolean complete;
  const char *text = ds_problem_get_fix (problem, &kind, &complete);

  g_string_append (out, ", \"fix\": ");
  if (text == NULL)
    {
      g_string_append (out, "null");
      return;
    }
  append_edit (out, kind, text);
  g_string_append_printf (out, ", \"complete\": %s}", complete ? "true" : "false");
}

static void
append_problems (GString *out, const DsAnalysis *analysis, gboolean strict)
{
  guint count, n_affected;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_string_append (out, ",\n \"problems\": [");
  for (guint i = 0; i < count; i++)
    {
      const DsNode *node = ds_problem_get_node (problems[i]);
      const DsTensor *tensor = ds_problem_get_tensor (problems[i]);
      g_autofree char *message = describe_problem (problems[i]);

      ds_problem_get_affected (problems[i], &n_affected);
      start_entry (out);
      append_string (out, "{\"severity\": ", severity_names[judge_problem (problems[i], strict)]);
      append_string (out, ", \"cause\": ", name_cause (ds_problem_get_cause (problems[i])));
      append_string (out, ", \"node\": ", node != NULL ? ds_node_get_name (node) : "");
      append_string (out, ", \"op\": ", node != NULL ? ds_node_get_op (node) : "");
      append_string (out, ", \"graph\": ", node != NULL ? ds_graph_get_name (ds_node_get_graph (node)) : "");
      append_string (out, ", \"tensor\": ", tensor != NULL ? ds_tensor_get_name (tensor) : "");
      append_string (out, ", \"message\": ", message);
      g_string_append_printf (out, ", \"affected\": %u", n_affected);
      append_fix (out, problems[i]);
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

static void
append_condition_list (GString *out, const char *key, const DsAnalysis *analysis,
                       const DsCondition *const *(*get) (const DsAnalysis *analysis, guint *count))
{
  guint count;
  const DsCondition *const *conditions = get (analysis, &count);

  g_string_append_printf (out, ",\n \"%s\": [", key);
  for (guint i = 0; i < count; i++)
    {
      const DsNode *node = ds_condition_get_node (conditions[i]);

      start_entry (out);
      append_string (out, "{\"expression\": ", ds_condition_get_expression (conditions[i]));
      append_string (out, ", \"node\": ", node != NULL ? ds_node_get_name (node) : "");
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

static void
append_decision_list (GString *out, const DsAnalysis *analysis)
{
  guint count;
  const DsDecision *const *decisions = ds_analysis_get_decisions (analysis, &count);

  g_string_append (out, ",\n \"decisions\": [");
  for (guint i = 0; i < count; i++)
    {
      const DsNode *node = ds_decision_get_node (decisions[i]);
      DsDecisionState state = ds_decision_get_state (decisions[i]);

      start_entry (out);
      append_string (out, "{\"id\": ", ds_decision_get_id (decisions[i]));
      append_string (out, ", \"node\": ", node != NULL ? ds_node_get_name (node) : "");
      append_string (out,
                     ", \"choice\": ", ds_decision_choice_get_name (ds_decision_get_choice (decisions[i])));
      g_string_append_printf (out, ", \"proved\": %s, \"settled\": %s",
                              state == DS_DECISION_PROVED ? "true" : "false",
                              state == DS_DECISION_SETTLED ? "true" : "false");
      append_string (out, ", \"message\": ", ds_decision_get_message (decisions[i]));
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

static void
append_all_definitions (GString *out, const DsAnalysis *analysis)
{
  g_auto (GStrv) pairs = ds_analysis_list_definitions (analysis);

  g_string_append (out, ",\n \"definitions\": {");
  for (char **pair = pairs; *pair != NULL; pair += 2)
    {
      start_entry (out);
      append_string (out, "", pair[0]);
      append_string (out, ": ", pair[1]);
    }
  g_string_append_c (out, '}');
}

static void
append_names (GString *out, const char *key, const DsTensor *const *tensors, guint count)
{
  g_string_append_printf (out, ",\n \"%s\": [", key);
  for (guint i = 0; i < count; i++)
    {
      start_entry (out);
      append_string (out, "", ds_tensor_get_name (tensors[i]));
    }
  g_string_append_c (out, ']');
}

static void
append_ends (GString *out, const DsAnalysis *analysis)
{
  const DsGraph *graph = ds_model_get_graph (ds_analysis_get_model (analysis));
  guint n_inputs, n_outputs;
  const DsTensor *const *inputs = ds_graph_get_inputs (graph, &n_inputs);
  const DsTensor *const *outputs = ds_graph_get_outputs (graph, &n_outputs);
  g_autoptr (GPtrArray) fed = g_ptr_array_new ();

  /* Before IR 4 every initializer is listed as an input, and none can be fed. */
  for (guint i = 0; i < n_inputs; i++)
    if (ds_tensor_get_role (inputs[i]) != DS_ROLE_CONSTANT)
      g_ptr_array_add (fed, (gpointer) inputs[i]);
  append_names (out, "inputs", (const DsTensor *const *) fed->pdata, fed->len);
  append_names (out, "outputs", outputs, n_outputs);
}

void
append_json (GString *out, const DsAnalysis *analysis, const DsAnalysis *simplified, gboolean strict,
             const GPtrArray *unmet)
{
  g_string_append (out, "{\"version\": 1");
  append_ends (out, analysis);
  append_tensors (out, analysis);
  append_problems (out, analysis, strict);
  append_condition_list (out, "requirements", analysis, ds_analysis_get_requirements);
  append_condition_list (out, "assumptions", analysis, ds_analysis_get_assumptions);
  append_all_definitions (out, analysis);
  append_decision_list (out, analysis);
  if (simplified != NULL)
    append_operator_counts_json (out, ds_analysis_get_model (analysis), ds_analysis_get_model (simplified));

  g_string_append (out, ",\n \"rewrites\": [");
  for (const char *const *rewrite = ds_analysis_get_rewrites (analysis); *rewrite != NULL; rewrite++)
    {
      start_entry (out);
      append_string (out, "", *rewrite);
    }
  g_string_append_c (out, ']');
  append_names (out, "unmet", (const DsTensor *const *) unmet->pdata, unmet->len);
  g_string_append (out, "}\n");
}

void
print_json_refusal (const DsEdits *edits, const GError *error)
{
  gboolean is_refused = g_error_matches (error, DS_ERROR, DS_ERROR_REFUSED);
  g_autoptr (GString) out = g_string_new ("{\"version\": 1");
  int index;

  if (!is_refused && !g_error_matches (error, DS_ERROR, DS_ERROR_BAD_EDIT))
    return;

  append_summary_counts (out, (guint[G_N_ELEMENTS (status_names)]){ 0 });
  append_string (out, ",\n \"problems\": [\n  {\"severity\": \"error\", \"cause\": ",
                 is_refused ? "refused" : "bad_edit");
  append_string (out, ", \"node\": \"\", \"op\": \"\", \"graph\": \"\", \"tensor\": \"\", \"message\": ",
                 error->message);
  g_string_append (out, ", \"affected\": 0, \"fix\": null}],\n \"refused\": ");
  ds_error_get_reason (error, &index);
  if (index >= 0)
    {
      DsEditKind kind;
      const char *text = ds_edits_get (edits, (guint) index, &kind);

      append_edit (out, kind, text);
      g_string_append_c (out, '}');
    }
  else
    g_string_append (out, "{\"flag\": null, \"argument\": null}");
  g_string_append (out, ",\n \"inputs\": [], \"outputs\": [], \"tensors\": [], \"requirements\": [], "
                        "\"assumptions\": [], \"definitions\": {}, \"rewrites\": [], \"decisions\": [], "
                        "\"unmet\": []}\n");
  print_result (out, NULL);
}
