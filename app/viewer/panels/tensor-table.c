/* The table of all tensors, to sort and filter. It is also a screen reader's way into the graph. */
#include "panels/panels.h"

#include "cost/cost.h"
#include "dialogs/file-chooser.h"
#include "dialogs/message.h"
#include "document/csv.h"
#include "panels/matches.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

struct _DsTensorTable
{
  DsPanel parent_instance;

  DsMatches *matches;
  GtkSingleSelection *selection;
  GtkEditable *filter;
  GtkWidget *count;
  GtkColumnView *view;

  GSignalGroup *sorter_signals;
  DsColumn order;
  DsQuery query; /* the latest */
};

G_DEFINE_FINAL_TYPE (DsTensorTable, ds_tensor_table, DS_TYPE_PANEL)

/* Fixed widths spare GTK from measuring every cell. */
static const struct
{
  const char *title;
  int width;
  gboolean expands;
} columns[DS_N_COLUMNS] = {
  [DS_COLUMN_NAME] = { N_ ("Name"), 164, TRUE },
  [DS_COLUMN_OPERATOR] = { N_ ("Operator"), 90, FALSE },
  [DS_COLUMN_TYPE] = { N_ ("Type"), 56, FALSE },
  [DS_COLUMN_SHAPE] = { N_ ("Shape"), 154, TRUE },
  [DS_COLUMN_STATUS] = { N_ ("Status"), 104, FALSE },
  [DS_COLUMN_SIZE] = { N_ ("Size"), 80, FALSE },
  [DS_COLUMN_MACS] = { N_ ("Multiply-adds"), 112, FALSE },
  [DS_COLUMN_WEIGHTS] = { N_ ("Weights"), 80, FALSE },
};

/* Sorting happens on a thread, and GTK 4.8 cannot be asked which header was clicked. So a column's sorter
 * only notes its column, and the view's sorter, given one comparison to make, tells the direction. */
static int
note_column (gconstpointer table, gconstpointer unused, gpointer column)
{
  ((DsTensorTable *) table)->order = GPOINTER_TO_INT (column);
  return GTK_ORDERING_SMALLER;
}

static void
ds_tensor_table_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsTensorTable *self = DS_TENSOR_TABLE (panel);
  g_autofree char *text = g_strdup (gtk_editable_get_text (self->filter));
  GtkOrdering direction = gtk_sorter_compare (gtk_column_view_get_sorter (self->view), self, self->view);
  DsDocument *document = ds_panel_get_document (self);
  DsQuery query = { text,
                    FALSE,
                    self->order,
                    direction == GTK_ORDERING_LARGER,
                    ds_document_get_costs (document),
                    (DsSizes *) ds_document_get_example (document) };

  ds_panel_follow_costs (self);
  if (query.costs == NULL)
    return;
  ds_query_clear (&self->query);
  self->query = ds_query_copy (&query);
  g_object_set_data (G_OBJECT (self->matches), "query", &self->query);
  ds_matches_search (self->matches, analysis, &query);
}

static void
on_query_changed (DsTensorTable *self)
{
  GtkAdjustment *position = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));

  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  gtk_adjustment_set_value (position, 0);
  ds_panel_queue_refresh (self);
}

static void
on_matches_updated (DsTensorTable *self)
{
  guint count = ds_matches_get_count (self->matches);
  g_autofree char *text = g_strdup_printf (ngettext ("%u tensor", "%u tensors", count), count);
  g_autofree char *example = ds_describe_example (ds_panel_get_document (self), NULL);
  /* Translators: a count of tensors, and sizes such as "batch = 2, seq = 9". */
  g_autofree char *sized = example != NULL ? g_strdup_printf (_ ("%s, with %s"), text, example) : NULL;

  ds_label_set_text (self->count, sized != NULL ? sized : text);
}

static void
on_selected (DsTensorTable *self)
{
  ds_matches_show (self->matches, gtk_single_selection_get_selected (self->selection), GTK_WIDGET (self));
}

/* Copies rows with tabs between their cells, as spreadsheets read them. */
static void
copy_rows (DsTensorTable *self, guint first, guint count)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const DsMatch *match;

  for (guint i = 0; i < count && (match = ds_matches_get (self->matches, first + i)) != NULL; i++)
    for (DsColumn column = 0; column < DS_N_COLUMNS; column++)
      {
        g_autofree char *cell =
            ds_format_cell (ds_matches_get_analysis (self->matches), &self->query, match->tensor, column);
        g_autofree char *guarded = ds_guard_cell (cell);

        g_string_append (text, g_strdelimit (guarded, "\t\r\n", ' '));
        g_string_append_c (text, column + 1 < DS_N_COLUMNS ? '\t' : '\n');
      }
  if (text->len > 0)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text->str);
}

static void
copy_table (GtkWidget *widget, const char *action, GVariant *target)
{
  copy_rows (DS_TENSOR_TABLE (widget), 0, G_MAXUINT);
}

typedef struct
{
  DsAnalysis *analysis;
  DsQuery query;
  char *path;
} Saving;

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  ds_analysis_unref (saving->analysis);
  ds_query_clear (&saving->query);
  g_free (saving->path);
  g_free (saving);
}

