/* The widget itself: its properties, its analysis and overlay, and its frames. */
#include "config.h"

#include "canvas-private.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

enum
{
  GRAPHVIZ_DEADLINE_MS = 2000,
};

enum
{
  PROP_ZOOM = 1,
  PROP_PROGRESS,
  PROP_FOCUSED,
  PROP_FOLD_SHAPES,
  PROP_SHOW_MINIMAP,
  PROP_SHAPES,
  N_PROPS,
};

static const char *const style_names[DS_N_SHAPE_STYLES] = {
  [DS_SHAPES_FORMULAS] = "formulas",
  [DS_SHAPES_NUMBERS] = "numbers",
  [DS_SHAPES_BOTH] = "both",
};

G_DEFINE_FINAL_TYPE (DsCanvas, ds_canvas, GTK_TYPE_WIDGET)

GtkWidget *
ds_canvas_new (void)
{
  return g_object_new (DS_TYPE_CANVAS, NULL);
}

const DsPalette *
ds_palette_get_current (void)
{
  AdwStyleManager *styles = adw_style_manager_get_default ();

  return ds_palette_get (adw_style_manager_get_dark (styles), adw_style_manager_get_high_contrast (styles));
}

gboolean
ds_canvas_is_current (DsCanvas *self)
{
  return self->picture != NULL && self->picture->scene->outline->graph == self->graph;
}

