/* The key at the foot of the picture: the example sizes, and the short names that are in sight. */
#pragma once

#include "picture.h"

#define DS_KEY_LINES 3 /* that a view gives it at most */

/* Its entries, such as "h₁ = ⌈height/32⌉ + 1". They last as long as the picture's wording. */
GPtrArray *ds_picture_list_key (DsPicture *picture, DsRect region);

/* Flows the entries into at most `most_lines`, in a band of `width` that starts at cairo's origin. With a
 * NULL `cr` it only measures. Returns the band's height. */
double ds_paint_key (cairo_t *cr, DsPicture *picture, const DsPalette *palette, GPtrArray *key, double width,
                     guint most_lines);
