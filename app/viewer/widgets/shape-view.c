/* A tensor's type and a button for each dim, in lines that wrap. */
#include "widgets/shape-view.h"

#include "widgets/text.h"

#include <glib/gi18n.h>

#define GAP 4
#define UNLIMITED G_MAXINT16

struct _DsShapeView
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (DsShapeView, ds_shape_view, GTK_TYPE_WIDGET)

static int
measure_height (GtkWidget *child, int width)
{
  int height;

  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, width, NULL, &height, NULL, NULL);
  return height;
}

static int
get_line_height (GtkWidget *self)
{
  int tallest = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (self); child;
       child = gtk_widget_get_next_sibling (child))
    tallest = MAX (tallest, measure_height (child, UNLIMITED));
  return tallest;
}

/* Returns the height of the children when wrapped at `width`, and puts them there if `place` is set. A child
 * that is too long has its lines to itself. */
static int
flow (GtkWidget *self, int width, gboolean place)
{
  int line_height = get_line_height (self);
  GtkAllocation box = { 0 };

  for (GtkWidget *child = gtk_widget_get_first_child (self); child;
       child = gtk_widget_get_next_sibling (child))
    {
      gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &box.width, NULL, NULL);
      box.width = MIN (box.width, width);
      if (box.x > 0 && box.x + box.width > width)
        {
          box.x = 0;
          box.y += box.height + GAP;
        }
      box.height = MAX (line_height, measure_height (child, box.width));
      if (place)
        gtk_widget_size_allocate (child, &box, -1);
      box.x += box.width + GAP;
    }
  return box.y + box.height;
}

static void
ds_shape_view_measure (GtkWidget *self, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                       int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = flow (self, for_size < 0 ? UNLIMITED : for_size, FALSE);
      return;
    }

  for (GtkWidget *child = gtk_widget_get_first_child (self); child;
       child = gtk_widget_get_next_sibling (child))
    {
      int least;

      gtk_widget_measure (child, orientation, -1, &least, NULL, NULL, NULL);
      *minimum = *natural = MAX (*minimum, least);
    }
}

static void
ds_shape_view_size_allocate (GtkWidget *self, int width, int height, int baseline)
{
  flow (self, width, TRUE);
}

static GtkSizeRequestMode
ds_shape_view_get_request_mode (GtkWidget *self)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* A dim is as well known as the worst of its symbols. */
static DsStatus
get_dim_status (const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (analysis, tensor, axis);
  DsStatus worst = DS_STATUS_SYMBOLIC;

  for (guint i = 0; i < symbols->len; i++)
    worst = MAX (worst, ds_symbol_get_status (symbols->pdata[i]));
  return worst;
}

static void
add_dim (GtkWidget *self, const DsTensor *tensor, int axis, const char *text, DsStatus status)
{
  static const char *const styles[] = { "static", "symbolic", "data-dependent", "unknown", "unknown" };
  GtkWidget *label = ds_formula_label_new (text, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, NULL);
  g_autofree char *name =
      axis < 0 ? g_strdup (_ ("Unknown rank")) : g_strdup_printf (_ ("Axis %d: %s"), axis, text);
  g_autofree char *tooltip = ds_shorten (name);

  gtk_label_set_xalign (GTK_LABEL (label), 0.5F);
  gtk_label_set_max_width_chars (GTK_LABEL (label), -1);
  gtk_widget_add_css_class (button, styles[status]);
  gtk_widget_set_tooltip_text (button, tooltip);
  ds_set_accessible_name (button, name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(ui)", ds_tensor_get_id (tensor), axis);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.edit-dim");
  gtk_widget_set_parent (button, self);
}

GtkWidget *
ds_shape_view_new (const DsAnalysis *analysis, const DsTensor *tensor)
{
  GtkWidget *self = g_object_new (DS_TYPE_SHAPE_VIEW, NULL);
  const char *type = ds_analysis_get_type_name (analysis, tensor);
  int rank = ds_analysis_get_rank (analysis, tensor);

  if (type != NULL)
    gtk_widget_set_parent (ds_line_new (type, "dim-label"), self);
  if (rank == 0)
    gtk_widget_set_parent (ds_line_new (_ ("scalar"), "dim-label"), self);
  if (rank < 0)
    add_dim (self, tensor, -1, "?", DS_STATUS_UNKNOWN);

  for (int axis = 0; axis < rank; axis++)
    {
      gint64 size;
      const char *text = ds_analysis_get_dim (analysis, tensor, axis, &size);

      add_dim (self, tensor, axis, text,
               size >= 0 ? DS_STATUS_STATIC : get_dim_status (analysis, tensor, axis));
    }
  return self;
}

static void
ds_shape_view_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (ds_shape_view_parent_class)->dispose (object);
}

static void
ds_shape_view_class_init (DsShapeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_shape_view_dispose;
  widget_class->measure = ds_shape_view_measure;
  widget_class->size_allocate = ds_shape_view_size_allocate;
  widget_class->get_request_mode = ds_shape_view_get_request_mode;
  gtk_widget_class_set_css_name (widget_class, "shape");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ds_shape_view_init (DsShapeView *self)
{
}
