/* A canvas alone in a window. The window's own tests cover real clicks and keys. */
#pragma once

#include "canvas/canvas-private.h"
#include "check.h"

/* `model` is a sketch, or a name such as "models/bert". The canvas is ready, and lasts until the next call.
 */
DsCanvas *show (const char *model);

/* Waits until all is laid out. */
void settle (DsCanvas *canvas);

/* Analyses the model that was shown last with other edits, and settles. */
void edit (DsCanvas *canvas, const char *text);

const DsNode *node_named (DsCanvas *canvas, const char *name);
const DsTensor *tensor_named (DsCanvas *canvas, const char *name);

/* What is under the middle of a rectangle of the widget. */
DsHit hit_middle (DsCanvas *canvas, GdkRectangle area);

void press_key (DsCanvas *canvas, guint key);
