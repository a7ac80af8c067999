/* The window that a convolution or a pooling slides over the spatial axes of [N, C, D1, D2...]. */
#pragma once

#include "ops/nn/needs.h"

/* The node's attributes. An empty list stands for its default. */
typedef struct
{
  int n_axes;
  DsPadding padding;
  DsList kernel, strides, dilations, pads;
} DsWindow;

/* The window along one spatial axis. `span` is the kernel with the gaps that dilation leaves. */
typedef struct
{
  DsExpr kernel, span, stride;
  DsExpr head, tail;
} DsWindowAxis;

/* `rank` is that of the input, or -1 to take it from the attributes.
 * FALSE if it stays unknown or, which is reported, an attribute is malformed. */
gboolean ds_window_read (DsRule *rule, int rank, DsWindow *window);

/* `kernel` serves if the node has no kernel_shape. */
DsWindowAxis ds_window_axis (const DsWindow *window, int axis, DsExpr kernel);

/* The length that `steps` positions of the window cover, less the padding. */
DsExpr ds_window_extent (DsWindowAxis axis, DsExpr steps);

/* Between [N, D1, D2..., C] and [N, C, D1, D2...]. */
DsShape ds_to_channels_first (DsRule *rule, DsShape shape);
DsShape ds_to_channels_last (DsRule *rule, DsShape shape);