static void
redraw (DsCanvas *self)
{
  g_clear_object (&self->minimap);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ds_canvas_repaint_scene (DsCanvas *self, DsScene *scene)
{
  g_autoptr (DsPicture) old = self->picture;

  if (self->notation == NULL)
    self->notation = ds_notation_new (self->analysis);
  self->picture =
      ds_picture_new (scene, self->analysis, (DsPictureOptions){ self->flags, self->overlay, self->notation },
                      self->typesetter);
  ds_picture_set_example (self->picture, self->example, self->style);
  self->hovered = (DsHit){ DS_HIT_NOTHING };
  redraw (self);
}

void
ds_canvas_repaint (DsCanvas *self)
{
  if (ds_canvas_is_current (self))
    ds_canvas_repaint_scene (self, self->picture->scene);
}

static void
reword (DsCanvas *self)
{
  if (self->picture != NULL)
    ds_picture_set_example (self->picture, self->example, self->style);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ds_canvas_set_example (DsCanvas *self, const DsSizes *example)
{
  g_clear_pointer (&self->example, ds_sizes_free);
  self->example = example != NULL ? ds_sizes_copy (example) : NULL;
  reword (self);
}

void
ds_canvas_step_example (DsCanvas *self, const DsSizes *example)
{
  g_autofree char *before = self->example != NULL ? ds_sizes_to_string (self->example) : NULL;
  g_autofree char *after = example != NULL ? ds_sizes_to_string (example) : NULL;

  if (g_strcmp0 (before, after) == 0)
    return;
  ds_canvas_set_example (self, example);
  if (self->style == DS_SHAPES_FORMULAS)
    g_object_set (self, "shapes", style_names[DS_SHAPES_BOTH], NULL);
}

void
ds_canvas_switch_shapes (DsCanvas *self)
{
  g_object_set (self, "shapes", style_names[(self->style + 1) % DS_N_SHAPE_STYLES], NULL);
}

static void
empty (DsCanvas *self)
{
  ds_canvas_stop_building (self);
  self->selected = self->hovered = (DsHit){ DS_HIT_NOTHING };
  self->hovered_rail = NULL;
  g_clear_pointer (&self->rails, ds_rails_free);
  g_clear_pointer (&self->picture, ds_picture_free);
  g_clear_pointer (&self->recipe, ds_recipe_free);
  g_clear_pointer (&self->analysis, ds_analysis_unref);
  g_clear_pointer (&self->flags, g_free);
  g_clear_pointer (&self->notation, ds_notation_unref);
  g_clear_pointer (&self->example, ds_sizes_free);
  g_clear_object (&self->minimap);
  g_clear_pointer (&self->overlay, ds_overlay_unref);
  g_clear_object (&self->overlay_controls);
}

static void
forget_everything (DsCanvas *self)
{
  ds_canvas_set_overlay (self, NULL, NULL);
  empty (self);
  self->graph = NULL;
  self->ready = FALSE;
  ds_view_set_depth (self->view, DS_VIEW_AT_A_GLANCE);
  g_hash_table_remove_all (self->view->unfolded);
  ds_canvas_select (self, (DsTarget){ 0 });
  ds_canvas_set_part (self, DS_VIEW_WHOLE, NULL);
  ds_canvas_set_progress (self, 1);
  g_signal_emit_by_name (self, "graph-changed");
  g_signal_emit_by_name (self, "view-changed");
  redraw (self);
}

void
ds_canvas_set_analysis (DsCanvas *self, DsAnalysis *analysis)
{
  if (analysis == NULL)
    {
      forget_everything (self);
      return;
    }

  if (self->overlay != NULL && self->overlay->model != ds_analysis_get_model (analysis))
    ds_canvas_set_overlay (self, NULL, NULL);

  g_autoptr (DsPlace) place = ds_canvas_save_place_for (self, ds_analysis_get_model (analysis));
  g_autoptr (DsAnalysis) old = self->analysis;
  guint n_tensors;

  self->analysis = ds_analysis_ref (analysis);
  g_clear_pointer (&self->notation, ds_notation_unref);
  self->ready = FALSE;
  if (old != NULL && ds_analysis_get_model (old) == ds_analysis_get_model (analysis))
    {
      ds_canvas_repaint (self);
      g_signal_emit_by_name (self, "view-changed");
      ds_canvas_set_ready (self, !self->building && !self->arranging);
      return;
    }

  ds_model_get_tensors (ds_analysis_get_model (analysis), &n_tensors);
  g_free (self->flags);
  self->flags = g_new0 (guint32, n_tensors);
  ds_canvas_restore_place (self, place);
}

gboolean
ds_canvas_is_ready (DsCanvas *self)
{
  return self->ready;
}

void
ds_canvas_set_ready (DsCanvas *self, gboolean ready)
{
  gboolean became_ready = ready && !self->ready;

  self->ready = ready;
  if (became_ready)
    g_signal_emit_by_name (self, "ready");
}

void
ds_canvas_set_progress (DsCanvas *self, double progress)
{
  if (self->progress == progress)
    return;
  self->progress = progress;
  g_object_notify (G_OBJECT (self), "progress");
}

void
ds_canvas_set_overlay (DsCanvas *self, DsOverlay *overlay, GtkWidget *controls)
{
  g_return_if_fail (overlay == NULL || overlay->model == ds_analysis_get_model (self->analysis));
  if (overlay == NULL && self->overlay == NULL)
    return;

  g_autoptr (DsOverlay) old = self->overlay;
  g_autoptr (GtkWidget) old_controls = self->overlay_controls;

  self->overlay = overlay != NULL ? ds_overlay_ref (overlay) : NULL;
  self->overlay_controls = controls != NULL ? g_object_ref_sink (controls) : NULL;
  ds_canvas_repaint (self);
  g_signal_emit_by_name (self, "overlay-changed");
}

DsOverlay *
ds_canvas_get_overlay (DsCanvas *self)
{
  return self->overlay;
}

static void
paint_key (DsCanvas *self, cairo_t *cr)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  g_autoptr (GPtrArray) key = ds_canvas_list_key (self);

  self->key_height = ds_paint_key (NULL, self->picture, NULL, key, width, DS_KEY_LINES);
  cairo_save (cr);
  cairo_translate (cr, 0, gtk_widget_get_height (GTK_WIDGET (self)) - self->key_height);
  ds_paint_key (cr, self->picture, ds_palette_get_current (), key, width, DS_KEY_LINES);
  cairo_restore (cr);
}

GPtrArray *
ds_canvas_list_key (DsCanvas *self)
{
  return self->camera.zoom >= DS_ZOOM_FOR_TEXT
             ? ds_picture_list_key (self->picture, ds_canvas_get_region (self))
             : g_ptr_array_new ();
}

/* The cairo node is as large as the widget: one as large as the graph would not fit in a texture. */
static void
ds_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsCanvas *self = DS_CANVAS (widget);
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  const DsPalette *palette = ds_palette_get_current ();
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &bounds);

  ds_color_use (cr, palette->background);
  cairo_paint (cr);
  if (self->picture != NULL)
    {
      ds_paint (&(DsPainter){ cr, self->picture, palette, ds_canvas_get_region (self), self->camera.zoom,
                              self->selected, self->hovered });
      paint_key (self, cr);
      ds_canvas_paint_rails (self, cr);
    }
  cairo_destroy (cr);
  ds_canvas_snapshot_minimap (self, snapshot);
}

static void
ds_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  DsCanvas *self = DS_CANVAS (widget);

  if ((self->aiming || (self->at_start && width != self->last_width)) && !self->building
      && ds_canvas_is_current (self))
    ds_canvas_take_aim (self);
  else if (ds_canvas_is_current (self))
    ds_canvas_keep_selection_in_sight (self, self->last_width, self->last_height);
  self->last_width = width;
  self->last_height = height;

  /* Popovers may be given to the canvas as children. */
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child))
      gtk_popover_present (GTK_POPOVER (child));
}

static void
ds_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  DsCanvas *self = DS_CANVAS (object);

  if (id == PROP_ZOOM || id == PROP_PROGRESS)
    g_value_set_double (value, id == PROP_ZOOM ? self->camera.zoom : self->progress);
  else if (id == PROP_SHAPES)
    g_value_set_string (value, style_names[self->style]);
  else if (id == PROP_FOCUSED)
    g_value_set_boolean (value, self->view->part != DS_VIEW_WHOLE);
  else
    g_value_set_boolean (value, id == PROP_FOLD_SHAPES ? self->view->fold_shapes : self->show_minimap);
}

