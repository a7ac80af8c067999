/* Takes the least, the usual and the greatest size of each input dim, checks them, and gives the flags. */
#include "cost/cost.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define N_POINTS 3

struct _DsProfilePanel
{
  DsPanel parent_instance;

  DsSection *section;
  GtkWidget *content;
  GtkWidget *verdict;
  GtkWidget *warnings;
  GtkDropDown *tool;
  GtkWidget *copy;

  char **names; /* of the rows: dims, then inputs that steer */
  guint n_dims;
  GHashTable *typed; /* name -> its three texts; they outlive edits */
  DsSizeSpace *space;
  GCancellable *checking;
  char *flags;
};

G_DEFINE_FINAL_TYPE (DsProfilePanel, ds_profile_panel, DS_TYPE_PANEL)

typedef struct
{
  DsModel *model;
  DsEdits *edits;
  char **ranges;
  DsProfileFormat format;
  char **warnings;
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  ds_model_unref (job->model);
  ds_edits_free (job->edits);
  g_strfreev (job->ranges);
  g_strfreev (job->warnings);
  g_free (job);
}

static char **
get_texts (DsProfilePanel *self, const char *name)
{
  if (!g_hash_table_contains (self->typed, name))
    g_hash_table_insert (self->typed, g_strdup (name), g_strsplit ("::", ":", -1));
  return g_hash_table_lookup (self->typed, name);
}

/* One that is left empty stands for its neighbour, so that a range can be checked from its first number on.
 */
static const char *
get_point (char **texts, int point)
{
  for (int distance = 0; distance < N_POINTS; distance++)
    for (int other = 0; other < N_POINTS; other++)
      if (ABS (other - point) == distance && *texts[other] != '\0')
        return texts[other];
  return NULL;
}

/* A range spells its name as a size does. */
static char *
spell_name (const char *name)
{
  g_autoptr (DsSizes) sizes = ds_sizes_new ();

  ds_sizes_set (sizes, name, 0);

  g_autofree char *pair = ds_sizes_to_string (sizes);

  return g_strndup (pair, strlen (pair) - strlen ("=0"));
}

static char **
list_ranges (DsProfilePanel *self)
{
  g_autoptr (GStrvBuilder) ranges = g_strv_builder_new ();

  for (char **name = self->names; *name != NULL; name++)
    {
      char **texts = get_texts (self, *name);

      if (get_point (texts, 0) == NULL)
        continue;

      g_autofree char *spelt = spell_name (*name);
      g_autofree char *range = g_strdup_printf ("%s=%s:%s:%s", spelt, get_point (texts, 0),
                                                get_point (texts, 1), get_point (texts, 2));

      g_strv_builder_add (ranges, range);
    }
  return g_strv_builder_end (ranges);
}

static void
check (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  g_autoptr (DsProfile) profile =
      ds_profile_new (job->model, job->edits, (const char *const *) job->ranges, cancellable, &error);
  char *flags = profile != NULL ? ds_profile_format (profile, job->format, &job->warnings, &error) : NULL;

  if (flags != NULL)
    g_task_return_pointer (task, flags, g_free);
  else
    g_task_return_error (task, error);
}

/* A task that was not cancelled has a panel that still waits for it. */
static void
on_checked (GObject *source, GAsyncResult *result, gpointer data)
{
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  DsProfilePanel *self = data;
  const Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autofree char *warnings = job->warnings != NULL ? g_strjoinv ("\n", job->warnings) : NULL;

  self->flags = g_task_propagate_pointer (G_TASK (result), &error);

  gboolean is_refused = g_error_matches (error, DS_ERROR, DS_ERROR_REFUSED);

  ds_label_set_text (self->verdict, error != NULL ? error->message : _ ("The model runs at all three."));
  gtk_widget_set_css_classes (self->verdict, (const char *[]){ is_refused      ? "error"
                                                               : error != NULL ? "dim-label"
                                                                               : "success",
                                                               NULL });
  ds_label_set_text (self->warnings, warnings);
  gtk_widget_set_sensitive (self->copy, self->flags != NULL);
}

static void
stop_checking (DsProfilePanel *self)
{
  g_cancellable_cancel (self->checking);
  g_clear_object (&self->checking);
  g_clear_pointer (&self->flags, g_free);
}

static void
start_checking (DsProfilePanel *self)
{
  DsDocument *document = ds_panel_get_document (self);

  stop_checking (self);
  gtk_widget_set_sensitive (self->copy, FALSE);
  if (!gtk_widget_get_mapped (self->content) || self->names == NULL)
    return;

  g_autoptr (GTask) task = g_task_new (NULL, self->checking = g_cancellable_new (), on_checked, self);
  Job job = { ds_model_ref (ds_document_get_model (document)),
              ds_edits_copy (ds_document_get_edits (document)), list_ranges (self),
              gtk_drop_down_get_selected (self->tool) };

  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, check);
}

