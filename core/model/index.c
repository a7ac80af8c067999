/* Builds graphs from messages: resolves names scope by scope, and expands each call of a function. */
#include "model/index.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "model/build.h"
#include "model/functions.h"
#include "model/mentions.h"
#include "model/visit.h"

enum
{
  FIRST_IR_WITH_DEFAULTS = 4,
};

typedef struct
{
  DsModel *model;
  DsArena *arena;
  DsFunctions *functions;
  GArray *flaws;
  GHashTable *ops;
  gsize expanded_size;
  GError **error;
} Indexer;

/* A graph that is being built. */
typedef struct Scope Scope;
struct Scope
{
  Indexer *indexer;
  DsGraph *graph;
  Scope *holder;      /* of the node that owns the graph */
  Scope *outer;       /* where other names are looked up; a function's body has none */
  const DsCall *call; /* that references to attributes mean */
  int depth;
  GHashTable *names;
  GHashTable *omitted; /* the inputs of a function that its call leaves out */
  GPtrArray *tensors;
  GPtrArray *subgraphs, *captures; /* of the node at hand */
  GHashTable *captured;            /* `captures` as a set */
};

static gboolean index_subgraph (Scope *holder, DsNode *owner, const char *attribute,
                                const Onnx__GraphProto *proto, Scope *outer);
static gboolean index_call (Scope *holder, DsNode *owner, const DsFunction *function);

static gboolean
is_named (const char *name)
{
  return name != NULL && name[0] != '\0';
}

static void
add_flaw (Scope *scope, DsFlawKind kind, const DsNode *node, const DsTensor *tensor)
{
  DsFlaw flaw = { kind, node, tensor };

  g_array_append_val (scope->indexer->flaws, flaw);
}

/* Limits */

static gboolean
check_counts (Indexer *indexer, gsize n_nodes, gsize n_tensors)
{
  if (indexer->model->n_nodes + n_nodes > DS_MAX_NODES)
    g_set_error (indexer->error, DS_ERROR, DS_ERROR_LIMIT,
                 _ ("The model has more than %d nodes once its functions are expanded, which is the limit."),
                 DS_MAX_NODES);
  else if (indexer->model->n_tensors + n_tensors > DS_MAX_TENSORS)
    g_set_error (
        indexer->error, DS_ERROR, DS_ERROR_LIMIT,
        _ ("The model has more than %d tensors once its functions are expanded, which is the limit."),
        DS_MAX_TENSORS);
  else
    return ds_model_check_size (indexer->model, indexer->error);
  return FALSE;
}

static gboolean
charge_expansion (Indexer *indexer, gsize size)
{
  indexer->expanded_size += size;
  if (indexer->expanded_size <= (gsize) DS_MAX_STRUCTURE_MIB << 20)
    return TRUE;
  g_set_error (indexer->error, DS_ERROR, DS_ERROR_LIMIT,
               _ ("The model's function calls expand to more than %d MiB, which is the limit."),
               DS_MAX_STRUCTURE_MIB);
  return FALSE;
}

static gboolean
check_rank (Indexer *indexer, const DsTensor *tensor)
{
  gsize rank = tensor->initializer != NULL          ? tensor->initializer->n_dims
               : tensor->sparse_initializer != NULL ? tensor->sparse_initializer->n_dims
                                                    : 0;

  for (const DsStatedType *type = tensor->declared; type != NULL; type = type->element)
    rank = MAX (rank, (gsize) MAX (type->rank, 0));
  if (rank <= DS_MAX_RANK)
    return TRUE;
  g_set_error (indexer->error, DS_ERROR, DS_ERROR_LIMIT,
               _ ("The tensor %s has a rank above %d, which is the limit."), tensor->name, DS_MAX_RANK);
  return FALSE;
}

/* Names */

static DsTensor *
new_tensor (Scope *scope, const char *name, DsRole role)
{
  DsTensor *tensor = ds_arena_array (scope->indexer->arena, DsTensor, 1);

  tensor->name = name;
  tensor->role = role;
  tensor->graph = scope->graph;
  scope->indexer->model->n_tensors++;
  g_ptr_array_add (scope->tensors, tensor);
  return tensor;
}

