/* A scene in the colours of one analysis: all that painting and hit tests need, with no widget. An edit makes
 * a new picture of the same scene. */
#pragma once

#include "layout/label.h"
#include "layout/lines.h"
#include "overlay-private.h"
#include "palette.h"
#include "typesetter.h"

/* The zooms below which things are left out. */
#define DS_ZOOM_FOR_TEXT 0.42
#define DS_ZOOM_FOR_TITLES 0.24

typedef enum
{
  DS_MARK_LIT = 1 << 0,
  DS_MARK_CHANGED = 1 << 1,
  DS_MARK_WARNING = 1 << 2,
  DS_MARK_ERROR = 1 << 3,
  DS_MARK_KEPT = 1 << 4,    /* not faded by the overlay */
  DS_MARK_FLAGGED = 1 << 5, /* the overlay has a change or an alarm there */
} DsMarkFlags;

/* The flags of a tensor go on with a bit for each axis that is lit. */
#define DS_FIRST_AXIS_FLAG 8

typedef enum
{
  DS_SHAPES_FORMULAS,
  DS_SHAPES_NUMBERS,
  DS_SHAPES_BOTH,
  DS_N_SHAPE_STYLES,
} DsShapeStyle;

/* Of all that a thing stands for: the worst status, and every flag. */
typedef struct
{
  guint8 status;
  guint32 flags;
} DsMark;

void ds_mark_merge (DsMark *mark, DsMark other);

/* What is shown besides the analysis. */
typedef struct
{
  const guint32 *flags; /* the DsMarkFlags of each tensor by its id; only read at first */
  DsOverlay *overlay;   /* or NULL */
  DsNotation *notation; /* of the analysis */
} DsPictureOptions;

typedef struct
{
  DsScene *scene;
  DsAnalysis *analysis;
  DsTypesetter *typesetter; /* borrowed */
  DsPictureOptions options;
  DsMark *boxes, *outlets, *ranks;
  DsTally *tallies; /* by box, if there is an overlay */
  double largest_amount;
  gboolean fades; /* what is not lit */

  DsShapeStyle style;
  DsSizes *example; /* or NULL */
  char *example_text;
  GHashTable *labels, *numbers; /* DsLabel by outlet, for those that have been on screen */
  GHashTable *values;           /* DsLineValue by line, likewise */
} DsPicture;

DsPicture *ds_picture_new (DsScene *scene, DsAnalysis *analysis, DsPictureOptions options,
                           DsTypesetter *typesetter);
void ds_picture_free (DsPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsPicture, ds_picture_free)

/* Changes only text, and so takes no time until the next frame. */
void ds_picture_set_example (DsPicture *picture, const DsSizes *example, DsShapeStyle style);

DsWording ds_picture_get_wording (const DsPicture *picture, gboolean as_numbers);
const DsLineValue *ds_picture_get_value (DsPicture *picture, guint line);
const DsLabel *ds_picture_get_label (DsPicture *picture, guint outlet);

/* The shape at the example sizes, where that goes under the label; or NULL. */
const char *ds_picture_get_numbers (DsPicture *picture, guint outlet);

/* What the overlay says of the outlet's tensors, or NULL. */
const DsOverlayEntry *ds_picture_find_note (const DsPicture *picture, guint outlet);

/* What it says of a box, such as "+2  ≠1", or NULL. */
char *ds_picture_describe_tally (const DsPicture *picture, guint index);

typedef struct
{
  const DsLabel *label;
  DsText text;
  DsRect area;
} DsSetLabel;

DsSetLabel ds_picture_set_label (DsPicture *picture, guint index);
DsRect ds_set_label_get_dim_area (const DsSetLabel *label, const DsLabelDim *dim);

/* The part of a box that opens it, if it is a group or a bundle. */
gboolean ds_box_get_opener_area (const DsBox *box, DsRect *area);

static inline gboolean
ds_picture_is_shaded (const DsPicture *picture)
{
  return picture->options.overlay != NULL && picture->options.overlay->format != NULL;
}

static inline gboolean
ds_rect_contains (DsRect rect, double x, double y)
{
  return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
}

static inline DsRect
ds_rect_grow (DsRect rect, double margin)
{
  return (DsRect){ rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin };
}
