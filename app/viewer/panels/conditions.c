/* Requirements and assumptions as rows, each of which leads to its node. */
#include "panels/conditions.h"

#include "widgets/text.h"

#include <glib/gi18n.h>

static GtkWidget *
definitions_new (const DsAnalysis *analysis, const char *expression)
{
  g_auto (GStrv) definitions = ds_analysis_list_definitions_in (analysis, expression);
  g_autoptr (GString) text = g_string_new (NULL);

  for (char **pair = definitions; *pair != NULL; pair += 2)
    {
      g_autofree char *name = ds_formula_typeset (pair[0]);
      g_autofree char *meaning = ds_formula_typeset (pair[1]);

      g_string_append_printf (text, "%s%s = %s", pair > definitions ? "\n" : "", name, meaning);
    }
  return ds_paragraph_new (text->str, "caption");
}

static GtkWidget *
make_row (gpointer data, guint index)
{
  const DsListing *listing = data;
  const DsCondition *condition = listing->items->pdata[index];
  const DsNode *node = ds_condition_get_node (condition);
  const char *expression = ds_condition_get_expression (condition);
  GtkWidget *row = ds_row_new (
      NULL, NULL, ds_formula_label_new (expression, NULL), definitions_new (listing->analysis, expression),
      ds_line_new (node ? ds_node_get_name (node) : _ ("Stated by an edit"), "caption dim-label"), NULL);

  return node ? ds_row_link (row, "win.show-requirement", g_variant_new_uint32 (ds_node_get_id (node))) : row;
}

guint
ds_section_fill_conditions (DsSection *section, const DsAnalysis *analysis, DsConditionList list)
{
  GPtrArray *items = g_ptr_array_new ();

  for (DsConditionList kind = DS_LIST_REQUIREMENTS; kind <= DS_LIST_ASSUMPTIONS; kind++)
    {
      guint count;
      const DsCondition *const *conditions = kind == DS_LIST_REQUIREMENTS
                                                 ? ds_analysis_get_requirements (analysis, &count)
                                                 : ds_analysis_get_assumptions (analysis, &count);

      for (guint i = 0; i < count; i++)
        if (list == (ds_condition_is_routine (conditions[i]) ? DS_LIST_ROUTINE : kind))
          g_ptr_array_add (items, (gpointer) conditions[i]);
    }
  ds_section_fill_listing (section, (DsListing){ analysis, items }, make_row);
  return items->len;
}

static GtkWidget *
make_definition_row (gpointer definitions, guint index)
{
  char **pair = (char **) definitions + (gsize) 2 * index;

  return ds_row_new (NULL, NULL, ds_formula_label_new (pair[0], "dim-label"),
                     ds_formula_label_new (pair[1], NULL), NULL);
}

void
ds_section_fill_definitions (DsSection *section, char **definitions)
{
  ds_section_fill (section, g_strv_length (definitions) / 2, make_definition_row, definitions,
                   (GDestroyNotify) g_strfreev);
}
