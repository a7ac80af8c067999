/* Saves the view or the whole graph as SVG, PNG or PDF. A thread makes its own copy of the scene, and so
 * shares nothing with the widget. */
#include "config.h"

#include "canvas-private.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define MARGIN 24.0
#define PNG_SCALE 2.0
#define LONGEST_PNG 32000.0 /* cairo stops at 32,767 pixels */
#define MOST_PIXELS 50e6
#define LONGEST_PAGE 14400.0 /* points, beyond which PDF readers refuse a page */
#define LONGEST_SVG 4e6      /* cairo's coordinates have 24 bits before the point */

typedef enum
{
  FORMAT_SVG,
  FORMAT_PNG,
  FORMAT_PDF,
  N_FORMATS,
} Format;

typedef struct
{
  GFile *file;
  Format format;
  DsExtent extent;
  DsRecipe *recipe;
  DsAnalysis *analysis;
  DsArranger *arranger;
  guint32 *flags;
  DsSizes *example;
  DsShapeStyle style;
  DsOverlay *overlay;
  char *family;
  const DsPalette *palette;
  DsRect region;
  double zoom;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_object_unref (job->file);
  ds_recipe_free (job->recipe);
  ds_analysis_unref (job->analysis);
  ds_arranger_unref (job->arranger);
  g_free (job->flags);
  g_clear_pointer (&job->example, ds_sizes_free);
  g_clear_pointer (&job->overlay, ds_overlay_unref);
  g_free (job->family);
  g_free (job);
}

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static double
choose_scale (Format format, double width, double height)
{
  double longest = fmax (width, height);

  if (format == FORMAT_PNG)
    return fmin (PNG_SCALE, fmin (LONGEST_PNG / longest, sqrt (MOST_PIXELS / (width * height))));
  return fmin (1, (format == FORMAT_PDF ? LONGEST_PAGE : LONGEST_SVG) / longest);
}

static cairo_surface_t *
create_surface (Format format, double width, double height, GByteArray *bytes)
{
  if (format == FORMAT_PNG)
    return cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) ceil (width), (int) ceil (height));
  if (format == FORMAT_PDF)
    return cairo_pdf_surface_create_for_stream (append_bytes, bytes, width, height);
  return cairo_svg_surface_create_for_stream (append_bytes, bytes, width, height);
}

static gboolean
render (const Job *job, DsPicture *picture, GByteArray *bytes, GError **error)
{
  double width = fmax (job->region.width * job->zoom, 1);
  double foot = fmax (job->region.height * job->zoom, 1);
  g_autoptr (GPtrArray) key =
      job->zoom >= DS_ZOOM_FOR_TEXT ? ds_picture_list_key (picture, job->region) : g_ptr_array_new ();
  double height = foot + ds_paint_key (NULL, picture, NULL, key, width, G_MAXUINT);
  double scale = choose_scale (job->format, width, height);

  if (job->format == FORMAT_PNG && scale < DS_ZOOM_FOR_TEXT)
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
          _ ("The graph is too large to be readable as PNG. Save it as SVG or PDF, or collapse some of it."));
      return FALSE;
    }

  cairo_surface_t *surface = create_surface (job->format, width * scale, height * scale, bytes);
  cairo_t *cr = cairo_create (surface);

  ds_color_use (cr, job->palette->background);
  cairo_paint (cr);
  cairo_scale (cr, scale, scale);
  ds_paint (&(DsPainter){ cr, picture, job->palette, job->region, job->zoom });
  cairo_translate (cr, 0, foot);
  ds_paint_key (cr, picture, job->palette, key, width, G_MAXUINT);

  cairo_status_t status = cairo_status (cr);
  cairo_destroy (cr);
  if (status == CAIRO_STATUS_SUCCESS && job->format == FORMAT_PNG)
    status = cairo_surface_write_to_png_stream (surface, append_bytes, bytes);
  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("The picture could not be drawn: %s"),
                 cairo_status_to_string (status));
  return status == CAIRO_STATUS_SUCCESS;
}

/* A long label takes the free room beside it, which at the sides is outside the scene's bounds. */
static DsRect
measure_with_labels (DsPicture *picture)
{
  DsRect bounds = picture->scene->bounds;
  double left = bounds.x, right = bounds.x + bounds.width;

  for (guint i = 0; i < picture->scene->outlets->len; i++)
    {
      DsRect label = ds_picture_set_label (picture, i).area;

      left = fmin (left, label.x);
      right = fmax (right, label.x + label.width);
    }
  return (DsRect){ left, bounds.y, right - left, bounds.height };
}

static void
save (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (DsScene) scene = ds_recipe_make_scene (job->recipe);
  g_autoptr (DsTypesetter) typesetter = ds_typesetter_new (job->family);
  g_autoptr (DsNotation) notation = ds_notation_new (job->analysis);
  g_autoptr (DsPicture) picture = ds_picture_new (
      scene, job->analysis, (DsPictureOptions){ job->flags, job->overlay, notation }, typesetter);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  GError *error = NULL;

  ds_picture_set_example (picture, job->example, job->style);
  if (job->extent == DS_EXTENT_GRAPH)
    {
      ds_arrange_around (job->arranger, scene, 0, scene->bounds.height, cancellable);
      job->region = ds_rect_grow (measure_with_labels (picture), MARGIN);
      job->zoom = 1;
    }
  else
    ds_arrange_around (job->arranger, scene, job->region.y + job->region.height / 2, job->region.height,
                       cancellable);

  if (!g_cancellable_set_error_if_cancelled (cancellable, &error) && render (job, picture, bytes, &error)
      && g_file_replace_contents (job->file, (const char *) bytes->data, bytes->len, NULL, FALSE,
                                  G_FILE_CREATE_NONE, NULL, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static Format
find_format (GFile *file)
{
  static const char *const extensions[N_FORMATS] = { ".svg", ".png", ".pdf" };
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *lower = g_ascii_strdown (name, -1);
  Format format = 0;

  while (format < N_FORMATS && !g_str_has_suffix (lower, extensions[format]))
    format++;
  return format;
}

void
ds_canvas_save_image_async (DsCanvas *self, GFile *file, DsExtent extent, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, data);
  Format format = find_format (file);
  guint n_tensors;

  if (format == N_FORMATS || !ds_canvas_is_current (self))
    {
      g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "%s",
                               format == N_FORMATS
                                   ? _ ("The name of a picture must end in .svg, .png or .pdf.")
                                   : _ ("The graph has not been drawn yet."));
      return;
    }

  ds_model_get_tensors (ds_analysis_get_model (self->analysis), &n_tensors);

  Job job = {
    .file = g_object_ref (file),
    .format = format,
    .extent = extent,
    .recipe = ds_recipe_copy (self->recipe),
    .analysis = ds_analysis_ref (self->analysis),
    .arranger = ds_arranger_ref (self->arranger),
    .flags = g_memdup2 (self->flags, n_tensors * sizeof *self->flags),
    .example = self->example != NULL ? ds_sizes_copy (self->example) : NULL,
    .style = self->style,
    .overlay = self->overlay != NULL ? ds_overlay_ref (self->overlay) : NULL,
    .family = g_strdup (ds_typesetter_get_family (self->typesetter)),
    .palette = ds_palette_get_current (),
    .region = ds_canvas_get_region (self),
    .zoom = self->camera.zoom,
  };
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), free_job);
  g_task_run_in_thread (task, save);
}

gboolean
ds_canvas_save_image_finish (DsCanvas *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
