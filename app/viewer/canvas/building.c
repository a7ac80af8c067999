/* Makes scenes off the main thread. A scene arrives with its first screenful placed, and its other bands
 * follow one by one, nearest to the camera first. */
#include "canvas-private.h"

#define SMALLEST_SCREENFUL 1500.0 /* points of the scene */
#define LARGEST_SCREENFUL 4000.0
#define BANDS_PER_MINIMAP 12

typedef struct
{
  DsRecipe *recipe;
  DsArranger *arranger;
  GCancellable *patience;
  DsScene *scene;
  DsAim aim;
  gboolean uncover;
  double reach;
  guint band;
} Job;

DsRecipe *
ds_recipe_copy (const DsRecipe *recipe)
{
  DsRecipe *copy = g_memdup2 (recipe, sizeof *recipe);

  copy->analysis = ds_analysis_ref (recipe->analysis);
  copy->outline = recipe->outline != NULL ? ds_outline_ref (recipe->outline) : NULL;
  copy->view = ds_view_copy (recipe->view);
  return copy;
}

void
ds_recipe_free (DsRecipe *recipe)
{
  g_clear_pointer (&recipe->outline, ds_outline_unref);
  ds_view_free (recipe->view);
  ds_analysis_unref (recipe->analysis);
  g_free (recipe);
}

DsScene *
ds_recipe_make_scene (DsRecipe *recipe)
{
  if (recipe->outline == NULL)
    recipe->outline = ds_outline_new (recipe->analysis, recipe->graph);
  return ds_scene_new (recipe->outline, recipe->analysis, recipe->view, recipe->centre, &recipe->metrics);
}

void
ds_arrange_around (DsArranger *arranger, DsScene *scene, double y, double reach, GCancellable *cancellable)
{
  double distance;
  guint band;

  while ((band = ds_scene_find_unplaced (scene, y, &distance)) != DS_NONE && distance <= reach)
    {
      g_autofree double *arrangement = ds_arranger_arrange (arranger, scene, band, cancellable);

      ds_scene_place_band (scene, band, arrangement);
    }
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->scene, ds_scene_unref);
  g_clear_pointer (&job->recipe, ds_recipe_free);
  g_object_unref (job->patience);
  ds_arranger_unref (job->arranger);
  g_free (job);
}

/* The task holds no reference to the canvas, which a worker must not be the one to finalize. A task that ends
 * without being cancelled has a canvas that still wants it. */
static void
start_job (DsCanvas *self, Job job, GTaskThreadFunc work, GAsyncReadyCallback done)
{
  g_autoptr (GTask) task = g_task_new (NULL, self->work, done, self);

  job.arranger = ds_arranger_ref (self->arranger);
  job.patience = g_object_ref (self->patience);
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), free_job);
  g_task_run_in_thread (task, work);
}

static void arrange_next_band (DsCanvas *self);

static void
arrange_band (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  g_task_return_pointer (task, ds_arranger_arrange (job->arranger, job->scene, job->band, job->patience),
                         g_free);
}

/* A band out of sight changes only the minimap, which need not show each step. */
static gboolean
is_worth_a_frame (DsCanvas *self, const DsBand *band)
{
  const DsScene *scene = self->picture->scene;
  DsRect region = ds_canvas_get_region (self);
  DsSpan visible = ds_scene_find_ranks (scene, region.y, region.y + region.height);

  return (band->ranks.first <= ds_span_end (visible) && visible.first <= ds_span_end (band->ranks))
         || (scene->bands->len - scene->n_placed) % BANDS_PER_MINIMAP == 0;
}

static void
on_band_arranged (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree double *arrangement = g_task_propagate_pointer (G_TASK (result), NULL);
  Job *job = g_task_get_task_data (G_TASK (result));
  DsCanvas *self = data;

  if (arrangement == NULL)
    return;
  ds_scene_place_band (job->scene, job->band, arrangement);
  if (is_worth_a_frame (self, ds_scene_band (job->scene, job->band)))
    {
      g_clear_object (&self->minimap);
      gtk_widget_queue_draw (GTK_WIDGET (self));
    }
  arrange_next_band (self);
}

