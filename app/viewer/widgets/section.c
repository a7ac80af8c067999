/* A heading over a list of rows. A long list starts short and grows on request, so that it costs little. */
#include "widgets/section.h"

#include "settings.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define LONGEST_WHOLE_LIST 14
#define FIRST_ROWS 6
#define MORE_ROWS 50

struct _DsSection
{
  GtkBox parent_instance;

  GtkWidget *heading;
  GtkWidget *title;
  GtkWidget *summary;
  GtkBox *body;
  GtkWidget *description;
  GtkListBox *list;
  GtkWidget *more;

  char *fold; /* its name in the settings, if it folds */
  gboolean has_extras;
  guint count;
  guint shown;
  DsRowFunc make_row;
  gpointer data;
  GDestroyNotify destroy;

  GtkWidget *menu;
  GtkWidget *menu_row;
};

G_DEFINE_FINAL_TYPE (DsSection, ds_section, GTK_TYPE_BOX)

enum
{
  PROP_TITLE = 1,
  PROP_DESCRIPTION,
  PROP_SUMMARY,
  PROP_FOLD
};

void
ds_section_show_rows (DsSection *self, guint count)
{
  g_autofree char *label = NULL;
  guint hidden;

  for (; self->shown < MIN (count, self->count); self->shown++)
    gtk_list_box_append (self->list, self->make_row (self->data, self->shown));

  hidden = self->count - self->shown;
  label = g_strdup_printf (ngettext ("%u More", "%u More", hidden), hidden);
  gtk_button_set_label (GTK_BUTTON (self->more), label);
  gtk_widget_set_visible (self->more, hidden > 0);
}

static void
show_first_rows (DsSection *self)
{
  if (gtk_widget_get_visible (GTK_WIDGET (self->body)))
    ds_section_show_rows (self, self->count <= LONGEST_WHOLE_LIST ? self->count : FIRST_ROWS);
}

static void
show_more (DsSection *self)
{
  ds_section_show_rows (self, self->shown + MORE_ROWS);
}

GtkWidget *
ds_section_get_row (DsSection *self, guint index)
{
  return GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) index));
}

void
ds_section_fill (DsSection *self, guint count, DsRowFunc make_row, gpointer data, GDestroyNotify destroy)
{
  self->menu_row = NULL;
  while (self->shown > 0)
    gtk_list_box_remove (self->list, ds_section_get_row (self, --self->shown));
  if (self->destroy != NULL)
    self->destroy (self->data);

  self->count = count;
  self->make_row = make_row;
  self->data = data;
  self->destroy = destroy;
  show_first_rows (self);
  gtk_widget_set_visible (GTK_WIDGET (self->list), count > 0);
  gtk_widget_set_visible (GTK_WIDGET (self), count > 0 || self->has_extras);
}

static void
listing_free (gpointer listing)
{
  g_ptr_array_unref (((DsListing *) listing)->items);
  g_free (listing);
}

void
ds_section_fill_listing (DsSection *self, DsListing listing, DsRowFunc make_row)
{
  ds_section_fill (self, listing.items->len, make_row, g_memdup2 (&listing, sizeof listing), listing_free);
}

void
ds_section_append (DsSection *self, GtkWidget *child)
{
  self->has_extras = TRUE;
  gtk_box_append (self->body, child);
  gtk_widget_show (GTK_WIDGET (self));
}

static void
on_folded (DsSection *self, GParamSpec *pspec, GtkExpander *expander)
{
  gtk_widget_set_visible (GTK_WIDGET (self->body), gtk_expander_get_expanded (expander));
  show_first_rows (self);
  if (*self->fold != '\0')
    ds_settings_set_section_open (self->fold, gtk_expander_get_expanded (expander));
}

static void
make_foldable (DsSection *self, const char *name)
{
  g_autoptr (GtkWidget) heading = g_object_ref (self->heading);
  GtkWidget *expander = gtk_expander_new (NULL);
  gboolean is_open = ds_settings_is_section_open (name);

  self->fold = g_strdup (name);
  gtk_box_remove (GTK_BOX (self), heading);
  g_object_set (expander, "label-widget", heading, "expanded", is_open, NULL);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (expander), GTK_ACCESSIBLE_RELATION_LABELLED_BY, self->title,
                                  NULL, -1);
  gtk_widget_set_visible (GTK_WIDGET (self->body), is_open);
  g_signal_connect_swapped (expander, "notify::expanded", G_CALLBACK (on_folded), self);
  gtk_box_prepend (GTK_BOX (self), expander);
}

void
ds_section_open (DsSection *self)
{
  if (self->fold != NULL)
    gtk_expander_set_expanded (GTK_EXPANDER (gtk_widget_get_first_child (GTK_WIDGET (self))), TRUE);
}

GtkWidget *
ds_pair_row_new (const char *name, const char *text, const char *style)
{
  GtkWidget *label = ds_line_new (name, "dim-label");
  GtkWidget *value = ds_paragraph_new (text, style);
  gboolean fits_one_line = strlen (name) + strlen (text) < 36 && strchr (text, '\n') == NULL;

  gtk_label_set_selectable (GTK_LABEL (value), TRUE);
  if (!fits_one_line)
    return ds_row_new (NULL, NULL, label, value, NULL);

  gtk_label_set_xalign (GTK_LABEL (value), 1);
  return ds_row_new (label, NULL, value, NULL);
}

static GtkWidget *
make_pair_row (gpointer data, guint index)
{
  char **pair = (char **) data + (gsize) 2 * index;

  return ds_pair_row_new (pair[0], pair[1], NULL);
}

