/* The canvas's state, and what its parts ask of each other. */
#pragma once

#include "canvas.h"
#include "layout/arranger.h"
#include "picture/key.h"
#include "picture/paint.h"
#include "target.h"

/* What the camera does when the next scene arrives. */
typedef enum
{
  DS_AIM_START,  /* shows the top of the graph, or all of it */
  DS_AIM_KEEP,   /* puts the target's box at a given place on screen */
  DS_AIM_OPEN,   /* likewise for a group that was opened, but so that much of it can be seen */
  DS_AIM_CENTRE, /* puts it in the middle, or as near as leaves no side empty */
} DsAimKind;

typedef struct
{
  DsAimKind kind;
  DsTarget target;
  double x, y; /* of the middle of the box's top, in pixels from the camera's point */
} DsAim;

/* The camera's point is at the middle of the widget's top. */
typedef struct
{
  double x, y; /* in the scene */
  double zoom;
} DsCamera;

/* All that decides a scene, so that another thread can make the same one. */
typedef struct
{
  DsAnalysis *analysis;
  const DsGraph *graph;
  DsOutline *outline; /* made if it is NULL */
  DsView *view;
  const DsNode *centre;
  DsMetrics metrics;
} DsRecipe;

typedef struct DsRails DsRails;

struct _DsCanvas
{
  GtkWidget parent_instance;

  /* What is asked for. */
  DsAnalysis *analysis;
  const DsGraph *graph;
  DsView *view;
  const DsNode *centre;
  DsTarget selection;
  guint32 *flags; /* DsMarkFlags by tensor id */
  DsNotation *notation;
  DsSizes *example;
  DsShapeStyle style;
  DsAim stepped; /* at the repeat that was opened or stepped last, as it stood when it was closed */
  DsOverlay *overlay;
  GtkWidget *overlay_controls;
  DsAim aim;
  gboolean aiming; /* until the aim is taken in a widget that has a size */
  gboolean show_minimap;

  /* What is on screen, which lags behind while a scene is being made. */
  DsRecipe *recipe;
  DsPicture *picture;
  DsRails *rails;
  DsCamera camera;
  gboolean at_start; /* the camera is where the graph opened */
  double key_height;
  int last_width, last_height; /* of the widget */
  DsHit selected, hovered;
  const DsGroup *hovered_rail;
  GdkTexture *minimap; /* or NULL if it is out of date */
  DsTypesetter *typesetter;

  /* Work in other threads. */
  DsArranger *arranger;
  GCancellable *work;     /* cancelled when the scene is no longer wanted */
  GCancellable *patience; /* cancelled also when the user will not wait for graphviz */
  gboolean building, arranging, ready;
  double progress;

  /* Gestures. */
  double pointer_x, pointer_y;
  DsCamera gesture_start;
  gboolean dragged, on_minimap;
  gboolean acted; /* the last click changed the picture */
};

/* canvas.c */
const DsPalette *ds_palette_get_current (void);
gboolean ds_canvas_is_current (DsCanvas *self); /* whether the picture is of the graph asked for */
void ds_canvas_repaint_scene (DsCanvas *self, DsScene *scene);
GPtrArray *ds_canvas_list_key (DsCanvas *self); /* of what is in sight; there must be a picture */
void ds_canvas_switch_shapes (DsCanvas *self);
void ds_canvas_repaint (DsCanvas *self);
void ds_canvas_set_ready (DsCanvas *self, gboolean ready);
void ds_canvas_set_progress (DsCanvas *self, double progress);

/* selection.c */
void ds_canvas_select (DsCanvas *self, DsTarget target);
void ds_canvas_select_hit (DsCanvas *self, DsHit hit);

/* building.c */
DsRecipe *ds_recipe_copy (const DsRecipe *recipe);
void ds_recipe_free (DsRecipe *recipe);
DsScene *ds_recipe_make_scene (DsRecipe *recipe);
void ds_arrange_around (DsArranger *arranger, DsScene *scene, double y, double reach,
                        GCancellable *cancellable);
void ds_canvas_rebuild (DsCanvas *self, DsAim aim, gboolean uncover); /* may uncover the aim's target */
void ds_canvas_stop_building (DsCanvas *self);

/* camera.c */
DsRect ds_canvas_get_region (DsCanvas *self);
gboolean ds_canvas_to_widget (DsCanvas *self, DsRect rect, GdkRectangle *area); /* clipped to the widget */
void ds_canvas_move_camera (DsCanvas *self, DsCamera camera);
void ds_canvas_pan (DsCanvas *self, double dx, double dy);
void ds_canvas_turn_page (DsCanvas *self, int direction); /* and follows the graph sideways */
void ds_canvas_zoom_around (DsCanvas *self, double zoom, double x, double y);
void ds_canvas_scroll_to_box (DsCanvas *self, guint box);
void ds_canvas_keep_selection_in_sight (DsCanvas *self, int old_width, int old_height);
DsAim ds_canvas_aim_to_keep (DsCanvas *self, guint box);
DsAim ds_canvas_aim_at_box (DsCanvas *self, guint box); /* keeps it in place, but inside the widget */
DsAim ds_canvas_aim_here (DsCanvas *self);
void ds_canvas_take_aim (DsCanvas *self);

/* structure.c */
void ds_canvas_switch_graph (DsCanvas *self, const DsGraph *graph);
void ds_canvas_set_part (DsCanvas *self, DsViewPart part, const DsNode *centre);
void ds_canvas_activate (DsCanvas *self, DsHit hit); /* follows a stub, or opens what was hit */
void ds_canvas_close_group (DsCanvas *self, const DsGroup *group);
void ds_canvas_leave_graph (DsCanvas *self);
void ds_canvas_announce_jump (DsCanvas *self);

/* stepping.c */
const DsStepping *ds_canvas_get_stepping (DsCanvas *self); /* the one that keys and the bar act on, or NULL */
void ds_canvas_step_to (DsCanvas *self, const DsStepping *stepping, guint block);
void ds_canvas_step (DsCanvas *self, int offset);
void ds_canvas_show_all_blocks (DsCanvas *self);

/* place.c: with the names that things have in `model`, which an edit may have made of the canvas's. */
DsPlace *ds_canvas_save_place_for (DsCanvas *self, const DsModel *model);

/* locate.c */
gboolean ds_canvas_locate_hit (DsCanvas *self, DsHit hit, GdkRectangle *area);

/* minimap.c */
gboolean ds_canvas_get_minimap_area (DsCanvas *self, DsRect *area);
void ds_canvas_snapshot_minimap (DsCanvas *self, GtkSnapshot *snapshot);
void ds_canvas_follow_minimap (DsCanvas *self, double x, double y);

/* rails.c */
DsRails *ds_rails_new (const DsScene *scene);
void ds_rails_free (DsRails *rails);
double ds_canvas_measure_rails (DsCanvas *self); /* the width of the margin that they cover */
void ds_canvas_paint_rails (DsCanvas *self, cairo_t *cr);
const DsGroup *ds_canvas_find_rail (DsCanvas *self, double x, double y);

/* pointer.c and keys.c */
void ds_canvas_add_pointer (DsCanvas *self);
void ds_canvas_add_keys (DsCanvas *self);