static void
write_table (GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
  const Saving *saving = data;
  g_autoptr (GArray) matches = ds_query_run (&saving->query, saving->analysis, NULL);
  g_autofree char *text = ds_format_csv (saving->analysis, &saving->query, matches);
  GError *error = NULL;

  if (g_file_set_contents (saving->path, text, -1, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_table_written (GObject *window, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (!g_task_propagate_boolean (G_TASK (result), &error) && gtk_widget_get_mapped (GTK_WIDGET (window)))
    ds_message_show (GTK_WINDOW (window), _ ("Could Not Save the Table"), error->message);
}

static void
save_table_as (GtkWindow *window, const char *path, gboolean option, GVariant *context)
{
  DsTensorTable *self = g_object_get_data (G_OBJECT (window), "saved-table");
  g_autoptr (GTask) task = g_task_new (window, NULL, on_table_written, NULL);
  Saving saving = { ds_analysis_ref (ds_panel_get_analysis (self)), ds_query_copy (&self->query),
                    g_strdup (path) };

  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, g_memdup2 (&saving, sizeof saving), saving_free);
  g_task_run_in_thread (task, write_table);
}

static void
save_table (GtkWidget *widget, const char *action, GVariant *target)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));
  DsFileQuestion question = { _ ("Save the Table"),
                              "tensors.csv",
                              ds_document_get_path (ds_panel_get_document (widget)),
                              _ ("CSV files"),
                              { "csv" } };

  g_object_set_data (G_OBJECT (window), "saved-table", widget);
  if (DS_TENSOR_TABLE (widget)->query.text != NULL)
    ds_choose_file (window, &question, save_table_as, NULL);
}

static gboolean
copy_selected_row (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  copy_rows (DS_TENSOR_TABLE (widget),
             gtk_single_selection_get_selected (DS_TENSOR_TABLE (widget)->selection), 1);
  return TRUE;
}

static GtkWidget *
make_cell (int column)
{
  GtkWidget *cell = gtk_inscription_new (NULL);

  gtk_inscription_set_text_overflow (GTK_INSCRIPTION (cell), column == DS_COLUMN_NAME
                                                                 ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                                                 : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  if (column >= DS_COLUMN_SIZE)
    gtk_inscription_set_xalign (GTK_INSCRIPTION (cell), 1);
  return cell;
}

static void
fill_cell (GtkWidget *cell, int column, DsMatches *matches, guint position)
{
  g_autofree char *text =
      ds_format_cell (ds_matches_get_analysis (matches), g_object_get_data (G_OBJECT (matches), "query"),
                      ds_matches_get (matches, position)->tensor, column);
  g_autofree char *shown = ds_shorten (text);

  gtk_inscription_set_text (GTK_INSCRIPTION (cell), g_strdelimit (shown, "\t\r\n", ' '));
  if (columns[column].expands)
    gtk_widget_set_tooltip_text (cell, shown);
}

static gboolean
ds_tensor_table_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (DS_TENSOR_TABLE (widget)->filter));
}

/* A view that is taken apart drops its sorted column, and reports that as a new order. */
static void
ds_tensor_table_dispose (GObject *object)
{
  DsTensorTable *self = DS_TENSOR_TABLE (object);

  g_clear_object (&self->sorter_signals);
  G_OBJECT_CLASS (ds_tensor_table_parent_class)->dispose (object);
}

static void
ds_tensor_table_finalize (GObject *object)
{
  ds_query_clear (&DS_TENSOR_TABLE (object)->query);
  G_OBJECT_CLASS (ds_tensor_table_parent_class)->finalize (object);
}

static void
ds_tensor_table_class_init (DsTensorTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_tensor_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = ds_tensor_table_finalize;
  DS_PANEL_CLASS (klass)->refresh = ds_tensor_table_refresh;
  widget_class->grab_focus = ds_tensor_table_grab_focus;
  gtk_widget_class_install_action (widget_class, "table.copy", NULL, copy_table);
  gtk_widget_class_install_action (widget_class, "table.save", NULL, save_table);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, copy_selected_row, NULL);

  g_type_ensure (DS_TYPE_MATCHES);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/tensor-table"));
  gtk_widget_class_bind_template_child (widget_class, DsTensorTable, matches);
  gtk_widget_class_bind_template_child (widget_class, DsTensorTable, selection);
  gtk_widget_class_bind_template_child (widget_class, DsTensorTable, filter);
  gtk_widget_class_bind_template_child (widget_class, DsTensorTable, count);
  gtk_widget_class_bind_template_child (widget_class, DsTensorTable, view);
  gtk_widget_class_bind_template_callback (widget_class, on_query_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_matches_updated);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
}

static void
ds_tensor_table_init (DsTensorTable *self)
{
  static const DsCellType cell_type = { make_cell, fill_cell };

  self->order = DS_N_COLUMNS;
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (GTK_WIDGET (self));

  for (int i = 0; i < DS_N_COLUMNS; i++)
    {
      g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (note_column, GINT_TO_POINTER (i), NULL);
      g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (
          _ (columns[i].title), ds_matches_new_factory (self->matches, &cell_type, i));

      g_object_set (column, "sorter", sorter, "fixed-width", columns[i].width, "expand", columns[i].expands,
                    "resizable", TRUE, NULL);
      gtk_column_view_append_column (self->view, column);
    }
  self->sorter_signals = g_signal_group_new (GTK_TYPE_SORTER);
  g_signal_group_connect_swapped (self->sorter_signals, "changed", G_CALLBACK (on_query_changed), self);
  g_signal_group_set_target (self->sorter_signals, gtk_column_view_get_sorter (self->view));
}
