/* Sampling grids, regions of interest, box selection and image decoding. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* GridSample: images [N, C, D...] read at the points [N, E..., number of Ds] give [N, C, E...]. */
void
ds_infer_grid_sample (DsRule *rule)
{
  int rank = MAX (ds_input_image (rule, 0).rank, ds_input_image (rule, 1).rank);
  DsShape out = ds_rule_new_shape (rule, rank);

  if (rank >= 0)
    {
      DsShape x = ds_rule_input_ranked (rule, 0, rank);
      DsShape grid = ds_rule_input_ranked (rule, 1, rank);

      ds_rule_equal (rule, grid.dims[rank - 1], ds_int (rank - 2),
                     N_ ("the grid's last dim and the number of spatial axes"));
      out.dims[0] =
          ds_rule_equal (rule, x.dims[0], grid.dims[0], N_ ("the batches of the input and the grid"));
      out.dims[1] = x.dims[1];
      for (int i = 2; i < rank; i++)
        out.dims[i] = grid.dims[i - 1];
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

/* AffineGrid: a size [N, C, D...] gives the points [N, D..., number of Ds]. */
static void
infer_affine_grid (DsRule *rule)
{
  DsExpr n_axes = ds_rule_input_ranked (rule, 0, 3).dims[1];
  DsShape size = ds_shape_from_input (rule, 1);

  if (size.rank < 0 && (ds_is (n_axes, 2) || ds_is (n_axes, 3)))
    size = ds_rule_new_shape (rule, n_axes.constant + 2);
  if (size.rank >= 0 && size.rank != 4 && size.rank != 5)
    {
      ds_rule_conflict (rule, _ ("the size has length %d, and needs length 4 or 5"), size.rank);
      size = DS_UNRANKED;
    }

  DsShape out = ds_to_channels_last (rule, size);
  ds_shape_set (out, -1, ds_int (out.rank - 2));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static void
infer_roi_align (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 4);
  DsShape boxes = ds_rule_input_ranked (rule, 1, 2);
  DsShape images = ds_rule_input_ranked (rule, 2, 1);
  DsExpr count =
      ds_rule_equal (rule, boxes.dims[0], images.dims[0], N_ ("the numbers of boxes and of batch indices"));

  ds_rule_equal (rule, boxes.dims[1], ds_int (4), N_ ("the length of a box and its 4 coordinates"));
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  DS_SHAPE (count, x.dims[1],
                            ds_need_size (rule, ds_int (ds_rule_int (rule, "output_height", 1))),
                            ds_need_size (rule, ds_int (ds_rule_int (rule, "output_width", 1)))));
}

static void
infer_max_roi_pool (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 4);
  DsShape boxes = ds_rule_input_ranked (rule, 1, 2);
  DsList pooled = ds_rule_numbers (rule, "pooled_shape");

  if (pooled.length != 2)
    ds_rule_invalid (rule, _ ("attribute %s must have length %d"), "pooled_shape", 2);
  ds_rule_equal (rule, boxes.dims[1], ds_int (5),
                 N_ ("the length of a region and its index with 4 coordinates"));
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  DS_SHAPE (boxes.dims[0], x.dims[1], ds_need_size (rule, ds_list_item (pooled, 0)),
                            ds_need_size (rule, ds_list_item (pooled, 1))));
}

/* NonMaxSuppression: a row (image, class, box) for each box that is kept. The default limit keeps none. */
static void
infer_non_max_suppression (DsRule *rule)
{
  DsShape boxes = ds_rule_input_ranked (rule, 0, 3);
  DsShape scores = ds_rule_input_ranked (rule, 1, 3);
  DsExpr batch =
      ds_rule_equal (rule, boxes.dims[0], scores.dims[0], N_ ("the batches of the boxes and the scores"));
  DsExpr count =
      ds_rule_equal (rule, boxes.dims[1], scores.dims[2], N_ ("the numbers of boxes and of scores"));
  DsExpr limit = ds_max (ds_rule_input_scalar (rule, 2, ds_int (0)), ds_int (0));

  ds_rule_equal (rule, boxes.dims[2], ds_int (4), N_ ("the length of a box and its 4 coordinates"));

  /* Exporters write "no limit" as a huge number. */
  gboolean is_limited = !ds_is_unknown (limit) && !(ds_is_int (limit) && limit.constant >= G_MAXINT32);
  DsExpr per_class = is_limited ? ds_either (ds_min (limit, count), limit) : count;
  DsExpr most = ds_is (per_class, 0) ? per_class : ds_mul (ds_mul (batch, scores.dims[1]), per_class);

  ds_rule_output (rule, 0, DS_ELEM_INT64,
                  DS_SHAPE (ds_is (most, 0) ? most : ds_rule_data_dim (rule, most), ds_int (3)));
}