/* The tensor of that name in this very graph, which gets `role` if it is new. */
static DsTensor *
define (Scope *scope, const char *name, DsRole role)
{
  DsTensor *tensor = g_hash_table_lookup (scope->names, name != NULL ? name : "");

  if (tensor == NULL)
    {
      tensor = new_tensor (scope, name != NULL ? name : "", role);
      g_hash_table_insert (scope->names, (gpointer) tensor->name, tensor);
    }
  return tensor;
}

/* Adds an outer tensor to the captures of each node between its graph and `scope`. */
static void
capture (Scope *scope, DsTensor *tensor)
{
  for (; scope->graph != tensor->graph && scope->holder != NULL; scope = scope->holder)
    {
      if (!g_hash_table_add (scope->holder->captured, tensor))
        return;
      g_ptr_array_add (scope->holder->captures, tensor);
    }
}

/* `user` is NULL for an output of the graph. */
static DsTensor *
resolve (Scope *scope, const char *name, const DsNode *user)
{
  for (const Scope *place = scope; place != NULL; place = place->outer)
    {
      DsTensor *tensor = g_hash_table_lookup (place->names, name);

      if (tensor == NULL)
        continue;
      if (user != NULL && place->omitted != NULL && g_hash_table_contains (place->omitted, tensor))
        return NULL;
      capture (scope, tensor);
      return tensor;
    }

  DsTensor *undefined = define (scope, name, DS_ROLE_UNDEFINED);
  add_flaw (scope, DS_FLAW_UNDEFINED, user, undefined);
  return undefined;
}

/* An input's declaration is final. Otherwise the first one counts, unless a later one adds the shape. */
static void
declare (Scope *scope, DsTensor *tensor, const Onnx__TypeProto *proto)
{
  const DsStatedType *old = tensor->declared;

  if (old != NULL && (old->kind != DS_KIND_TENSOR || old->rank >= 0 || tensor->producer == NULL))
    return;

  const DsStatedType *type = ds_stated_type_new (scope->indexer->arena, proto);
  if (old == NULL || (type != NULL && type->rank >= 0 && type->elem != DS_ELEM_UNKNOWN))
    tensor->declared = type;
}

/* What a subgraph declares of an outer tensor may hold only there, so it is left out. */
static void
declare_all (Scope *scope, Onnx__ValueInfoProto *const *infos, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      DsTensor *tensor =
          is_named (infos[i]->name) ? g_hash_table_lookup (scope->names, infos[i]->name) : NULL;

      if (tensor != NULL)
        declare (scope, tensor, infos[i]->type);
    }
}

static DsTensor *
define_initializer (Scope *scope, const char *name)
{
  DsTensor *tensor = define (scope, name, DS_ROLE_CONSTANT);

  if (tensor->role == DS_ROLE_INPUT)
    tensor->role = scope->indexer->model->proto->ir_version >= FIRST_IR_WITH_DEFAULTS ? DS_ROLE_DEFAULT
                                                                                      : DS_ROLE_CONSTANT;
  return tensor;
}

static const DsTensor *
resolve_output (Scope *scope, const char *name)
{
  DsTensor *tensor = resolve (scope, name != NULL ? name : "", NULL);

  tensor->is_output = TRUE;
  return tensor;
}

/* Nodes */

/* Every later walk reads each node's operator, and a few strings stay in the cache. */
static const char *
share_op (Indexer *indexer, const char *op)
{
  const char *first = g_hash_table_lookup (indexer->ops, op);

  if (first == NULL)
    g_hash_table_add (indexer->ops, (gpointer) op);
  return first != NULL ? first : op;
}

