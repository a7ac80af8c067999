/* Rows for the parts of an analysis. Each leads to its part in the graph. */
#include "panels/rows.h"

#include "canvas/canvas.h"
#include "series.h"
#include "widgets/section.h"
#include "widgets/shape-view.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define MIN_NOTABLE_BYTES 1000
#define MAX_WEIGHT_TEXT 40

/* The values of a small tensor, or the size of a weight. */
static char *
describe_contents (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_autofree char *contents = ds_analysis_format_contents (analysis, tensor);
  gint64 bytes = ds_analysis_get_byte_size (analysis, tensor);
  gboolean is_weight = ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT
                       && ds_analysis_get_element_kind (analysis, tensor, NULL) == DS_ELEMENTS_FLOAT;

  if (contents != NULL && (!is_weight || strlen (contents) <= MAX_WEIGHT_TEXT))
    return g_strconcat ("= ", contents, NULL);
  if (ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT && bytes >= MIN_NOTABLE_BYTES)
    return g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS);
  return NULL;
}

static GtkWidget *
title_new (const char *operand, const char *name, const char *style)
{
  GtkWidget *title = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *prefix = ds_line_new (operand, "operand");
  GtkWidget *label = ds_line_new (name, style);

  gtk_widget_set_hexpand (label, TRUE);
  gtk_label_set_ellipsize (GTK_LABEL (prefix), PANGO_ELLIPSIZE_NONE);
  gtk_box_append (GTK_BOX (title), prefix);
  gtk_box_append (GTK_BOX (title), label);
  return title;
}

static GtkWidget *
status_swatch_new (const DsAnalysis *analysis, const DsTensor *tensor)
{
  DsStatus status = ds_analysis_get_status (analysis, tensor);
  GtkWidget *swatch;

  if (ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT)
    return NULL;
  swatch = ds_swatch_new (status);
  gtk_widget_set_tooltip_text (swatch, ds_status_get_label (status));
  ds_set_accessible_name (swatch, ds_status_get_label (status));
  return swatch;
}

GtkWidget *
ds_tensor_row_new (const DsAnalysis *analysis, const DsTensor *tensor, const char *operand)
{
  g_autofree char *contents = NULL;
  GtkWidget *row;

  if (tensor == NULL)
    return ds_row_new (NULL, NULL, title_new (operand, _ ("Omitted"), "dim-label"), NULL);

  contents = describe_contents (analysis, tensor);
  row = ds_row_new (NULL, status_swatch_new (analysis, tensor),
                    title_new (operand, ds_tensor_get_name (tensor), NULL),
                    ds_shape_view_new (analysis, tensor), ds_line_new (contents, "caption dim-label"), NULL);
  return ds_row_link (row, "win.show-tensor", g_variant_new_uint32 (ds_tensor_get_id (tensor)));
}

GtkWidget *
ds_series_row_new (const DsAnalysis *analysis, const GPtrArray *series)
{
  const DsTensor *first = series->pdata[0];

  if (series->len == 1)
    return ds_tensor_row_new (analysis, first, NULL);

  g_autofree char *name = ds_series_format_name (series);
  g_autofree char *count = g_strdup_printf ("×%u", series->len);
  GtkWidget *row = ds_row_new (NULL, status_swatch_new (analysis, first), title_new (count, name, NULL),
                               ds_shape_view_new (analysis, first), NULL);
  GVariantBuilder ids = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("au"));

  for (guint i = 0; i < series->len; i++)
    g_variant_builder_add (&ids, "u", ds_tensor_get_id (series->pdata[i]));
  return ds_row_link (row, "win.list-tensors", g_variant_new ("(sau)", name, &ids));
}

GtkWidget *
ds_node_row_new (const DsNode *node)
{
  GtkWidget *row = ds_row_new (NULL, NULL, ds_line_new (ds_node_get_op (node), NULL),
                               ds_line_new (ds_node_get_name (node), "caption dim-label"), NULL);

  return ds_row_link (row, "win.show-node", g_variant_new_uint32 (ds_node_get_id (node)));
}