static void
arrange_next_band (DsCanvas *self)
{
  DsScene *scene = self->picture->scene;
  DsRect region = ds_canvas_get_region (self);
  double distance;
  guint band = ds_scene_find_unplaced (scene, region.y + region.height / 2, &distance);

  self->arranging = band != DS_NONE;
  if (self->arranging)
    start_job (self, (Job){ .scene = ds_scene_ref (scene), .band = band }, arrange_band, on_band_arranged);
  ds_canvas_set_progress (self, self->arranging ? (double) scene->n_placed / scene->bands->len : 1);
  if (distance > region.height / 2 && !self->building)
    ds_canvas_set_ready (self, TRUE);
}

static void
uncover_target (Job *job)
{
  DsRecipe *recipe = job->recipe;
  const DsNode *host = ds_target_get_host (job->aim.target);

  if (host != NULL)
    ds_view_uncover (recipe->view, recipe->outline, host);
  else
    recipe->view->unbundled = TRUE;
  ds_scene_unref (job->scene);
  job->scene = ds_recipe_make_scene (recipe);
}

static void
build_scene (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (g_task_return_error_if_cancelled (task))
    return;
  job->scene = ds_recipe_make_scene (job->recipe);
  if (job->uncover && !ds_target_is_shown (job->aim.target, job->scene))
    uncover_target (job);

  DsHit hit = ds_target_locate (job->aim.target, job->scene);
  double y = hit.kind != DS_HIT_NOTHING ? ds_scene_box (job->scene, hit.box)->area.y : 0;
  ds_arrange_around (job->arranger, job->scene, y, job->reach, job->patience);
  g_task_return_boolean (task, TRUE);
}

/* A selected group that is open now hands the selection to its first box. */
static void
find_selection (DsCanvas *self)
{
  DsTarget wanted = self->selection;
  DsHit hit = ds_target_locate (wanted, self->picture->scene);

  if (wanted.group == NULL)
    {
      self->selected = hit;
      return;
    }

  /* A group cannot be listed until its scene is there, so this is news even if its key is the same. */
  self->selection = (DsTarget){ .group = "" };
  ds_canvas_select_hit (self, hit);
}

static void
on_scene_built (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = g_task_get_task_data (G_TASK (result));
  DsCanvas *self = data;

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;

  self->building = FALSE;
  g_clear_pointer (&self->recipe, ds_recipe_free);
  self->recipe = g_steal_pointer (&job->recipe);
  ds_view_free (self->view);
  self->view = ds_view_copy (self->recipe->view);
  g_clear_pointer (&self->rails, ds_rails_free);
  self->rails = ds_rails_new (job->scene);
  self->hovered_rail = NULL;
  self->selected = (DsHit){ DS_HIT_NOTHING };
  ds_canvas_repaint_scene (self, job->scene);
  ds_canvas_take_aim (self);
  find_selection (self);
  g_signal_emit_by_name (self, "view-changed");

  /* A handler of the selection may have asked for another scene. */
  if (!self->building && self->picture != NULL)
    arrange_next_band (self);
}

void
ds_canvas_stop_building (DsCanvas *self)
{
  g_cancellable_cancel (self->work);
  g_cancellable_cancel (self->patience);
  g_clear_object (&self->work);
  g_clear_object (&self->patience);
  self->building = self->arranging = FALSE;
}

void
ds_canvas_rebuild (DsCanvas *self, DsAim aim, gboolean uncover)
{
  if (self->analysis == NULL)
    return;

  DsOutline *outline = ds_canvas_is_current (self) ? self->picture->scene->outline : NULL;
  DsRecipe recipe = { self->analysis, self->graph,  outline,
                      self->view,     self->centre, *ds_typesetter_get_metrics (self->typesetter) };
  double reach = CLAMP (ds_canvas_get_region (self).height, SMALLEST_SCREENFUL, LARGEST_SCREENFUL);

  ds_canvas_stop_building (self);
  self->work = g_cancellable_new ();
  self->patience = g_cancellable_new ();
  self->building = self->aiming = TRUE;
  self->ready = FALSE;
  self->aim = aim;
  start_job (self, (Job){ ds_recipe_copy (&recipe), .aim = aim, .uncover = uncover, .reach = reach },
             build_scene, on_scene_built);
  ds_canvas_set_progress (self, 0);
}

void
ds_canvas_cancel_layout (DsCanvas *self)
{
  g_cancellable_cancel (self->patience);
}