static void
define_node (Scope *scope, DsNode *node, const Onnx__NodeProto *proto)
{
  node->proto = proto;
  node->graph = scope->graph;
  node->name = is_named (proto->name) ? proto->name : NULL;
  node->op = share_op (scope->indexer, proto->op_type != NULL ? proto->op_type : "");
  node->domain = ds_domain_normalize (proto->domain);
  node->opset = ds_functions_get_opset (scope->indexer->functions, scope->call, node->domain);
  node->n_outputs = proto->n_output;
  node->outputs = ds_arena_array (scope->indexer->arena, const DsTensor *, proto->n_output);

  DsRole role =
      node->domain[0] == '\0' && g_str_equal (node->op, "Constant") ? DS_ROLE_CONSTANT : DS_ROLE_COMPUTED;
  for (gsize i = 0; i < proto->n_output; i++)
    if (is_named (proto->output[i]))
      {
        guint n_before = scope->tensors->len;
        DsTensor *tensor = define (scope, proto->output[i], role);

        if (scope->tensors->len == n_before)
          {
            add_flaw (scope, DS_FLAW_TWO_PRODUCERS, node, tensor);
            tensor = new_tensor (scope, proto->output[i], role);
          }
        tensor->producer = node;
        node->outputs[i] = tensor;
      }
}

/* `origin` is the scope of the node on which the attribute was written. */
static gboolean
index_attribute_graphs (Scope *scope, DsNode *node, const Onnx__AttributeProto *attribute, Scope *origin)
{
  if (attribute->g != NULL && !index_subgraph (scope, node, attribute->name, attribute->g, origin))
    return FALSE;
  for (gsize i = 0; i < attribute->n_graphs; i++)
    if (!index_subgraph (scope, node, attribute->name, attribute->graphs[i], origin))
      return FALSE;
  return TRUE;
}

/* The graphs in the attributes of a call are indexed where its function uses them. */
static gboolean
link_attributes (Scope *scope, DsNode *node, gboolean is_call)
{
  Indexer *indexer = scope->indexer;

  node->attributes = ds_arena_array (indexer->arena, const Onnx__AttributeProto *, node->proto->n_attribute);
  for (gsize i = 0; i < node->proto->n_attribute; i++)
    {
      const Onnx__AttributeProto *attribute = node->proto->attribute[i];
      gpointer origin = scope;

      if (attribute->name == NULL)
        continue;
      if (is_named (attribute->ref_attr_name))
        {
          const Onnx__AttributeProto *value =
              ds_call_resolve (scope->call, attribute->ref_attr_name, &origin);

          if (value == NULL)
            continue;
          if ((value->g != NULL || value->n_graphs > 0)
              && !charge_expansion (indexer, onnx__attribute_proto__get_packed_size (value)))
            return FALSE;

          Onnx__AttributeProto *renamed = ds_build_copy (indexer->arena, value);
          renamed->name = attribute->name;
          attribute = renamed;
        }
      node->attributes[node->n_attributes++] = attribute;
      if (!is_call && !index_attribute_graphs (scope, node, attribute, origin))
        return FALSE;
    }
  return TRUE;
}

static gpointer
take_array (DsArena *arena, GPtrArray *array, guint *count)
{
  gpointer copy = ds_arena_copy (arena, array->pdata, array->len * sizeof (gpointer));

  *count = array->len;
  g_ptr_array_set_size (array, 0);
  return copy;
}

static gboolean
link_node (Scope *scope, DsNode *node)
{
  Indexer *indexer = scope->indexer;
  const DsFunction *function = ds_functions_find (indexer->functions, node->proto);

  node->n_inputs = node->proto->n_input;
  node->inputs = ds_arena_array (indexer->arena, const DsTensor *, node->n_inputs);
  for (guint i = 0; i < node->n_inputs; i++)
    if (is_named (node->proto->input[i]))
      node->inputs[i] = resolve (scope, node->proto->input[i], node);

  if (!link_attributes (scope, node, function != NULL))
    return FALSE;
  if (function != NULL && ds_call_is_inside (scope->call, function))
    add_flaw (scope, DS_FLAW_RECURSION, node, NULL);
  else if (function != NULL && !index_call (scope, node, function))
    return FALSE;

  if (scope->subgraphs->len > 0)
    {
      node->subgraphs = take_array (indexer->arena, scope->subgraphs, &node->n_subgraphs);
      node->captures = take_array (indexer->arena, scope->captures, &node->n_captures);
      g_hash_table_remove_all (scope->captured);
    }
  return check_counts (indexer, 0, 0);
}