static void
infer_image_decoder (DsRule *rule)
{
  gboolean is_grey = g_str_equal (ds_rule_string (rule, "pixel_format", "RGB"), "Grayscale");
  DsExpr height = ds_rule_data_dim (rule, DS_UNKNOWN);
  DsExpr width = ds_rule_data_dim (rule, DS_UNKNOWN);

  ds_rule_output (rule, 0, DS_ELEM_UINT8, DS_SHAPE (height, width, ds_int (is_grey ? 1 : 3)));
}

static DsRoute
route_grid_sample (DsStart start)
{
  if (start.axis == 0 || (start.operand == 0 && start.axis == 1))
    return ds_kept (start.axis);
  return start.operand == 0 || start.axis == start.rank - 1 ? DS_COMBINED : ds_kept (start.axis + 1);
}

/* Each box picks its image. */
DsRoute
ds_route_regions (DsStart start)
{
  if (start.operand == 0)
    return start.axis == 0 ? DS_PICKED : start.axis == 1 ? ds_kept (1) : DS_COMBINED;
  return start.axis == 0 && ds_start_is (start, "rois batch_indices") ? ds_kept (0) : DS_COMBINED;
}

static const DsOperator rows[] = {
  { "AffineGrid", 20, "Fl", "theta size -> grid", infer_affine_grid, DS_FAMILY_POOLING, ds_route_samples, 0,
    N_ ("Makes the grid of points at which an affine transform samples an image."), "align_corners=0" },
  { "GridSample", 16, "TF", "X grid -> Y", ds_infer_grid_sample, DS_FAMILY_POOLING, route_grid_sample, 0,
    N_ ("Reads an image at the points of a grid, and interpolates between pixels."),
    "align_corners=0 mode=bilinear padding_mode=zeros" },
  { "GridSample", 20, .defaults = "align_corners=0 mode=linear padding_mode=zeros" },
  { "ImageDecoder", 20, "T", "encoded_stream -> image", infer_image_decoder, DS_FAMILY_OTHER,
    ds_route_combined, 0, N_ ("Decodes the bytes of an image file into pixels."), "pixel_format=RGB" },
  { "MaxRoiPool", 1, "FF", "X rois -> Y", infer_max_roi_pool, DS_FAMILY_POOLING, ds_route_regions, 0,
    N_ ("Pools each region of an image to a fixed size, by maxima."), "spatial_scale=1" },
  { "NonMaxSuppression", 10, "FF|lFF",
    "boxes scores max_output_boxes_per_class iou_threshold score_threshold -> selected_indices",
    infer_non_max_suppression, DS_FAMILY_POOLING, ds_route_combined, 0,
    N_ ("Keeps the best boxes, and drops those that overlap them."), "center_point_box=0" },
  { "RoiAlign", 10, "FFl", "X rois batch_indices -> Y", infer_roi_align, DS_FAMILY_POOLING, ds_route_regions,
    0, N_ ("Resamples each region of an image to a fixed size."),
    "mode=avg output_height=1 output_width=1 sampling_ratio=0 spatial_scale=1" },
  { "RoiAlign", 16,
    .defaults = "coordinate_transformation_mode=half_pixel mode=avg output_height=1 output_width=1 "
                "sampling_ratio=0 spatial_scale=1" },
  { NULL },
};

const DsOperatorTable ds_vision_rules = { "", rows };
