/* Text on screen: labels that show a model's text as text, and the words that several panels share. */
#include "widgets/text.h"

#include <glib/gi18n.h>

#define MAX_SHOWN_CHARACTERS 1000
#define MAX_WORD_CHARACTERS 120
#define WHOLE_TEXT "whole-text"

/* Pango takes seconds to wrap a very long word. And a name must not crowd out the sentence that it is in. */
char *
ds_shorten (const char *text)
{
  GString *shown = g_string_new (NULL);
  glong total = 0;

  while (*text != '\0' && total < MAX_SHOWN_CHARACTERS)
    {
      const char *end = text + MAX (strcspn (text, " \n"), 1);
      glong length = g_utf8_strlen (text, end - text);

      if (length > MAX_WORD_CHARACTERS)
        {
          g_string_append_len (shown, text, g_utf8_offset_to_pointer (text, MAX_WORD_CHARACTERS / 2) - text);
          g_string_append (shown, "…");
          text = g_utf8_offset_to_pointer (end, -MAX_WORD_CHARACTERS / 2);
        }
      g_string_append_len (shown, text, end - text);
      total += MIN (length, MAX_WORD_CHARACTERS);
      text = end;
    }
  return g_string_free (g_string_append (shown, *text != '\0' ? "…" : ""), FALSE);
}

void
ds_label_set_text (GtkWidget *label, const char *text)
{
  g_autofree char *shown = ds_shorten (text ? text : "");

  gtk_label_set_text (GTK_LABEL (label), shown);
  g_object_set_data_full (G_OBJECT (label), WHOLE_TEXT, g_strdup (text), g_free);
  gtk_widget_set_visible (label, *shown != '\0');
}

static GtkLabel *
label_new (const char *text, const char *style)
{
  g_auto (GStrv) classes = g_strsplit (style ? style : "", " ", -1);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "css-classes", classes, NULL);

  ds_label_set_text (label, text);
  return GTK_LABEL (label);
}

GtkWidget *
ds_paragraph_new (const char *text, const char *style)
{
  GtkLabel *label = label_new (text, style);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen at a break would read as part of a name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (label, attributes);
  gtk_label_set_wrap (label, TRUE);
  gtk_label_set_wrap_mode (label, PANGO_WRAP_WORD_CHAR);
  gtk_label_set_max_width_chars (label, 24);
  return GTK_WIDGET (label);
}

GtkWidget *
ds_formula_label_new (const char *formula, const char *style)
{
  g_autofree char *typeset = ds_formula_typeset (formula);
  GtkWidget *label = ds_paragraph_new (typeset, style);

  g_object_set_data_full (G_OBJECT (label), WHOLE_TEXT, g_strdup (formula), g_free);
  return label;
}

GtkWidget *
ds_line_new (const char *text, const char *style)
{
  GtkLabel *label = label_new (text, style);

  gtk_label_set_single_line_mode (label, TRUE);
  gtk_label_set_ellipsize (label, PANGO_ELLIPSIZE_MIDDLE);
  gtk_label_set_max_width_chars (label, 28);
  return GTK_WIDGET (label);
}

/* An entry whose selection ends gives up X11's primary selection. The server's word of that comes late, and
 * GTK takes it for the loss of a selection made in the same millisecond. So the program keeps hold of it. */
void
ds_editable_replace_text (GtkEditable *editable, const char *text)
{
  if (gtk_editable_get_selection_bounds (editable, NULL, NULL))
    gdk_clipboard_set_text (gtk_widget_get_primary_clipboard (GTK_WIDGET (editable)), "");
  gtk_editable_set_text (editable, text);
}

void
ds_set_accessible_name (gpointer widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

GtkWidget *
ds_icon_button_new (const char *icon, const char *name)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (button, name);
  ds_set_accessible_name (button, name);
  return button;
}

void
ds_name_controls_by_tooltips (GtkWidget *root)
{
  const char *tooltip = gtk_widget_get_tooltip_text (root);

  if (tooltip != NULL)
    {
      ds_set_accessible_name (root, tooltip);
      /* The focus goes to the button inside a menu button. */
      if (GTK_IS_MENU_BUTTON (root))
        ds_set_accessible_name (gtk_widget_get_first_child (root), tooltip);
      return;
    }
  for (GtkWidget *child = gtk_widget_get_first_child (root); child;
       child = gtk_widget_get_next_sibling (child))
    ds_name_controls_by_tooltips (child);
}

static gboolean
starts_line (const GString *text)
{
  return text->len == 0 || text->str[text->len - 1] == '\n';
}

static void
collect_text (GtkWidget *widget, GString *text, gboolean in_row)
{
  gboolean is_row = GTK_IS_LIST_BOX_ROW (widget);

  if (!gtk_widget_get_visible (widget) || GTK_IS_POPOVER (widget))
    return;

  if (GTK_IS_LABEL (widget))
    {
      const char *whole = g_object_get_data (G_OBJECT (widget), WHOLE_TEXT);

      if (!starts_line (text))
        g_string_append_c (text, '\t');
      g_string_append (text, whole ? whole : gtk_label_get_text (GTK_LABEL (widget)));
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    collect_text (child, text, in_row || is_row);

  if (!in_row && !starts_line (text))
    g_string_append_c (text, '\n');
}

char *
ds_dup_widget_text (GtkWidget *root)
{
  GString *text = g_string_new (NULL);

  collect_text (root, text, FALSE);
  return g_strchomp (g_string_free (text, FALSE));
}

void
ds_copy_widget_text (GtkWidget *root)
{
  g_autofree char *text = ds_dup_widget_text (root);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (root), text);
}

const char *
ds_status_get_label (DsStatus status)
{
  static const char *const labels[] = {
    [DS_STATUS_STATIC] = N_ ("Static"),
    [DS_STATUS_SYMBOLIC] = N_ ("Symbolic"),
    [DS_STATUS_DATA_DEPENDENT] = N_ ("Data-dependent"),
    [DS_STATUS_UNKNOWN] = N_ ("Unknown"),
    [DS_STATUS_CONFLICT] = N_ ("Conflict"),
  };

  return _ (labels[status]);
}

char *
ds_format_type (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const char *type = ds_analysis_get_type_name (analysis, tensor);
  g_autofree char *shape = ds_analysis_format_shape (analysis, tensor);

  return g_strconcat (type ? type : "", shape, NULL);
}
