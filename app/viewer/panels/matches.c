/* The result of a query, as a list for GTK's list widgets. */
#include "panels/matches.h"

/* GTK makes widgets for some 200 rows around those in view, and measures all the new ones in the next frame.
 * So a list grows by a few rows for each frame, until it has that many. */
#define ROWS_PER_FRAME 16
#define FRAME_MS 16
#define ROWS_WITH_WIDGETS 220

struct _DsMatches
{
  GObject parent_instance;

  DsAnalysis *analysis;
  GArray *matches;
  GTask *latest; /* the running search whose result is wanted */
  guint n_items; /* of the matches, so far */
  guint growing;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (DsMatches, ds_matches, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

typedef struct
{
  DsAnalysis *analysis;
  DsQuery query;
} Job;

typedef struct
{
  DsMatches *matches;
  const DsCellType *type;
  int column;
} Cells;

static void
job_free (gpointer data)
{
  Job *job = data;

  ds_analysis_unref (job->analysis);
  ds_query_clear (&job->query);
  g_free (job);
}

static void
run_job (GTask *task, gpointer self, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  g_task_return_pointer (task, ds_query_run (&job->query, job->analysis, cancellable),
                         (GDestroyNotify) g_array_unref);
}

static void
set_length (DsMatches *self, guint length)
{
  guint before = self->n_items, kept = MIN (before, length);

  self->n_items = length;
  g_list_model_items_changed (G_LIST_MODEL (self), kept, before - kept, length - kept);
}

static gboolean
grow (gpointer data)
{
  DsMatches *self = data;

  set_length (self, self->n_items >= ROWS_WITH_WIDGETS
                        ? self->matches->len
                        : MIN (self->n_items + ROWS_PER_FRAME, self->matches->len));
  if (self->n_items == self->matches->len)
    self->growing = 0;
  return self->growing != 0;
}

/* Takes over `matches`. */
static void
publish (DsMatches *self, DsAnalysis *analysis, GArray *matches)
{
  g_autoptr (DsAnalysis) earlier = self->analysis;

  self->latest = NULL;
  g_array_unref (self->matches);
  self->matches = matches;
  self->analysis = ds_analysis_ref (analysis);

  g_clear_handle_id (&self->growing, g_source_remove);
  grow (self);
  if (self->n_items < matches->len)
    self->growing = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, FRAME_MS, grow, self, NULL);
  g_signal_emit_by_name (self, "updated");
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = g_task_get_task_data (G_TASK (result));

  if (G_TASK (result) == DS_MATCHES (source)->latest)
    publish (DS_MATCHES (source), job->analysis, g_task_propagate_pointer (G_TASK (result), NULL));
}

void
ds_matches_set (DsMatches *self, DsAnalysis *analysis, const GArray *list)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  GArray *matches = g_array_new (FALSE, FALSE, sizeof (DsMatch));

  for (guint i = 0; i < list->len; i++)
    {
      DsMatch match = g_array_index (list, DsMatch, i);

      match.node = match.node ? ds_model_map_node (model, match.node) : NULL;
      match.tensor = match.tensor ? ds_model_map_tensor (model, match.tensor) : NULL;
      if (match.node != NULL || match.tensor != NULL)
        g_array_append_val (matches, match);
    }
  publish (self, analysis, matches);
}

void
ds_matches_search (DsMatches *self, DsAnalysis *analysis, const DsQuery *query)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = g_task_new (self, cancellable, on_job_done, NULL);
  Job job = { ds_analysis_ref (analysis), ds_query_copy (query) };

  if (self->latest != NULL)
    g_cancellable_cancel (g_task_get_cancellable (self->latest));
  self->latest = task;
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, run_job);
}

gboolean
ds_matches_is_searching (DsMatches *self)
{
  return self->latest != NULL;
}

guint
ds_matches_get_count (DsMatches *self)
{
  return self->matches->len;
}

DsAnalysis *
ds_matches_get_analysis (DsMatches *self)
{
  return self->analysis;
}

const DsMatch *
ds_matches_get (DsMatches *self, guint position)
{
  return position < self->matches->len ? &g_array_index (self->matches, DsMatch, position) : NULL;
}

void
ds_matches_show (DsMatches *self, guint position, GtkWidget *widget)
{
  const DsMatch *match = ds_matches_get (self, position);

  if (match != NULL && match->node != NULL)
    gtk_widget_activate_action (widget, "win.show-node", "u", ds_node_get_id (match->node));
  else if (match != NULL)
    gtk_widget_activate_action (widget, "win.show-tensor", "u", ds_tensor_get_id (match->tensor));
}

static void
fill_cell (GtkListItem *item)
{
  const Cells *cells = g_object_get_data (G_OBJECT (item), "cells");
  const DsMatch *match = ds_matches_get (cells->matches, gtk_list_item_get_position (item));

  if (match != NULL && gtk_list_item_get_child (item) != NULL)
    cells->type->fill (gtk_list_item_get_child (item), cells->column, cells->matches,
                       gtk_list_item_get_position (item));
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *item, Cells *cells)
{
  gtk_list_item_set_child (item, cells->type->make (cells->column));
  g_object_set_data_full (G_OBJECT (item), "cells", g_memdup2 (cells, sizeof *cells), g_free);
  g_signal_connect (item, "notify::position", G_CALLBACK (fill_cell), NULL);
  g_signal_connect_object (cells->matches, "updated", G_CALLBACK (fill_cell), item, G_CONNECT_SWAPPED);
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *item)
{
  fill_cell (item);
}

GtkListItemFactory *
ds_matches_new_factory (DsMatches *self, const DsCellType *type, int column)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Cells *cells = g_memdup2 (&(Cells){ self, type, column }, sizeof (Cells));

  g_object_set_data_full (G_OBJECT (factory), "cells", cells, g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), cells);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), NULL);
  return factory;
}

static GType
get_item_type (GListModel *list)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *list)
{
  return DS_MATCHES (list)->n_items;
}

static gpointer
get_item (GListModel *list, guint position)
{
  return position < get_n_items (list) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
ds_matches_finalize (GObject *object)
{
  g_clear_handle_id (&DS_MATCHES (object)->growing, g_source_remove);
  g_array_unref (DS_MATCHES (object)->matches);
  g_clear_pointer (&DS_MATCHES (object)->analysis, ds_analysis_unref);
  G_OBJECT_CLASS (ds_matches_parent_class)->finalize (object);
}

static void
ds_matches_class_init (DsMatchesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ds_matches_finalize;
  g_signal_new ("updated", DS_TYPE_MATCHES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ds_matches_init (DsMatches *self)
{
  self->matches = g_array_new (FALSE, FALSE, sizeof (DsMatch));
}
