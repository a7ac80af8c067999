/* Brackets in the left margin that name the open groups beside them, at any zoom. A click collapses one. */
#include "canvas-private.h"

#include <math.h>

#define LEFT 8.0
#define WIDTH 20.0
#define SHORTEST 30.0     /* pixels */
#define LONG_ENOUGH 120.0 /* for a title that has to be cut short */
#define MOST_COLUMNS 6

typedef struct
{
  const DsGroup *group;
  double top, bottom; /* in the scene */
  guint n_boxes;
  gboolean alongside; /* of a sibling, so that a rail could not tell which of them it means */
} Rail;

/* A column for each depth, whose rails are in order and do not overlap. */
struct DsRails
{
  GArray *columns[MOST_COLUMNS];
};

/* By group. One that is closed or hidden has no boxes. */
static Rail *
measure_groups (const DsScene *scene)
{
  const DsOutline *outline = scene->outline;
  Rail *rails = g_new (Rail, outline->groups->len);

  for (guint i = 0; i < outline->groups->len; i++)
    rails[i] = (Rail){ outline->groups->pdata[i], G_MAXDOUBLE, 0 };
  for (guint i = 0; i < scene->boxes->len; i++)
    {
      const DsBox *box = ds_scene_box (scene, i);
      const DsGroup *group = box->group != NULL ? box->group->parent : NULL;

      if (box->node != NULL)
        group = outline->innermost[ds_outline_find (outline, box->node)];
      for (; group != NULL; group = group->parent)
        {
          rails[group->index].n_boxes++;
          rails[group->index].top = fmin (rails[group->index].top, box->area.y);
          rails[group->index].bottom = fmax (rails[group->index].bottom, box->area.y + box->area.height);
        }
    }
  return rails;
}

static void
find_groups_alongside (Rail *rails, guint count)
{
  g_autofree Rail **last_children = g_new0 (Rail *, count + 1);

  for (Rail *rail = rails; rail < rails + count; rail++)
    {
      Rail **last = &last_children[rail->group->parent != NULL ? rail->group->parent->index : count];

      if (rail->n_boxes < 2 || rail->group->kind == DS_GROUP_RUN)
        continue;
      if (*last != NULL && (*last)->bottom > (rail->top + rail->bottom) / 2
          && rail->top < ((*last)->top + (*last)->bottom) / 2)
        rail->alongside = (*last)->alongside = TRUE;
      *last = rail;
    }
}

DsRails *
ds_rails_new (const DsScene *scene)
{
  DsRails *rails = g_new (DsRails, 1);
  guint n_groups = scene->outline->groups->len;
  g_autofree Rail *measured = measure_groups (scene);
  g_autofree guint *inner_columns = g_new (guint, n_groups);

  find_groups_alongside (measured, n_groups);
  for (guint i = 0; i < MOST_COLUMNS; i++)
    rails->columns[i] = g_array_new (FALSE, FALSE, sizeof (Rail));
  for (guint i = 0; i < n_groups; i++)
    {
      Rail rail = measured[i];
      const DsGroup *parent = rail.group->parent;
      guint depth = inner_columns[i] = parent != NULL ? inner_columns[parent->index] : 0;

      /* A wrapper around the whole model names nothing. */
      if (rail.group->kind == DS_GROUP_SCOPE && rail.group->size > scene->outline->size * 0.95)
        continue;
      if (depth >= MOST_COLUMNS || rail.group->kind == DS_GROUP_RUN || rail.n_boxes < 2)
        continue;

      GArray *column = rails->columns[depth];
      double free_from = column->len > 0 ? g_array_index (column, Rail, column->len - 1).bottom + 8 : 0;
      inner_columns[i] = MOST_COLUMNS;
      if (rail.alongside || free_from >= rail.bottom)
        continue;
      rail.top = fmax (rail.top, free_from);
      g_array_append_val (column, rail);
      inner_columns[i] = depth + 1;
    }
  return rails;
}

void
ds_rails_free (DsRails *rails)
{
  for (guint i = 0; i < MOST_COLUMNS; i++)
    g_array_unref (rails->columns[i]);
  g_free (rails);
}

/* The part of the rail that is in sight, if that is worth drawing. */
static gboolean
get_area (DsCanvas *self, const Rail *rail, guint column, DsRect *area)
{
  double top = fmax ((rail->top - self->camera.y) * self->camera.zoom, LEFT);
  double bottom = fmin ((rail->bottom - self->camera.y) * self->camera.zoom,
                        gtk_widget_get_height (GTK_WIDGET (self)) - self->key_height - LEFT);

  *area = (DsRect){ LEFT + column * WIDTH, round (top), WIDTH - 3, round (bottom - top) };
  if (area->height < SHORTEST)
    return FALSE;

  double title =
      ds_metrics_measure (ds_typesetter_get_metrics (self->typesetter), DS_FONT_TEXT, rail->group->title);
  return area->height >= fmin (title + 12, LONG_ENOUGH);
}

static void
paint_rail (DsCanvas *self, cairo_t *cr, const DsGroup *group, DsRect area)
{
  const DsPalette *palette = ds_palette_get_current ();
  gboolean hovered = group == self->hovered_rail;
  DsText title = ds_typesetter_set (self->typesetter, DS_FONT_TEXT, group->title, area.height - 10);

  ds_trace_rounded (cr, area, 5);
  ds_color_use (cr, ds_color_mix (palette->background, palette->text, hovered ? 0.16 : 0.06));
  cairo_fill (cr);

  cairo_save (cr);
  cairo_translate (cr, area.x + area.width / 2, round (area.y + (area.height + title.width) / 2));
  cairo_rotate (cr, -G_PI_2);
  ds_color_use (cr, hovered ? palette->text : palette->dim_text);
  ds_text_show (cr, title, 0, 0);
  cairo_restore (cr);
}

double
ds_canvas_measure_rails (DsCanvas *self)
{
  DsRect area;

  for (guint column = MOST_COLUMNS; column-- > 0;)
    for (guint i = 0; i < self->rails->columns[column]->len; i++)
      if (get_area (self, &g_array_index (self->rails->columns[column], Rail, i), column, &area))
        return area.x + WIDTH;
  return 0;
}

void
ds_canvas_paint_rails (DsCanvas *self, cairo_t *cr)
{
  ds_color_use (cr, ds_palette_get_current ()->background);
  cairo_rectangle (cr, 0, 0, ds_canvas_measure_rails (self),
                   gtk_widget_get_height (GTK_WIDGET (self)) - self->key_height);
  cairo_fill (cr);
  for (guint column = 0; column < MOST_COLUMNS; column++)
    for (guint i = 0; i < self->rails->columns[column]->len; i++)
      {
        const Rail *rail = &g_array_index (self->rails->columns[column], Rail, i);
        DsRect area;

        if (get_area (self, rail, column, &area))
          paint_rail (self, cr, rail->group, area);
      }
}

const DsGroup *
ds_canvas_find_rail (DsCanvas *self, double x, double y)
{
  if (x < LEFT || x >= LEFT + MOST_COLUMNS * WIDTH || self->view->part == DS_VIEW_NEIGHBOURS)
    return NULL;

  guint column = (guint) ((x - LEFT) / WIDTH);
  for (guint i = 0; i < self->rails->columns[column]->len; i++)
    {
      const Rail *rail = &g_array_index (self->rails->columns[column], Rail, i);
      DsRect area;

      if (get_area (self, rail, column, &area) && ds_rect_contains (area, x, y))
        return rail->group;
    }
  return NULL;
}
