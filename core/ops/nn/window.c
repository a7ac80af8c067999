/* The window that a convolution or a pooling slides over its input. */
#include "ops/nn/window.h"

static gboolean
read_padding (DsRule *rule, DsPadding *padding)
{
  const char *mode = ds_rule_string (rule, "auto_pad", "NOTSET");

  if (g_str_equal (mode, "NOTSET") || *mode == '\0')
    *padding = DS_PADDING_EXPLICIT;
  else if (g_str_equal (mode, "VALID"))
    *padding = DS_PADDING_VALID;
  else if (g_str_equal (mode, "SAME_UPPER") || g_str_equal (mode, "SAME_LOWER"))
    *padding = DS_PADDING_SAME;
  else
    {
      ds_rule_invalid (rule, _ ("auto_pad is \"%s\", and must be NOTSET, VALID, SAME_UPPER or SAME_LOWER"),
                       mode);
      return FALSE;
    }
  return TRUE;
}

static gboolean
check_length (DsRule *rule, const char *name, DsList list, int length)
{
  if (list.length <= 0 || list.length == length)
    return TRUE;

  ds_rule_conflict (rule, _ ("attribute %s has length %d, and the input's rank calls for %d"), name,
                    list.length, length);
  return FALSE;
}

static gboolean
check_counts (DsRule *rule, const char *name, DsList list, int length)
{
  for (int i = 0; i < list.length; i++)
    if (!ds_is_int (list.items[i]) || list.items[i].constant < 1)
      {
        ds_rule_invalid (rule, _ ("attribute %s holds %s, and each of its values must be at least 1"), name,
                         ds_rule_print (rule, list.items[i]));
        return FALSE;
      }
  return check_length (rule, name, list, length);
}

static int
count_axes (const DsWindow *window)
{
  if (window->kernel.length > 0)
    return window->kernel.length;
  return MAX (MAX (window->strides.length, window->dilations.length), window->pads.length / 2);
}

gboolean
ds_window_read (DsRule *rule, int rank, DsWindow *window)
{
  window->kernel = ds_rule_numbers (rule, "kernel_shape");
  window->strides = ds_rule_numbers (rule, "strides");
  window->dilations = ds_rule_numbers (rule, "dilations");
  window->pads = ds_rule_numbers (rule, "pads");
  window->n_axes = rank >= 0 ? rank - 2 : count_axes (window);

  return read_padding (rule, &window->padding) && window->n_axes > 0 && window->n_axes <= DS_MAX_RANK - 2
         && check_counts (rule, "kernel_shape", window->kernel, window->n_axes)
         && check_counts (rule, "strides", window->strides, window->n_axes)
         && check_counts (rule, "dilations", window->dilations, window->n_axes)
         && check_length (rule, "pads", window->pads, 2 * window->n_axes);
}

static DsExpr
item_or (DsList list, int index, DsExpr fallback)
{
  return list.length > 0 ? ds_list_item (list, index) : fallback;
}

DsWindowAxis
ds_window_axis (const DsWindow *window, int axis, DsExpr kernel)
{
  DsWindowAxis along = {
    .kernel = item_or (window->kernel, axis, kernel),
    .stride = item_or (window->strides, axis, ds_int (1)),
    .head = ds_int (0),
    .tail = ds_int (0),
  };
  DsExpr dilation = item_or (window->dilations, axis, ds_int (1));

  along.span = ds_add (ds_mul (ds_sub (along.kernel, ds_int (1)), dilation), ds_int (1));
  if (window->padding == DS_PADDING_EXPLICIT)
    {
      along.head = item_or (window->pads, axis, ds_int (0));
      along.tail = item_or (window->pads, window->n_axes + axis, ds_int (0));
    }
  return along;
}

DsExpr
ds_window_extent (DsWindowAxis axis, DsExpr steps)
{
  DsExpr last_start = ds_mul (ds_sub (steps, ds_int (1)), axis.stride);

  return ds_add (last_start, ds_sub (axis.span, ds_add (axis.head, axis.tail)));
}

DsShape
ds_to_channels_first (DsRule *rule, DsShape shape)
{
  DsShape moved = ds_rule_copy_shape (rule, shape);

  for (int i = 1; i < shape.rank; i++)
    moved.dims[i] = shape.dims[i == 1 ? shape.rank - 1 : i - 1];
  return moved;
}

DsShape
ds_to_channels_last (DsRule *rule, DsShape shape)
{
  DsShape moved = ds_rule_copy_shape (rule, shape);

  for (int i = 1; i < shape.rank; i++)
    moved.dims[i] = shape.dims[i == shape.rank - 1 ? 1 : i + 1];
  return moved;
}