void
ds_section_fill_pairs (DsSection *self, char **pairs)
{
  ds_section_fill (self, g_strv_length (pairs) / 2, make_pair_row, pairs, (GDestroyNotify) g_strfreev);
}

static GtkWidget *
make_sentence_row (gpointer sentences, guint index)
{
  return ds_row_new (NULL, NULL, ds_paragraph_new (((char **) sentences)[index], NULL), NULL);
}

void
ds_section_fill_sentences (DsSection *self, char **sentences)
{
  ds_section_fill (self, sentences ? g_strv_length (sentences) : 0, make_sentence_row, sentences,
                   (GDestroyNotify) g_strfreev);
}

GtkWidget *
ds_row_new (GtkWidget *prefix, GtkWidget *suffix, GtkWidget *body, ...)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10));
  GtkWidget *column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, NULL);
  g_autofree char *text = NULL;
  va_list more;

  va_start (more, body);
  for (; body != NULL; body = va_arg (more, GtkWidget *))
    gtk_box_append (GTK_BOX (column), body);
  va_end (more);

  gtk_widget_set_hexpand (column, TRUE);
  gtk_widget_set_valign (column, GTK_ALIGN_CENTER);
  if (prefix != NULL)
    gtk_box_append (box, prefix);
  gtk_box_append (box, column);
  if (suffix != NULL)
    gtk_box_append (box, suffix);

  text = ds_dup_widget_text (row);
  ds_set_accessible_name (row, text);
  return row;
}

GtkWidget *
ds_row_link (GtkWidget *row, const char *action, GVariant *target)
{
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (row), target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), action);
  return row;
}

void
ds_box_clear (GtkBox *box)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
}

static void
copy_clicked_row (GtkWidget *widget, const char *action, GVariant *target)
{
  if (DS_SECTION (widget)->menu_row != NULL)
    ds_copy_widget_text (DS_SECTION (widget)->menu_row);
}

static gboolean
copy_focused_row (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (DS_SECTION (widget)->list));

  if (row != NULL)
    ds_copy_widget_text (row);
  return row != NULL;
}

static void
on_secondary_click (DsSection *self, int presses, double x, double y)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);

  self->menu_row = picked ? gtk_widget_get_ancestor (picked, GTK_TYPE_LIST_BOX_ROW) : NULL;
  if (self->menu_row == NULL)
    return;

  if (self->menu == NULL)
    {
      g_autoptr (GMenu) model = g_menu_new ();

      g_menu_append (model, _ ("_Copy"), "section.copy");
      self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (model));
      gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
      gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
    }
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

DsSection *
ds_box_add_section (GtkBox *box, const char *title)
{
  DsSection *section = ds_section_new (title);

  gtk_box_append (box, GTK_WIDGET (section));
  return section;
}

DsSection *
ds_section_new (const char *title)
{
  return g_object_new (DS_TYPE_SECTION, "title", title, NULL);
}

static void
ds_section_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DsSection *self = DS_SECTION (object);
  const char *text = g_value_get_string (value);

  if (id == PROP_FOLD)
    make_foldable (self, text ? text : "");
  else
    ds_label_set_text (id == PROP_TITLE     ? self->title
                       : id == PROP_SUMMARY ? self->summary
                                            : self->description,
                       text);
  if (id == PROP_TITLE && text != NULL)
    ds_set_accessible_name (self->list, text);
  gtk_widget_set_visible (self->heading, gtk_widget_get_visible (self->title));
}

static void
ds_section_finalize (GObject *object)
{
  DsSection *self = DS_SECTION (object);

  if (self->destroy != NULL)
    self->destroy (self->data);
  g_free (self->fold);
  G_OBJECT_CLASS (ds_section_parent_class)->finalize (object);
}

static void
ds_section_class_init (DsSectionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = ds_section_set_property;
  object_class->finalize = ds_section_finalize;
  g_object_class_install_property (object_class, PROP_TITLE,
                                   g_param_spec_string ("title", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_DESCRIPTION,
                                   g_param_spec_string ("description", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_SUMMARY,
                                   g_param_spec_string ("summary", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_FOLD,
                                   g_param_spec_string ("fold", NULL, NULL, NULL, flags));

  gtk_widget_class_set_css_name (widget_class, "section");
  gtk_widget_class_install_action (widget_class, "section.copy", NULL, copy_clicked_row);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, copy_focused_row, NULL);
}

static void
ds_section_init (DsSection *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  self->title = ds_line_new (NULL, "heading");
  gtk_label_set_max_width_chars (GTK_LABEL (self->title), -1);
  self->summary = ds_line_new (NULL, "dim-label numeric");
  g_object_set (self->summary, "hexpand", TRUE, "xalign", 1.0, NULL);
  self->heading = g_object_new (GTK_TYPE_BOX, "spacing", 12, "visible", FALSE, NULL);
  gtk_box_append (GTK_BOX (self->heading), self->title);
  gtk_box_append (GTK_BOX (self->heading), self->summary);

  self->body = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  self->description = ds_paragraph_new (NULL, "caption dim-label");
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");
  self->more = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "visible", FALSE, NULL);
  g_signal_connect_swapped (self->more, "clicked", G_CALLBACK (show_more), self);

  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "visible", FALSE, NULL);
  gtk_box_append (GTK_BOX (self), self->heading);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->body));
  gtk_box_append (self->body, self->description);
  gtk_box_append (self->body, GTK_WIDGET (self->list));
  gtk_box_append (self->body, self->more);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_secondary_click), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}
