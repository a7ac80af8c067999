/* The sections that the inspector shows for a model, a graph, a node, a tensor or a collapsed box. */
#include "panels/details.h"

#include "cost/cost.h"
#include "layout/outline.h"
#include "panels/conditions.h"
#include "panels/node-notes.h"
#include "panels/operator-counts.h"
#include "panels/rows.h"
#include "panels/values-card.h"
#include "run/readings.h"
#include "series.h"
#include "widgets/section.h"
#include "widgets/shape-view.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define INDENT 10
#define MAX_INDENTS 4
#define MAX_SHORT_CONTENTS 60

static DsSection *
add_folded (GtkBox *box, const char *title, const char *name)
{
  DsSection *section = ds_box_add_section (box, title);

  g_object_set (section, "fold", name, NULL);
  return section;
}

/* Takes over `items`. */
static void
add_listing (GtkBox *box, const char *title, const DsAnalysis *analysis, GPtrArray *items, DsRowFunc make_row)
{
  ds_section_fill_listing (ds_box_add_section (box, title), (DsListing){ analysis, items }, make_row);
}

static GPtrArray *
copy_pointers (gconstpointer pointers, guint count)
{
  GPtrArray *array = g_ptr_array_sized_new (count);

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (array, ((const gpointer *) pointers)[i]);
  return array;
}

static GtkWidget *
make_tensor_row (gpointer data, guint index)
{
  DsListing *listing = data;

  return ds_tensor_row_new (listing->analysis, listing->items->pdata[index], NULL);
}

static GtkWidget *
make_series_row (gpointer data, guint index)
{
  DsListing *listing = data;

  return ds_series_row_new (listing->analysis, listing->items->pdata[index]);
}

static GtkWidget *
make_input_row (gpointer data, guint index)
{
  DsListing *listing = data;
  g_autofree char *port = ds_node_format_input_name (listing->node, index);

  return ds_tensor_row_new (listing->analysis, listing->items->pdata[index], port);
}

static GtkWidget *
make_output_row (gpointer data, guint index)
{
  DsListing *listing = data;
  g_autofree char *port = ds_node_format_output_name (listing->node, index);

  return ds_tensor_row_new (listing->analysis, listing->items->pdata[index], port);
}

static GtkWidget *
make_node_row (gpointer data, guint index)
{
  return ds_node_row_new (((DsListing *) data)->items->pdata[index]);
}

static GtkWidget *
make_problem_row (gpointer data, guint index)
{
  DsListing *listing = data;

  return ds_problem_row_new (listing->analysis, GPOINTER_TO_UINT (listing->items->pdata[index]));
}

static GtkWidget *
make_subgraph_row (gpointer data, guint index)
{
  DsListing *listing = data;
  const DsGraph *graph = listing->items->pdata[index];
  const char *note = ds_analysis_is_live (listing->analysis, graph) ? NULL : _ ("Never runs");
  GtkWidget *row = ds_row_new (NULL, gtk_image_new_from_icon_name ("go-next-symbolic"),
                               ds_line_new (ds_graph_get_name (graph), NULL),
                               ds_line_new (note, "caption dim-label"), NULL);

  return ds_row_link (row, "win.enter-subgraph", g_variant_new_uint32 (index));
}

static void
add_tensors (GtkBox *box, const char *title, const DsAnalysis *analysis, const DsTensor *const *tensors,
             guint count)
{
  add_listing (box, title, analysis, copy_pointers (tensors, count), make_tensor_row);
}

static gboolean
affects (const DsProblem *problem, gpointer tensor)
{
  guint count;
  const DsTensor *const *affected = ds_problem_get_affected (problem, &count);

  for (guint i = 0; i < count; i++)
    if (affected[i] == tensor)
      return TRUE;
  return ds_problem_get_tensor (problem) == tensor;
}

static gboolean
arises_at (const DsProblem *problem, gpointer node)
{
  return ds_problem_get_node (problem) == node;
}

static gboolean
arises_among (const DsProblem *problem, gpointer nodes)
{
  return g_hash_table_contains (nodes, ds_problem_get_node (problem));
}

