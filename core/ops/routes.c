/* The routes that several families share. */
#include "ops/routes.h"

#include "ops/ports.h"

int
ds_start_axis (DsStart start)
{
  return ds_axis_from_zero (ds_start_int (start, "axis"), ds_start_rank (start, 0));
}

int
ds_find_channel_axis (DsStart start)
{
  return ds_node_has_trait (start.operation->node, DS_TRAIT_CHANNELS_LAST) ? ds_start_rank (start, 0) - 1 : 1;
}

gboolean
ds_start_is (DsStart start, const char *names)
{
  g_autofree char *name = ds_ports_get_name (ds_ports_inputs (start.operation->row),
                                             ds_node_input_of (start.operation->node, start.operand));
  g_auto (GStrv) words = g_strsplit (names, " ", -1);

  return name && g_strv_contains ((const char *const *) words, name);
}

DsRoute
ds_along (DsStart start, gboolean is_special, DsRouteKind kind)
{
  return start.operand > 0 ? DS_COMBINED : (DsRoute){ is_special ? kind : DS_ROUTE_KEPT, start.axis };
}

DsRoute
ds_without_axes (DsStart start, guint64 axes, gboolean keeps_dims)
{
  int to = start.axis;

  for (int axis = 0; axis < start.axis && !keeps_dims; axis++)
    to -= ds_has_bit (axes, axis);
  return start.operand > 0 || ds_has_bit (axes, start.axis) ? DS_COMBINED : ds_kept (to);
}

DsRoute
ds_route_ignored (DsStart start)
{
  return DS_IGNORED;
}

DsRoute
ds_route_combined (DsStart start)
{
  return DS_COMBINED;
}

DsRoute
ds_route_first (DsStart start)
{
  return ds_along (start, FALSE, DS_ROUTE_KEPT);
}

DsRoute
ds_route_broadcast (DsStart start)
{
  const DsNode *node = start.operation->node;
  int rank = 0;

  /* Before opset 7, the second operand may line up at an axis. */
  if (start.operand == 1 && ds_start_int (start, "broadcast") && ds_start_has_attribute (start, "axis"))
    return ds_stretched (ds_start_axis (start) + start.axis);

  for (guint i = 0; i < node->n_inputs; i++)
    rank = MAX (rank, ds_start_rank (start, (int) i));
  return ds_stretched (start.axis + rank - start.rank);
}

DsRoute
ds_route_onto_first (DsStart start)
{
  return start.operand == 0 ? ds_kept (start.axis)
                            : ds_stretched (start.axis + ds_start_rank (start, 0) - start.rank);
}

DsRoute
ds_route_one_axis (DsStart start)
{
  return ds_along (start, start.axis == ds_start_axis (start), DS_ROUTE_COMBINED);
}

/* QLinearSoftmax names the opset whose Softmax it follows. */
DsRoute
ds_route_softmax (DsStart start)
{
  gint64 opset = start.operation->row->plain ? ds_start_int (start, "opset") : start.operation->row->since;

  return opset >= 13 ? ds_route_one_axis (start)
                     : ds_along (start, start.axis >= ds_start_axis (start), DS_ROUTE_COMBINED);
}

DsRoute
ds_route_last_axis (DsStart start)
{
  return ds_along (start, start.axis == start.rank - 1, DS_ROUTE_COMBINED);
}

DsRoute
ds_route_matrices (DsStart start)
{
  return ds_along (start, start.axis >= start.rank - 2, DS_ROUTE_COMBINED);
}

/* A vector is the features of a single sample. */
DsRoute
ds_route_samples (DsStart start)
{
  return start.operand == 0 ? ds_route_all_samples (start) : DS_COMBINED;
}

DsRoute
ds_route_all_samples (DsStart start)
{
  return start.axis == 0 && start.rank > 1 ? ds_kept (0) : DS_COMBINED;
}