/* Marks a size that fails whatever the others are. */
static void
mark_entry (DsProfilePanel *self, GtkWidget *entry, const char *name, const char *text)
{
  g_autoptr (DsSizes) alone = ds_sizes_new ();
  gboolean is_size = FALSE, assumed = FALSE;
  guint64 size;

  if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, &size, NULL))
    {
      ds_sizes_set (alone, name, (gint64) size);
      is_size = ds_size_space_check (self->space, alone, NULL, &assumed, NULL) || assumed;
    }
  (is_size || *text == '\0' ? gtk_widget_remove_css_class : gtk_widget_add_css_class) (entry, "error");
}

static void
on_typed (GtkEditable *entry, DsProfilePanel *self)
{
  guint place = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (entry), "place"));
  const char *name = self->names[place / N_POINTS];
  char **text = get_texts (self, name) + place % N_POINTS;

  g_free (*text);
  *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  if (place / N_POINTS < self->n_dims)
    mark_entry (self, GTK_WIDGET (entry), name, *text);
  start_checking (self);
}

static GtkWidget *
make_row (gpointer data, guint index)
{
  static const char *const points[N_POINTS] = { "MIN", "OPT", "MAX" };
  DsProfilePanel *self = data;
  const char *name = self->names[index];
  GtkBox *entries = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (entries), "linked");
  for (guint point = 0; point < N_POINTS; point++)
    {
      const char *text = get_texts (self, name)[point];
      GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", text, "placeholder-text", points[point],
                                       "width-chars", 4, "max-width-chars", 4, "xalign", 0.5, NULL);
      /* Translators: MIN, OPT or MAX, and the name of a dim. */
      g_autofree char *label = g_strdup_printf (_ ("%s of %s"), points[point], name);

      gtk_widget_set_tooltip_text (entry, label);
      ds_set_accessible_name (entry, label);
      if (index < self->n_dims)
        mark_entry (self, entry, name, text);
      g_object_set_data (G_OBJECT (entry), "place", GUINT_TO_POINTER (index * N_POINTS + point));
      g_signal_connect (entry, "changed", G_CALLBACK (on_typed), self);
      gtk_box_append (entries, entry);
    }

  const char *hint = index < self->n_dims ? NULL : _ ("The values of this input, joined by x");

  return ds_row_new (NULL, NULL, ds_line_new (name, NULL), ds_paragraph_new (hint, "caption dim-label"),
                     GTK_WIDGET (entries), NULL);
}

static void
on_copy (DsProfilePanel *self)
{
  if (self->flags == NULL)
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->flags);
  ds_label_set_text (self->verdict, _ ("The flags were copied."));
}

static void
ds_profile_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsProfilePanel *self = DS_PROFILE_PANEL (panel);
  g_autoptr (GPtrArray) steering = ds_analysis_list_steering_inputs (analysis);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  guint count;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);

  self->n_dims = 0;
  for (guint i = 0; i < count; i++)
    if (ds_symbol_get_status (symbols[i]) == DS_STATUS_SYMBOLIC)
      {
        g_strv_builder_add (names, ds_symbol_get_name (symbols[i]));
        self->n_dims++;
      }
  for (guint i = 0; i < steering->len; i++)
    g_strv_builder_add (names, ds_tensor_get_name (steering->pdata[i]));
  g_strfreev (self->names);
  self->names = g_strv_builder_end (names);
  g_clear_pointer (&self->space, ds_size_space_unref);
  self->space = ds_size_space_new (analysis);

  ds_section_fill (self->section, self->n_dims + steering->len, make_row, self, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->section), *self->names != NULL);
  start_checking (self);
}

static void
ds_profile_panel_dispose (GObject *object)
{
  stop_checking (DS_PROFILE_PANEL (object));
  G_OBJECT_CLASS (ds_profile_panel_parent_class)->dispose (object);
}

static void
ds_profile_panel_finalize (GObject *object)
{
  DsProfilePanel *self = DS_PROFILE_PANEL (object);

  g_strfreev (self->names);
  g_hash_table_unref (self->typed);
  g_clear_pointer (&self->space, ds_size_space_unref);
  G_OBJECT_CLASS (ds_profile_panel_parent_class)->finalize (object);
}

static void
ds_profile_panel_class_init (DsProfilePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_profile_panel_dispose;
  G_OBJECT_CLASS (klass)->finalize = ds_profile_panel_finalize;
  DS_PANEL_CLASS (klass)->refresh = ds_profile_panel_refresh;
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("cost/profile-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsProfilePanel, section);
  gtk_widget_class_bind_template_child (widget_class, DsProfilePanel, content);
  gtk_widget_class_bind_template_child (widget_class, DsProfilePanel, verdict);
  gtk_widget_class_bind_template_child (widget_class, DsProfilePanel, warnings);
  gtk_widget_class_bind_template_child (widget_class, DsProfilePanel, tool);
  gtk_widget_class_bind_template_child (widget_class, DsProfilePanel, copy);
  gtk_widget_class_bind_template_callback (widget_class, start_checking);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
}

static void
ds_profile_panel_init (DsProfilePanel *self)
{
  self->typed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (self->content);
  ds_section_append (self->section, self->content);
}