static void
add_problems (GtkBox *box, const DsAnalysis *analysis, gboolean (*concerns) (const DsProblem *, gpointer),
              gconstpointer subject)
{
  GPtrArray *indices = g_ptr_array_new ();
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (concerns (problems[i], (gpointer) subject))
      g_ptr_array_add (indices, GUINT_TO_POINTER (i));
  add_listing (box, NULL, analysis, indices, make_problem_row);
}

static void
add_series (GtkBox *box, const char *title, const DsAnalysis *analysis, gconstpointer tensors, guint count)
{
  add_listing (box, title, analysis, ds_list_series (analysis, tensors, count), make_series_row);
}

/* Takes over `inputs`. */
static void
add_defaults (GtkBox *box, const DsAnalysis *analysis, GPtrArray *inputs)
{
  DsSection *section = add_folded (box, _ ("Inputs with Defaults"), "defaults");
  g_autofree char *count = g_strdup_printf ("%'u", inputs->len);
  gboolean can_override = FALSE;

  for (guint i = 0; i < inputs->len; i++)
    can_override |= ds_tensor_get_role (inputs->pdata[i]) == DS_ROLE_DEFAULT;
  g_object_set (section, "summary", count, NULL);
  ds_section_fill_listing (section, (DsListing){ analysis, inputs }, make_tensor_row);
  if (can_override)
    ds_section_append (section,
                       g_object_new (GTK_TYPE_BUTTON, "label",
                                     ds_edit_kind_get_text (DS_EDIT_FREEZE_DEFAULTS, DS_EDIT_TEXT_INVITATION),
                                     "action-target", g_variant_new ("(us)", DS_EDIT_FREEZE_DEFAULTS, ""),
                                     "action-name", "win.edit", NULL));
}

static void
add_inputs_and_outputs (GtkBox *box, const DsAnalysis *analysis, const DsGraph *graph)
{
  guint count;
  const DsTensor *const *inputs = ds_graph_get_inputs (graph, &count);
  const DsTensor *const *outputs;
  g_autoptr (GPtrArray) fed = g_ptr_array_new ();
  GPtrArray *defaults = g_ptr_array_new ();

  /* Old exporters list every weight as an input, which would bury the real ones. */
  for (guint i = 0; i < count; i++)
    g_ptr_array_add (ds_tensor_get_role (inputs[i]) == DS_ROLE_INPUT ? fed : defaults, (gpointer) inputs[i]);

  add_series (box, _ ("Inputs"), analysis, fed->pdata, fed->len);
  add_defaults (box, analysis, defaults);
  outputs = ds_graph_get_outputs (graph, &count);
  add_series (box, _ ("Outputs"), analysis, outputs, count);
}

void
ds_add_graph_details (GtkBox *box, const DsAnalysis *analysis, const DsGraph *graph)
{
  guint count;
  const DsNode *const *nodes = ds_graph_get_nodes (graph, &count);

  add_inputs_and_outputs (box, analysis, graph);
  if (count > 0)
    ds_add_cost_details (box, analysis, nodes, count);
  ds_add_operator_counts (box, nodes, count);
}

void
ds_add_model_details (GtkBox *box, const DsAnalysis *analysis)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  guint count;
  const DsNode *const *nodes = ds_model_get_nodes (model, &count);

  add_inputs_and_outputs (box, analysis, ds_model_get_graph (model));
  ds_section_fill_conditions (ds_box_add_section (box, _ ("Requirements")), analysis, DS_LIST_REQUIREMENTS);
  ds_add_cost_details (box, analysis, NULL, 0);
  ds_add_operator_counts (box, nodes, count);
  ds_section_fill_pairs (add_folded (box, _ ("Properties"), "properties"), ds_model_list_properties (model));
}

void
ds_add_node_details (GtkBox *box, const DsAnalysis *analysis, const DsNode *node)
{
  guint count;
  const DsGraph *const *subgraphs = ds_node_get_subgraphs (node, &count);
  const DsTensor *const *tensors;

  ds_add_operator_summary (box, node);
  add_problems (box, analysis, arises_at, node);
  add_listing (box, _ ("Subgraphs"), analysis, copy_pointers (subgraphs, count), make_subgraph_row);
  tensors = ds_node_get_inputs (node, &count);
  ds_section_fill_listing (ds_box_add_section (box, _ ("Inputs")),
                           (DsListing){ analysis, copy_pointers (tensors, count), node }, make_input_row);
  tensors = ds_node_get_captures (node, &count);
  add_tensors (box, _ ("Used by the Subgraphs"), analysis, tensors, count);
  tensors = ds_node_get_outputs (node, &count);
  ds_section_fill_listing (ds_box_add_section (box, _ ("Outputs")),
                           (DsListing){ analysis, copy_pointers (tensors, count), node }, make_output_row);
  ds_add_attributes (box, node);
  ds_add_cost_details (box, analysis, &node, 1);
  ds_add_annotations (box, node);
}

