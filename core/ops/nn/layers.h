/* The standard layers, for the fused and quantised operators that are variants of them.
 * Each reads the node's attributes and states its needs. Images have their channels first. */
#pragma once

#include "ops/nn/window.h"

DsShape ds_matmul_shape (DsRule *rule, DsShape a, DsShape b);

/* The operands are as the product sees them, and `stored_rows` is the second to last dim of `b` in memory. */
DsShape ds_transposed_matmul_shape (DsRule *rule, DsShape a, DsShape b, DsExpr stored_rows);

/* The arguments are the indices of the inputs. */
DsShape ds_gemm_shape (DsRule *rule, int a, int b, int c);

DsShape ds_conv_shape (DsRule *rule, DsShape x, DsShape w);

/* `pads` is NULL, or takes the place of the attribute. */
DsShape ds_conv_transpose_shape (DsRule *rule, DsShape x, DsShape w, const DsList *pads);

DsShape ds_pool_shape (DsRule *rule, DsShape x);
DsShape ds_global_pool_shape (DsRule *rule, DsShape x);

/* The tables of cosines and sines are two inputs in a row, each with a row for each position. They must reach
 * `length`, and every position that the input `positions` is known to hold. */
void ds_need_rotary_tables (DsRule *rule, int cosines, DsExpr length, int positions);

/* Sets the outputs Y, Y_h and Y_c of a recurrent layer. */
void ds_output_recurrent (DsRule *rule, DsExpr hidden);

/* An input of shape [N, C, D1, D2...], or with the channels last. */
static inline DsShape
ds_input_image (DsRule *rule, int index)
{
  return ds_input_of_rank (rule, index, 3, DS_MAX_RANK);
}

DsRoute ds_route_regions (DsStart start);
DsRoute ds_route_rotary_embedding (DsStart start);

void ds_infer_conv (DsRule *rule);
void ds_infer_gemm (DsRule *rule);
void ds_infer_pool (DsRule *rule);
void ds_infer_global_pool (DsRule *rule);
void ds_infer_grid_sample (DsRule *rule);
void ds_infer_loss (DsRule *rule);
void ds_infer_quantize_linear (DsRule *rule);
void ds_infer_dequantize_linear (DsRule *rule);
