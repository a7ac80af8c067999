/* What is known of a node's operator, in the version that the model uses. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

/**
 * ds_node_format_input_name:
 * @node: a node
 * @index: a position among its inputs
 *
 * Returns: (transfer full) (nullable): what the specification or the called function names that input, such
 * as "W", or "inputs[2]" for one that repeats; %NULL if that is not known
 */
DS_PUBLIC char *ds_node_format_input_name (const DsNode *node, guint index);

/**
 * ds_node_format_output_name:
 * @node: a node
 * @index: a position among its outputs
 *
 * Returns: (transfer full) (nullable): as for ds_node_format_input_name()
 */
DS_PUBLIC char *ds_node_format_output_name (const DsNode *node, guint index);

/**
 * ds_node_get_summary:
 * @node: a node
 *
 * Returns: (transfer none) (nullable): one translated sentence on what the operator does, or %NULL if the
 * operator is not known
 */
DS_PUBLIC const char *ds_node_get_summary (const DsNode *node);

/**
 * ds_node_format_specification_uri:
 * @node: a node
 *
 * Returns: (transfer full) (nullable): the web address of the operator's specification, or %NULL if it has
 * none. No text of the model goes into it.
 */
DS_PUBLIC char *ds_node_format_specification_uri (const DsNode *node);

/**
 * ds_node_list_defaults:
 * @node: a node
 *
 * Returns: (transfer full) (array zero-terminated=1): names and values, in turn, of the attributes that @node
 * leaves out and that have a default
 */
DS_PUBLIC char **ds_node_list_defaults (const DsNode *node);

/**
 * ds_node_copies_input:
 * @node: a node
 *
 * Returns: whether the operator only hands its input on, as Identity does
 */
DS_PUBLIC gboolean ds_node_copies_input (const DsNode *node);

G_END_DECLS
