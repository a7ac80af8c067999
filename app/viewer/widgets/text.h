/* Text on screen: labels that show a model's text as text, and the words that several panels share. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

/* A copy of `text`, cut short if it is too long to lay out quickly. */
char *ds_shorten (const char *text);

/* Sets plain text, shortened. The label hides when it has none. */
void ds_label_set_text (GtkWidget *label, const char *text);

/* A label that wraps, or one that keeps to a line. `style` is NULL or CSS classes between spaces. */
GtkWidget *ds_paragraph_new (const char *text, const char *style);
GtkWidget *ds_line_new (const char *text, const char *style);

/* A label that wraps, and shows `formula` as people write it. What is copied keeps the grammar of the files.
 */
GtkWidget *ds_formula_label_new (const char *formula, const char *style);

/* A flat button whose tooltip is also its accessible name. */
GtkWidget *ds_icon_button_new (const char *icon, const char *name);

/* Sets an entry's text so that a selection made right after it stays. */
void ds_editable_replace_text (GtkEditable *editable, const char *text);

void ds_set_accessible_name (gpointer widget, const char *name);

/* Gives each control under `root` that has a tooltip the same accessible name. */
void ds_name_controls_by_tooltips (GtkWidget *root);

/* The text of the labels under `root`, a line for each row. The second puts it on the clipboard. */
char *ds_dup_widget_text (GtkWidget *root);
void ds_copy_widget_text (GtkWidget *root);

const char *ds_status_get_label (DsStatus status);

/* Such as "float[batch, 768]". */
char *ds_format_type (const DsAnalysis *analysis, const DsTensor *tensor);