static void
ds_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  DsCanvas *self = DS_CANVAS (object);

  if (id == PROP_SHOW_MINIMAP)
    {
      self->show_minimap = g_value_get_boolean (value);
      redraw (self);
    }
  else if (id == PROP_SHAPES)
    {
      for (DsShapeStyle style = 0; style < DS_N_SHAPE_STYLES; style++)
        if (g_strcmp0 (g_value_get_string (value), style_names[style]) == 0)
          self->style = style;
      reword (self);
    }
  else if (self->view->fold_shapes != g_value_get_boolean (value))
    {
      self->view->fold_shapes = g_value_get_boolean (value);
      g_hash_table_remove_all (self->view->unfolded);
      ds_canvas_rebuild (self, ds_canvas_aim_here (self), FALSE);
    }
}

static void
ds_canvas_dispose (GObject *object)
{
  DsCanvas *self = DS_CANVAS (object);

  empty (self);
  self->graph = NULL;
  self->selection = (DsTarget){ 0 };
  G_OBJECT_CLASS (ds_canvas_parent_class)->dispose (object);
}

static void
ds_canvas_finalize (GObject *object)
{
  DsCanvas *self = DS_CANVAS (object);

  ds_view_free (self->view);
  ds_typesetter_free (self->typesetter);
  ds_arranger_unref (self->arranger);
  G_OBJECT_CLASS (ds_canvas_parent_class)->finalize (object);
}

static void
add_signal (DsCanvasClass *klass, const char *name, guint count, GType *types)
{
  g_signal_newv (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, NULL, NULL, NULL, NULL, G_TYPE_NONE,
                 count, types);
}

static void
ds_canvas_class_init (DsCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamSpec *properties[N_PROPS] = {
    [PROP_ZOOM] = g_param_spec_double ("zoom", NULL, NULL, 0, G_MAXDOUBLE, 1, G_PARAM_READABLE),
    [PROP_PROGRESS] = g_param_spec_double ("progress", NULL, NULL, 0, 1, 1, G_PARAM_READABLE),
    [PROP_FOCUSED] = g_param_spec_boolean ("focused", NULL, NULL, FALSE, G_PARAM_READABLE),
    [PROP_FOLD_SHAPES] = g_param_spec_boolean ("fold-shapes", NULL, NULL, TRUE, G_PARAM_READWRITE),
    [PROP_SHOW_MINIMAP] = g_param_spec_boolean ("show-minimap", NULL, NULL, TRUE, G_PARAM_READWRITE),
    [PROP_SHAPES] = g_param_spec_string ("shapes", NULL, NULL, "formulas", G_PARAM_READWRITE),
  };

  object_class->get_property = ds_canvas_get_property;
  object_class->set_property = ds_canvas_set_property;
  object_class->dispose = ds_canvas_dispose;
  object_class->finalize = ds_canvas_finalize;
  widget_class->snapshot = ds_canvas_snapshot;
  widget_class->size_allocate = ds_canvas_size_allocate;
  g_object_class_install_properties (object_class, N_PROPS, properties);
  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  add_signal (klass, "selection-changed", 0, NULL);
  add_signal (klass, "dim-activated", 3, (GType[]){ G_TYPE_POINTER, G_TYPE_INT, GDK_TYPE_RECTANGLE });
  add_signal (klass, "context-menu", 1, (GType[]){ GDK_TYPE_RECTANGLE });
  add_signal (klass, "graph-changed", 0, NULL);
  add_signal (klass, "jumped", 1, (GType[]){ DS_TYPE_PLACE });
  add_signal (klass, "overlay-changed", 0, NULL);
  add_signal (klass, "view-changed", 0, NULL);
  add_signal (klass, "ready", 0, NULL);
}

static void
ds_canvas_init (DsCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autofree char *helper = ds_arranger_find_helper ();
  g_autofree char *font_name = NULL;

  g_object_get (gtk_widget_get_settings (widget), "gtk-font-name", &font_name, NULL);

  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (font_name);
  const char *family = pango_font_description_get_family (font);

  self->typesetter = ds_typesetter_new (family != NULL ? family : "Sans");
  self->arranger = ds_arranger_new (helper, GRAPHVIZ_DEADLINE_MS);
  self->view = ds_view_new ();
  self->camera.zoom = 1;
  self->progress = 1;
  self->show_minimap = TRUE;

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_hexpand (widget, TRUE);
  gtk_widget_set_vexpand (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Graph of the model"), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ ("The table of tensors holds the same shapes as text."), -1);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (redraw), self,
                           G_CONNECT_SWAPPED);
  ds_canvas_add_pointer (self);
  ds_canvas_add_keys (self);
}