/* Collapsed boxes */

/* What the nodes use and others compute. Constants belong to the nodes that use them. */
static GPtrArray *
list_entering (GPtrArray *nodes, GHashTable *members)
{
  GPtrArray *entering = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < nodes->len; i++)
    {
      guint n_inputs, n_captures;
      const DsTensor *const *inputs = ds_node_get_inputs (nodes->pdata[i], &n_inputs);
      const DsTensor *const *captures = ds_node_get_captures (nodes->pdata[i], &n_captures);

      for (guint k = 0; k < n_inputs + n_captures; k++)
        {
          gpointer tensor = (gpointer) (k < n_inputs ? inputs[k] : captures[k - n_inputs]);

          if (tensor != NULL && !ds_tensor_is_stored (tensor)
              && !g_hash_table_contains (members, ds_tensor_get_producer (tensor))
              && g_hash_table_add (seen, tensor))
            g_ptr_array_add (entering, tensor);
        }
    }
  return entering;
}

static gboolean
is_used_outside (const DsTensor *tensor, GHashTable *members)
{
  guint count;
  const DsNode *const *consumers = ds_tensor_get_consumers (tensor, &count);
  const DsTensor *const *outputs;

  for (guint i = 0; i < count; i++)
    if (ds_node_get_graph (consumers[i]) == ds_tensor_get_graph (tensor)
        && !g_hash_table_contains (members, consumers[i]))
      return TRUE;
  outputs = ds_graph_get_outputs (ds_tensor_get_graph (tensor), &count);
  for (guint i = 0; i < count; i++)
    if (outputs[i] == tensor)
      return TRUE;
  return FALSE;
}

static GPtrArray *
list_leaving (GPtrArray *nodes, GHashTable *members)
{
  GPtrArray *leaving = g_ptr_array_new ();

  for (guint i = 0; i < nodes->len; i++)
    {
      guint count;
      const DsTensor *const *outputs = ds_node_get_outputs (nodes->pdata[i], &count);

      for (guint k = 0; k < count; k++)
        if (outputs[k] != NULL && is_used_outside (outputs[k], members))
          g_ptr_array_add (leaving, (gpointer) outputs[k]);
    }
  return leaving;
}

/* Takes over `tensors`. */
static void
add_crossing (GtkBox *box, const char *title, const DsAnalysis *analysis, GPtrArray *tensors)
{
  add_series (box, title, analysis, tensors->pdata, tensors->len);
  g_ptr_array_unref (tensors);
}

void
ds_add_group_details (GtkBox *box, const DsAnalysis *analysis, GPtrArray *nodes)
{
  g_autoptr (GHashTable) members = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < nodes->len; i++)
    g_hash_table_add (members, nodes->pdata[i]);
  add_problems (box, analysis, arises_among, members);
  add_crossing (box, _ ("Inputs"), analysis, list_entering (nodes, members));
  add_crossing (box, _ ("Outputs"), analysis, list_leaving (nodes, members));
  ds_add_cost_details (box, analysis, (const DsNode *const *) nodes->pdata, nodes->len);
  ds_add_operator_counts (box, (const DsNode *const *) nodes->pdata, nodes->len);
  ds_section_fill_listing (add_folded (box, _ ("Nodes"), "nodes"),
                           (DsListing){ analysis, g_ptr_array_ref (nodes) }, make_node_row);
}

/* Tensors */

