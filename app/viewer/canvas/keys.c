/* The keyboard. */
#include "canvas-private.h"

#include <math.h>

#define PAN_STEP 60.0
#define DEAD_END 1e6 /* added to the distance of inputs, outputs and stubs, so that nodes come first */

static double
middle_of (const DsScene *scene, guint box)
{
  return ds_scene_slot (scene, ds_scene_box (scene, box)->slot)->x;
}

/* The nearest box at the other end of an edge. If an edge is selected, only that one is followed. */
static guint
follow_edge (const DsScene *scene, DsHit from, gboolean down)
{
  gboolean on_edge = from.kind == DS_HIT_EDGE || from.kind == DS_HIT_DIM;
  double least = G_MAXDOUBLE;
  guint best = DS_NONE;

  if (on_edge && !down && ds_scene_box (scene, from.box)->kind != DS_BOX_STUB_FROM)
    return from.box;
  if (ds_scene_box (scene, from.box)->kind == (down ? DS_BOX_STUB_TO : DS_BOX_STUB_FROM))
    return ds_scene_box (scene, from.box)->other_end;

  for (guint i = 0; i < scene->edges->len; i++)
    {
      const DsEdge *edge = ds_scene_edge (scene, i);
      guint source = ds_scene_outlet (scene, edge->outlet)->box;
      guint other = down ? edge->box : source;

      if ((down ? source : edge->box) != from.box || (on_edge && edge->outlet != from.index))
        continue;

      double distance = fabs (ds_scene_box (scene, other)->area.y - ds_scene_box (scene, from.box)->area.y)
                        + fabs (middle_of (scene, other) - middle_of (scene, from.box));
      if (ds_scene_box (scene, other)->tensors.count > 0)
        distance += DEAD_END;
      if (distance < least)
        {
          least = distance;
          best = other;
        }
    }
  return best;
}

static guint
find_neighbour (const DsScene *scene, guint from, double direction)
{
  DsSpan slots = ds_scene_rank (scene, ds_scene_box (scene, from)->rank)->slots;
  double least = G_MAXDOUBLE;
  guint best = DS_NONE;

  for (guint i = slots.first; i < ds_span_end (slots); i++)
    {
      const DsSlot *slot = ds_scene_slot (scene, i);
      double distance = (slot->x - middle_of (scene, from)) * direction;

      if (slot->box != DS_NONE && distance > 0 && distance < least)
        {
          least = distance;
          best = slot->box;
        }
    }
  return best;
}

static void
step (DsCanvas *self, int dx, int dy, gboolean panning)
{
  if (panning || self->selected.kind == DS_HIT_NOTHING)
    {
      ds_canvas_pan (self, dx * PAN_STEP, dy * PAN_STEP);
      return;
    }

  const DsScene *scene = self->picture->scene;
  guint box =
      dx != 0 ? find_neighbour (scene, self->selected.box, dx) : follow_edge (scene, self->selected, dy > 0);
  if (box == DS_NONE)
    return;
  ds_canvas_scroll_to_box (self, box);
  ds_canvas_select_hit (self, (DsHit){ DS_HIT_BOX, box });
}

/* With nothing selected, Enter selects what is in the middle, from where the arrows can go on. */
static void
enter (DsCanvas *self)
{
  if (self->selected.kind != DS_HIT_NOTHING)
    ds_canvas_activate (self, self->selected);
  else
    ds_canvas_select (self, ds_canvas_aim_here (self).target);
}

static void
go_back (DsCanvas *self)
{
  if (ds_canvas_can_collapse (self))
    ds_canvas_collapse (self);
  else
    ds_canvas_leave_graph (self);
}

static void
scroll_to_end (DsCanvas *self, gboolean bottom)
{
  const DsScene *scene = self->picture->scene;

  if (scene->ranks->len > 0)
    {
      const DsRank *rank = ds_scene_rank (scene, bottom ? scene->ranks->len - 1 : 0);

      ds_canvas_scroll_to_box (self, ds_scene_slot (scene, rank->slots.first)->box);
    }
}

static void
ask_for_menu (DsCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GdkRectangle area = { gtk_widget_get_width (widget) / 2, gtk_widget_get_height (widget) / 2, 1, 1 };

  ds_canvas_locate_hit (self, self->selected, &area);
  g_signal_emit_by_name (self, "context-menu", &area);
}

static gboolean
move (DsCanvas *self, guint key, gboolean shifted)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    step (self, key == GDK_KEY_Left ? -1 : 1, 0, shifted);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    step (self, 0, key == GDK_KEY_Up ? -1 : 1, shifted);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    ds_canvas_turn_page (self, key == GDK_KEY_Page_Up ? -1 : 1);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    scroll_to_end (self, key == GDK_KEY_End);
  else
    return FALSE;
  return TRUE;
}

static void
zoom_to_natural_size (DsCanvas *self)
{
  ds_canvas_set_zoom (self, 1);
}

static void
expand_all (DsCanvas *self)
{
  ds_canvas_set_grouping (self, DS_GROUPING_EXPANDED);
}

static void
step_back (DsCanvas *self)
{
  ds_canvas_step (self, -1);
}

static void
step_on (DsCanvas *self)
{
  ds_canvas_step (self, 1);
}

static const struct
{
  guint keys[3];
  void (*run) (DsCanvas *self);
} commands[] = {
  { { GDK_KEY_plus, GDK_KEY_equal, GDK_KEY_KP_Add }, ds_canvas_zoom_in },
  { { GDK_KEY_minus, GDK_KEY_KP_Subtract }, ds_canvas_zoom_out },
  { { GDK_KEY_0, GDK_KEY_KP_0 }, ds_canvas_zoom_to_fit },
  { { GDK_KEY_1, GDK_KEY_KP_1 }, zoom_to_natural_size },
  { { GDK_KEY_Return, GDK_KEY_KP_Enter }, enter },
  { { GDK_KEY_asterisk, GDK_KEY_KP_Multiply }, expand_all },
  { { GDK_KEY_bracketleft }, step_back },
  { { GDK_KEY_bracketright }, step_on },
  { { GDK_KEY_n, GDK_KEY_N }, ds_canvas_switch_shapes },
  { { GDK_KEY_BackSpace }, go_back },
  { { GDK_KEY_Escape }, ds_canvas_unselect },
  { { GDK_KEY_Menu }, ask_for_menu },
};

static gboolean
on_key (DsCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean shifted = (modifiers & GDK_SHIFT_MASK) != 0;

  if (!ds_canvas_is_current (self) || !gtk_widget_is_focus (GTK_WIDGET (self)) || key == 0
      || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK)))
    return FALSE;
  if (key == GDK_KEY_F10 && shifted)
    key = GDK_KEY_Menu;

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (key == commands[i].keys[0] || key == commands[i].keys[1] || key == commands[i].keys[2])
      {
        /* Escape goes on to the window, which may have something to close. */
        commands[i].run (self);
        return key != GDK_KEY_Escape;
      }
  return move (self, key, shifted);
}

void
ds_canvas_add_keys (DsCanvas *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
