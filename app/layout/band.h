/* Choosing the x's of one band. An arrangement is the middle of each of the band's slots, in their order.
 * Only ds_scene_place_band() changes the scene, so the rest may run in any thread. */
#pragma once

#include "scene.h"

/* The links that have both ends in the band. */
DsSpan ds_band_get_links (const DsScene *scene, const DsBand *band);

/* The band as numbers alone, so that bands that are alike give the same text. */
char *ds_band_to_dot (const DsScene *scene, const DsBand *band);

/* The simpler layout: quick, and without graphviz. */
double *ds_band_arrange_plainly (const DsScene *scene, const DsBand *band);

/* Moves the slots of a rank as little as will keep them apart. `xs` is for that rank alone. */
void ds_rank_separate (const DsScene *scene, const DsRank *rank, double *xs);

/* Returns the indices of `xs` from left to right. */
guint *ds_order_by_x (const double *xs, guint count);

/* Gives the band's boxes, labels and links their x's. Any finite arrangement leaves nothing overlapping. */
void ds_scene_place_band (DsScene *scene, guint index, const double *arrangement);