static char **
list_tensor_facts (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_autoptr (GStrvBuilder) facts = g_strv_builder_new ();
  g_autofree char *contents = ds_analysis_format_contents (analysis, tensor);
  gint64 bytes = ds_analysis_get_byte_size (analysis, tensor);
  g_autofree char *size = bytes >= 0 ? g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS) : NULL;
  gboolean live = ds_analysis_is_live (analysis, ds_tensor_get_graph (tensor));
  gboolean is_constant = ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT;

  if (!is_constant || !live)
    g_strv_builder_add_many (
        facts, _ ("Status"),
        live ? ds_status_get_label (ds_analysis_get_status (analysis, tensor)) : _ ("Never runs"), NULL);
  if (size != NULL)
    g_strv_builder_add_many (facts, _ ("Size"), size, NULL);
  if (contents != NULL && (!is_constant || strlen (contents) <= MAX_SHORT_CONTENTS))
    g_strv_builder_add_many (facts, _ ("Contents"), contents, NULL);
  return g_strv_builder_end (facts);
}

/* A scalar whose value stands above needs no statistics. */
static void
add_values (GtkBox *box, const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_autofree char *contents = ds_analysis_format_contents (analysis, tensor);
  gboolean is_default = ds_tensor_get_role (tensor) == DS_ROLE_DEFAULT;

  if (contents == NULL || ds_analysis_get_rank (analysis, tensor) > 0)
    ds_section_append (ds_box_add_section (box, is_default ? _ ("Default Values") : _ ("Values")),
                       ds_values_card_new (analysis, tensor));
}

static GtkWidget *
make_step_row (gpointer data, guint index)
{
  const DsStep *step = ((DsListing *) data)->items->pdata[index];
  guint count;
  const DsTensor *const *path = ds_step_get_path (step, &count);
  GtkWidget *text = ds_paragraph_new (ds_step_get_text (step), "step");
  GtkWidget *row = ds_row_new (NULL, NULL, text, NULL);

  gtk_widget_set_margin_start (text, INDENT * (int) MIN (ds_step_get_depth (step), MAX_INDENTS));
  return ds_row_link (row, "win.show-tensor", g_variant_new_uint32 (ds_tensor_get_id (path[count - 1])));
}

/* A list of steps for each dim, under one heading. */
static void
add_traces (GtkBox *box, const DsAnalysis *analysis, const DsTensor *tensor)
{
  int rank = ds_analysis_get_rank (analysis, tensor);
  GtkBox *traces = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 9));

  gtk_box_append (traces, ds_line_new (_ ("Why This Shape"), "heading"));
  for (int axis = rank < 0 ? -1 : 0; axis < MAX (rank, 0); axis++)
    {
      g_autofree char *caption =
          axis < 0
              ? NULL
              : g_strdup_printf (_ ("Axis %d: %s"), axis, ds_analysis_get_dim (analysis, tensor, axis, NULL));

      add_listing (traces, NULL, analysis, ds_analysis_trace (analysis, tensor, axis), make_step_row);
      g_object_set (gtk_widget_get_last_child (GTK_WIDGET (traces)), "description", caption, NULL);
    }
  gtk_widget_set_visible (GTK_WIDGET (traces), rank != 0);
  gtk_box_append (box, GTK_WIDGET (traces));
}

void
ds_add_tensor_details (GtkBox *box, const DsAnalysis *analysis, const DsTensor *tensor, GPtrArray *bundle)
{
  const DsNode *producer = ds_tensor_get_producer (tensor);
  guint count;
  const DsNode *const *consumers = ds_tensor_get_consumers (tensor, &count);
  g_autofree char *shape = ds_analysis_format_shape (analysis, tensor);

  gtk_box_append (box, ds_shape_view_new (analysis, tensor));
  add_problems (box, analysis, affects, tensor);
  add_listing (box, _ ("Also on This Edge"), analysis, g_ptr_array_ref (bundle), make_tensor_row);
  ds_section_fill_pairs (ds_box_add_section (box, NULL), list_tensor_facts (analysis, tensor));
  ds_add_run_details (box, analysis, tensor);
  if (ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT || ds_tensor_get_role (tensor) == DS_ROLE_DEFAULT)
    add_values (box, analysis, tensor);
  ds_section_fill_definitions (ds_box_add_section (box, _ ("Names of Long Formulas")),
                               ds_analysis_list_definitions_in (analysis, shape));
  if (ds_tensor_get_role (tensor) == DS_ROLE_COMPUTED)
    add_traces (box, analysis, tensor);
  add_listing (box, _ ("Produced By"), analysis, copy_pointers (&producer, producer != NULL), make_node_row);
  add_listing (box, _ ("Used By"), analysis, copy_pointers (consumers, count), make_node_row);
}
