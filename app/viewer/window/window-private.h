/* What the parts of the window share. Each part adds its own actions:
 *
 *   window.c       the template, its pages, and the display of progress
 *   files.c        opening, reloading, writing and closing
 *   comparing.c    opening a comparison
 *   running.c      running the model, and verifying an export
 *   editing.c      the edit popover, undo and redo
 *   surgery.c      cutting, with its preview; adding outputs and bypassing
 *   navigation.c   going to things in the graph, and back
 *   listing.c      lists of nodes or tensors for the search pane
 *   shading.c      the graph shaded by cost
 *   view.c         zoom, grouping, the sidebar, the table, search and the context menu */
#pragma once

#include "dialogs/file-chooser.h"
#include "panels/panels.h"
#include "widgets/toast.h"
#include "window/window.h"

typedef struct DsShader DsShader;

struct _DsWindow
{
  AdwApplicationWindow parent_instance;

  DsDocument *document;
  DsShader *shader;

  GtkWidget *content;
  AdwWindowTitle *title;
  GtkMenuButton *menu_button;
  GtkInfoBar *outdated_bar;
  GtkStack *pages;
  AdwBin *welcome_slot;
  AdwFlap *flap;
  DsToast *toast;
  DsCanvas *canvas;
  GtkWidget *path_bar;
  GtkBox *breadcrumb;
  GtkWidget *focus_button;
  AdwBin *search_slot;
  AdwBin *table_slot;
  GtkWidget *history_buttons;
  GtkMenuButton *view_button;
  GtkLabel *zoom_label;
  GtkWidget *activity;
  GtkLabel *activity_label;
  GtkWidget *resizer;
  AdwViewStack *sidebar;
  AdwViewStackPage *problems_page;
  DsInspector *inspector;
  DsProblemsPanel *problems;
  GMenuModel *selection_menu;
  GMenuModel *view_menu;

  /* Made when first needed. */
  GtkWidget *edit_popover;
  GtkWidget *context_menu;

  GtkWidget *before_popover; /* where the focus returns to */
  guint activity_timer;
  GCancellable *picture; /* while one is being saved */
  DsAnalysis *running;   /* what the last run was given, until there is a new analysis */
  GPtrArray *back;       /* of DsPlace */
  GPtrArray *forward;
  int problem;       /* the index of the one shown last, or -1 */
  gboolean steering; /* the selection is changing, but not by the user's hand */
  gboolean close_when_saved;
};

void ds_window_set_up_files (DsWindow *self);
void ds_window_set_up_comparing (DsWindow *self);
void ds_window_set_up_running (DsWindow *self);
void ds_window_set_up_editing (DsWindow *self);
void ds_window_set_up_surgery (DsWindow *self);
void ds_window_set_up_navigation (DsWindow *self);
void ds_window_set_up_listing (DsWindow *self);
void ds_window_set_up_shading (DsWindow *window);
void ds_window_set_up_view (DsWindow *self);
void ds_window_set_up_focus (DsWindow *self);

/* Whether the selection allows an edit of surgery. */
gboolean ds_window_can_operate (DsWindow *self, DsEditKind kind);

/* Enables the actions that apply now. */
void ds_window_update_actions (DsWindow *self);
void ds_window_update_activity (DsWindow *self);

/* Shows plain `text` in place of the last toast. */
void ds_window_show_toast (DsWindow *self, const char *text, gboolean offer_undo);

void ds_window_choose_model (DsWindow *self, const char *title, DsFileAnswerFunc answer);

/* Writes the export only if it agrees with the original, or the user insists. */
void ds_window_verify_and_export (DsWindow *self, const char *path, DsExportFlags flags);

/* The model's name without its extension, followed by `ending`. */
char *ds_window_suggest_name (DsWindow *self, const char *ending);

/* The node or tensor with the id that an action was given, or NULL. */
const DsNode *ds_window_find_node (DsWindow *self, guint id);
const DsTensor *ds_window_find_tensor (DsWindow *self, guint id);
const DsTensor *ds_window_find_dim (DsWindow *self, GVariant *target, int *axis);

/* The selected node, or else the producer of the selected tensor, or NULL. */
const DsNode *ds_window_get_current_node (DsWindow *self);

/* Lights the way of a dim from its origin, every dim that is the same, and the formulas of a symbol. */
void ds_window_light_dim (DsWindow *self, const DsTensor *tensor, int axis);

/* Points `popover` at `area` of `widget`, or at all of it if `area` is NULL. */
void ds_window_aim_popover (DsWindow *self, GtkWidget *popover, GtkWidget *widget, const GdkRectangle *area);
