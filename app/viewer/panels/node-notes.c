/* What Details says of a node in words. */
#include "panels/node-notes.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

void
ds_add_operator_summary (GtkBox *box, const DsNode *node)
{
  const char *summary = ds_node_get_summary (node);
  g_autofree char *uri = ds_node_format_specification_uri (node);
  GtkWidget *column;

  if (summary == NULL)
    return;
  column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append (GTK_BOX (column), ds_paragraph_new (summary, NULL));
  if (uri != NULL)
    gtk_box_append (GTK_BOX (column), g_object_new (GTK_TYPE_LINK_BUTTON, "uri", uri, "label",
                                                    _ ("Specification"), "halign", GTK_ALIGN_START, NULL));
  gtk_box_append (box, column);
}

typedef struct
{
  char **given, **defaults;
  guint n_given;
} Attributes;

static void
attributes_free (gpointer data)
{
  Attributes *attributes = data;

  g_strfreev (attributes->given);
  g_strfreev (attributes->defaults);
  g_free (attributes);
}

static GtkWidget *
make_attribute_row (gpointer data, guint index)
{
  const Attributes *attributes = data;
  gboolean is_default = index >= attributes->n_given;
  char **pair = is_default ? attributes->defaults + (gsize) 2 * (index - attributes->n_given)
                           : attributes->given + (gsize) 2 * index;
  /* Translators: the value of an attribute that the node leaves out. */
  g_autofree char *value = is_default ? g_strdup_printf (_ ("%s (default)"), pair[1]) : NULL;

  return ds_pair_row_new (pair[0], is_default ? value : pair[1], is_default ? "dim-label" : NULL);
}

void
ds_add_attributes (GtkBox *box, const DsNode *node)
{
  Attributes *attributes = g_new (Attributes, 1);

  attributes->given = ds_node_list_attributes (node);
  attributes->defaults = ds_node_list_defaults (node);
  attributes->n_given = g_strv_length (attributes->given) / 2;
  ds_section_fill (ds_box_add_section (box, _ ("Attributes")),
                   attributes->n_given + g_strv_length (attributes->defaults) / 2, make_attribute_row,
                   attributes, attributes_free);
}

static GtkWidget *
make_source_row (gpointer source, guint index)
{
  g_auto (GStrv) lines = g_strsplit (source, "\n", 2);

  return ds_row_new (NULL, NULL, ds_paragraph_new (lines[0], NULL),
                     ds_paragraph_new (lines[1], "caption monospace"), NULL);
}

/* Exporters put whole stack traces in both, so they stay folded. */
void
ds_add_annotations (GtkBox *box, const DsNode *node)
{
  char *source = ds_node_format_source (node);
  g_auto (GStrv) metadata = ds_node_list_metadata (node);
  g_autoptr (GStrvBuilder) pairs = g_strv_builder_new ();
  DsSection *section;

  ds_section_fill (ds_box_add_section (box, _ ("Source")), source != NULL, make_source_row, source, g_free);
  if (ds_node_get_doc (node) != NULL)
    g_strv_builder_add_many (pairs, _ ("Doc string"), ds_node_get_doc (node), NULL);
  g_strv_builder_addv (pairs, (const char **) metadata);
  section = ds_box_add_section (box, _ ("Metadata"));
  g_object_set (section, "fold", "node-metadata", NULL);
  ds_section_fill_pairs (section, g_strv_builder_end (pairs));
}
