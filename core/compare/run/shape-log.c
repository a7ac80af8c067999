/* An entry of the log is a tensor's dims, and then -1 - its id. A branch or a function hands its log out as
 * one more output, and a loop carries it from trip to trip. */
#include "compare/run/shape-log.h"

#include "base/limits.h"
#include "infer/operator.h"
#include "model/build.h"
#include "model/functions.h"
#include "model/numbers.h"
#include "model/visit.h"

/* Ends the log of a loop, and with it an entry that was cut short. */
#define CUT G_MININT64

enum
{
  LONGEST_CARRIED = 1 << 16, /* since each trip copies it */
  SLICE_OPSET = 10,
  ANY_OPSET = 13,
};

typedef struct
{
  DsArena *arena;
  Onnx__ModelProto *proto;
  GHashTable *tensors;
  guint n_names;
} Logger;

/* One graph, while nodes are added to it. */
typedef struct
{
  Logger *logger;
  GPtrArray *nodes;
  GPtrArray *parts; /* the names of the pieces of its log */
} Page;

/* A function's node may be handed its subgraphs by the call. */
static gboolean
holds_its_subgraphs (const DsNode *owner)
{
  for (gsize i = 0; i < owner->proto->n_attribute; i++)
    if (owner->proto->attribute[i]->g == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
is_followed (const DsNode *owner)
{
  return ds_node_is_call (owner)
         || (holds_its_subgraphs (owner)
             && (ds_node_has_trait (owner, DS_TRAIT_BRANCHES)
                 || (ds_node_has_trait (owner, DS_TRAIT_LOOPS) && owner->opset >= SLICE_OPSET)));
}

gboolean
ds_shape_log_reaches (const DsGraph *graph)
{
  while (graph->owner != NULL && is_followed (graph->owner))
    graph = graph->owner->graph;
  return graph->owner == NULL;
}

static char *
make_name (Logger *logger)
{
  return ds_arena_printf (logger->arena, DS_SHAPE_LOG ".%u", logger->n_names++);
}

static Onnx__NodeProto *
add_node (Page *page, const char *op, guint n_inputs, const char *const *inputs)
{
  const char *name = make_name (page->logger);
  Onnx__NodeProto *node = ds_build_node (page->logger->arena, op, name, n_inputs, inputs, 1, &name);

  g_ptr_array_add (page->nodes, node);
  return node;
}

static char *
add_number (Page *page, gint64 number)
{
  DsArena *arena = page->logger->arena;
  Onnx__NodeProto *node = add_node (page, "Constant", 0, NULL);

  ds_build_set_tensor (
      arena, node, "value",
      ds_build_tensor (arena, NULL, DS_ELEM_INT64, 1, &(gint64){ 1 }, &(DsNumber){ .integer = number }));
  return node->output[0];
}

static Onnx__NodeProto *
join (Page *page, guint count, const char *const *parts)
{
  Onnx__NodeProto *node = add_node (page, "Concat", count, parts);

  ds_build_set_int (page->logger->arena, node, "axis", 0);
  return node;
}

static Onnx__ValueInfoProto *
declare (DsArena *arena, const char *name)
{
  return ds_build_value_info (arena, name,
                              &(DsStatedType){ DS_KIND_TENSOR, DS_ELEM_INT64, 1, &(DsStatedDim){ -1 } });
}

static gpointer
insert (DsArena *arena, gconstpointer items, gsize *count, gsize index, gpointer item)
{
  gpointer *longer = ds_build_extend (arena, items, *count, item);

  memmove (longer + index + 1, longer + index, (*count - index) * sizeof (gpointer));
  longer[index] = item;
  ++*count;
  return longer;
}

static char *log_graph (Logger *logger, const DsGraph *graph, Onnx__GraphProto *proto, const char *carried);

static void
log_subgraph (Page *page, const DsGraph *graph, Onnx__NodeProto *node, Onnx__GraphProto *proto)
{
  DsArena *arena = page->logger->arena;
  gboolean is_loop = ds_node_has_trait (graph->owner, DS_TRAIT_LOOPS);
  char *carried = is_loop ? make_name (page->logger) : NULL;
  char *log = log_graph (page->logger, graph, proto, carried);

  /* What a loop carries comes after its count and its condition, and before what it stacks. */
  proto->output = insert (arena, proto->output, &proto->n_output,
                          is_loop ? proto->n_input - 1 : proto->n_output, declare (arena, log));
  if (!is_loop)
    return;
  ds_build_append (arena, proto, input, declare (arena, carried));
  while (node->n_input < proto->n_input - 1)
    ds_build_append (arena, node, input, "");
  ds_build_append (arena, node, input, add_number (page, CUT));
}

/* A node that the runtime would refuse anyway is left as it is. */
static gboolean
is_well_formed (const DsNode *node)
{
  const DsGraph *first = node->subgraphs[0];

  if (ds_node_has_trait (node, DS_TRAIT_BRANCHES))
    return node->n_subgraphs == 2 && first->n_outputs == node->n_outputs
           && node->subgraphs[1]->n_outputs == node->n_outputs;
  return node->n_subgraphs == 1 && first->n_inputs >= MAX (node->n_inputs, 2)
         && first->n_outputs == node->n_outputs + 1 && node->n_outputs + 2 >= first->n_inputs;
}

static void
log_subgraphs (Page *page, const DsNode *node, Onnx__NodeProto *proto)
{
  char *log = make_name (page->logger);
  gsize place = ds_node_has_trait (node, DS_TRAIT_LOOPS) ? node->subgraphs[0]->n_inputs - 2 : proto->n_output;

  for (gsize i = 0; i < proto->n_attribute; i++)
    if (proto->attribute[i]->g != NULL && proto->attribute[i]->name != NULL
        && ds_node_find_subgraph (node, proto->attribute[i]->name) != NULL)
      log_subgraph (page, ds_node_find_subgraph (node, proto->attribute[i]->name), proto,
                    proto->attribute[i]->g);
  proto->output = insert (page->logger->arena, proto->output, &proto->n_output, place, log);
  g_ptr_array_add (page->parts, log);
  g_ptr_array_add (page->parts, add_number (page, CUT));
}

static Onnx__OperatorSetIdProto *
find_standard_opset (Onnx__OperatorSetIdProto **opsets, gsize count)
{
  for (gsize i = 0; i < count; i++)
    if (*ds_domain_normalize (opsets[i]->domain) == '\0')
      return opsets[i];
  return NULL;
}

static gconstpointer
copy_graph (gconstpointer message, gpointer arena)
{
  Onnx__GraphProto *graph = ds_build_copy (arena, message);

  graph->node = ds_arena_copy (arena, graph->node, graph->n_node * sizeof (gpointer));
  for (gsize i = 0; i < graph->n_node; i++)
    graph->node[i] = ds_build_copy (
        arena, ds_visit_messages (arena, graph->node[i], &onnx__graph_proto__descriptor, copy_graph, arena));
  return graph;
}

/* Each call has tensors of its own, and so gets a function of its own. */
static void
log_call (Page *page, const DsGraph *body, Onnx__NodeProto *call)
{
  Logger *logger = page->logger;
  DsArena *arena = logger->arena;
  Onnx__FunctionProto *function = ds_build_copy (arena, body->function);
  Onnx__GraphProto shared = ONNX__GRAPH_PROTO__INIT;

  shared.node = function->node;
  shared.n_node = function->n_node;

  Onnx__GraphProto *own = (gpointer) copy_graph (&shared, arena);
  char *log = log_graph (logger, body, own, NULL);

  function->node = own->node;
  function->n_node = own->n_node;
  function->n_value_info = 0;
  function->name = call->op_type = make_name (logger);
  function->output = insert (arena, function->output, &function->n_output, 0, log);
  call->output = insert (arena, call->output, &call->n_output, 0, make_name (logger));
  if (find_standard_opset (function->opset_import, function->n_opset_import) == NULL)
    ds_build_append (arena, function, opset_import,
                     find_standard_opset (logger->proto->opset_import, logger->proto->n_opset_import));
  ds_build_append (arena, logger->proto, functions, function);
  g_ptr_array_add (page->parts, call->output[0]);
}

static void
log_node (Page *page, GHashTable *tensors, Onnx__NodeProto *proto)
{
  g_autoptr (GPtrArray) outputs = g_ptr_array_new ();

  for (gsize k = 0; k < proto->n_output; k++)
    if (g_hash_table_contains (tensors, proto->output[k]))
      g_ptr_array_add (outputs, g_hash_table_lookup (tensors, proto->output[k]));

  const DsNode *node = outputs->len > 0 ? ds_tensor_get_producer (outputs->pdata[0]) : NULL;
  if (node != NULL && ds_node_is_call (node))
    log_call (page, node->subgraphs[0], proto);
  else if (node != NULL && node->n_subgraphs > 0 && is_followed (node) && is_well_formed (node))
    log_subgraphs (page, node, proto);
  g_ptr_array_add (page->nodes, proto);
  for (guint k = 0; k < outputs->len; k++)
    {
      const DsTensor *output = outputs->pdata[k];

      if (!g_hash_table_contains (page->logger->tensors, output))
        continue;
      g_ptr_array_add (page->parts, add_node (page, "Shape", 1, &output->name)->output[0]);
      g_ptr_array_add (page->parts, add_number (page, -1 - (gint64) output->id));
    }
}

/* Gives the name of the graph's log, which begins with `carried` unless that is NULL. */
static char *
log_graph (Logger *logger, const DsGraph *graph, Onnx__GraphProto *proto, const char *carried)
{
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  g_autoptr (GHashTable) tensors = g_hash_table_new (ds_name_hash, g_str_equal);
  Page page = { logger, nodes, parts };

  for (guint i = 0; i < graph->n_tensors; i++)
    g_hash_table_insert (tensors, (gpointer) graph->tensors[i]->name, (gpointer) graph->tensors[i]);
  g_ptr_array_add (parts, carried != NULL ? (gpointer) carried : add_number (&page, CUT));
  for (gsize i = 0; i < proto->n_node; i++)
    log_node (&page, tensors, proto->node[i]);

  Onnx__NodeProto *last = join (&page, parts->len, (const char *const *) parts->pdata);
  if (carried != NULL)
    last = add_node (
        &page, "Slice", 3,
        (const char *[]){ last->output[0], add_number (&page, 0), add_number (&page, LONGEST_CARRIED) });
  if (graph->owner == NULL)
    last->output[0] = (char *) DS_SHAPE_LOG;
  ds_build_fill (logger->arena, proto, node, nodes);
  return last->output[0];
}

void
ds_shape_log_add (DsArena *arena, const DsModel *model, Onnx__ModelProto *proto, GHashTable *tensors)
{
  Logger logger = { arena, proto, tensors };

  if (find_standard_opset (proto->opset_import, proto->n_opset_import) == NULL)
    {
      Onnx__OperatorSetIdProto *standard = ds_build_message (arena, &onnx__operator_set_id_proto__descriptor);

      standard->has_version = TRUE;
      standard->version = ANY_OPSET;
      ds_build_append (arena, proto, opset_import, standard);
    }
  log_graph (&logger, model->graphs[0], proto->graph, NULL);
  ds_build_append (arena, proto->graph, output, declare (arena, DS_SHAPE_LOG));
}

void
ds_shape_log_read (const DsModel *model, const DsSample *log, DsShapeVisit visit, gpointer data)
{
  gint64 dims[DS_MAX_RANK];
  gsize rank = 0;

  for (gsize i = 0; log->elem == DS_ELEM_INT64 && i < log->size / sizeof (gint64); i++)
    {
      gint64 number = (gint64) ds_bits_at (DS_ELEM_INT64, log->raw, i);

      if (number >= 0 && rank++ < DS_MAX_RANK)
        dims[rank - 1] = number;
      if (number < 0 && -1 - number < model->n_tensors && rank <= DS_MAX_RANK)
        visit (model->tensors[-1 - number], (int) rank, dims, data);
      if (number < 0)
        rank = 0;
    }
}