/* All outputs are defined before any input is resolved, since a file may store nodes in any order. */
static gboolean
index_nodes (Scope *scope, Onnx__NodeProto *const *protos, gsize count)
{
  Indexer *indexer = scope->indexer;

  if (!check_counts (indexer, count, 0))
    return FALSE;

  DsNode *nodes = ds_arena_array (indexer->arena, DsNode, count);
  indexer->model->n_nodes += count;
  scope->graph->n_nodes = count;
  scope->graph->nodes = ds_arena_array (indexer->arena, const DsNode *, count);
  for (guint i = 0; i < count; i++)
    {
      ds_messages_prefetch (protos, count, i + DS_PREFETCH_DISTANCE);
      if (!check_counts (indexer, 0, protos[i]->n_output))
        return FALSE;
      nodes[i].id = i;
      scope->graph->nodes[i] = &nodes[i];
      define_node (scope, &nodes[i], protos[i]);
    }
  for (guint i = 0; i < count; i++)
    {
      ds_messages_prefetch (protos, count, i + DS_PREFETCH_DISTANCE);
      if (!link_node (scope, &nodes[i]))
        return FALSE;
    }
  return TRUE;
}

/* Graphs */

static void
scope_clear (Scope *scope)
{
  g_clear_pointer (&scope->names, g_hash_table_unref);
  g_clear_pointer (&scope->omitted, g_hash_table_unref);
  g_clear_pointer (&scope->captured, g_hash_table_unref);
  g_clear_pointer (&scope->tensors, g_ptr_array_unref);
  g_clear_pointer (&scope->subgraphs, g_ptr_array_unref);
  g_clear_pointer (&scope->captures, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scope, scope_clear)

static gboolean
open_scope (Scope *scope, const DsNode *owner, gsize n_inputs, gsize n_outputs)
{
  Indexer *indexer = scope->indexer;
  DsGraph *graph = scope->graph = ds_arena_array (indexer->arena, DsGraph, 1);

  scope->names = g_hash_table_new (ds_name_hash, g_str_equal);
  scope->captured = g_hash_table_new (NULL, NULL);
  scope->tensors = g_ptr_array_new ();
  scope->subgraphs = g_ptr_array_new ();
  scope->captures = g_ptr_array_new ();
  graph->model = indexer->model;
  graph->owner = owner;
  graph->n_inputs = n_inputs;
  graph->inputs = ds_arena_array (indexer->arena, const DsTensor *, n_inputs);
  graph->n_outputs = n_outputs;
  graph->outputs = ds_arena_array (indexer->arena, const DsTensor *, n_outputs);
  indexer->model->n_graphs++;
  if (scope->holder != NULL)
    {
      scope->depth = scope->holder->depth + 1;
      graph->in_function = scope->holder->graph->in_function;
      g_ptr_array_add (scope->holder->subgraphs, graph);
    }

  if (scope->depth <= DS_MAX_NESTING)
    return check_counts (indexer, 0, n_inputs);
  g_set_error (indexer->error, DS_ERROR, DS_ERROR_LIMIT,
               _ ("The model has graphs and function calls nested more than %d deep, which is the limit."),
               DS_MAX_NESTING);
  return FALSE;
}

static gboolean
close_scope (Scope *scope)
{
  DsGraph *graph = scope->graph;

  graph->tensors = take_array (scope->indexer->arena, scope->tensors, &graph->n_tensors);
  for (guint i = 0; i < graph->n_tensors; i++)
    if (!check_rank (scope->indexer, graph->tensors[i]))
      return FALSE;
  return check_counts (scope->indexer, 0, 0);
}

static gboolean
index_graph (Scope *scope, const DsNode *owner, const char *attribute, const Onnx__GraphProto *proto)
{
  if (!open_scope (scope, owner, proto->n_input, proto->n_output))
    return FALSE;

  scope->graph->proto = proto;
  scope->graph->attribute = attribute;
  for (gsize i = 0; i < proto->n_input; i++)
    scope->graph->inputs[i] = define (scope, proto->input[i]->name, DS_ROLE_INPUT);
  for (gsize i = 0; i < proto->n_initializer; i++)
    define_initializer (scope, proto->initializer[i]->name)->initializer = proto->initializer[i];
  for (gsize i = 0; i < proto->n_sparse_initializer; i++)
    {
      const Onnx__SparseTensorProto *sparse = proto->sparse_initializer[i];

      if (sparse->values != NULL)
        define_initializer (scope, sparse->values->name)->sparse_initializer = sparse;
    }

  if (!index_nodes (scope, proto->node, proto->n_node))
    return FALSE;
  for (gsize i = 0; i < proto->n_output; i++)
    scope->graph->outputs[i] = resolve_output (scope, proto->output[i]->name);
  declare_all (scope, proto->input, proto->n_input);
  declare_all (scope, proto->output, proto->n_output);
  declare_all (scope, proto->value_info, proto->n_value_info);
  ds_mark_mentions (scope->indexer->model->proto, proto, scope->names);
  return close_scope (scope);
}

static gboolean
index_subgraph (Scope *holder, DsNode *owner, const char *attribute, const Onnx__GraphProto *proto,
                Scope *outer)
{
  g_auto (Scope) scope = { holder->indexer, .holder = holder, .outer = outer, .call = outer->call };

  if (holder->subgraphs->len < DS_MAX_SUBGRAPHS)
    return index_graph (&scope, owner, attribute, proto);
  g_set_error (holder->indexer->error, DS_ERROR, DS_ERROR_LIMIT,
               _ ("A %s node holds more than %d graphs, which is the limit."), owner->op, DS_MAX_SUBGRAPHS);
  return FALSE;
}

static gboolean
index_call (Scope *holder, DsNode *owner, const DsFunction *function)
{
  const Onnx__FunctionProto *proto = function->proto;
  g_autoptr (GHashTable) arguments =
      ds_attributes_by_name (owner->proto->attribute, owner->proto->n_attribute);
  DsCall call = { function, arguments, holder->call, holder };
  g_auto (Scope) scope = { holder->indexer, .holder = holder, .call = &call };

  if (!charge_expansion (scope.indexer, function->size)
      || !open_scope (&scope, owner, proto->n_input, proto->n_output))
    return FALSE;

  scope.graph->function = proto;
  scope.graph->in_function = TRUE;
  scope.omitted = g_hash_table_new (NULL, NULL);
  for (gsize i = 0; i < proto->n_input; i++)
    {
      DsTensor *input = define (&scope, proto->input[i], DS_ROLE_INPUT);

      scope.graph->inputs[i] = input;
      if (i >= owner->n_inputs || owner->inputs[i] == NULL)
        g_hash_table_add (scope.omitted, input);
    }

  if (!index_nodes (&scope, proto->node, proto->n_node))
    return FALSE;
  for (gsize i = 0; i < proto->n_output; i++)
    scope.graph->outputs[i] = resolve_output (&scope, proto->output[i]);
  declare_all (&scope, proto->value_info, proto->n_value_info);
  return close_scope (&scope);
}

gboolean
ds_model_index (DsModel *model, GError **error)
{
  g_autoptr (DsFunctions) functions = ds_functions_new (model->proto);
  g_autoptr (GArray) flaws = g_array_new (FALSE, FALSE, sizeof (DsFlaw));
  g_autoptr (GHashTable) ops = g_hash_table_new (g_str_hash, g_str_equal);
  Indexer indexer = { model, model->arena, functions, flaws, ops, .error = error };
  g_auto (Scope) scope = { &indexer };

  if (!index_graph (&scope, NULL, NULL, model->proto->graph)
      || !ds_model_order (model, scope.graph, flaws, error))
    return FALSE;
  model->n_flaws = flaws->len;
  model->flaws = ds_arena_copy (model->arena, flaws->data, flaws->len * sizeof (DsFlaw));
  return TRUE;
}
