/* Ghosts are in a domain that has no rules, and declare the shapes that they had. So they require nothing of
 * the other model's tensors, whose shapes stay what they are. */
#include "compare/diff/merge-write.h"

#include "infer/infer.h"
#include "model/build.h"

#define GHOST_DOMAIN "removed"

typedef struct
{
  const DsDiff *diff;
  DsArena *arena;
  DsMergedProto merged;
  GHashTable *taken;  /* the names of tensors */
  const char **names; /* by tensor of the first model, for those that are put back */
  guint *places[2];   /* by node: how many of the other graph's nodes it has to wait for */
} Writer;

typedef struct
{
  guint place;
  Onnx__NodeProto *proto;
} Placed;

static Onnx__ValueInfoProto *
declare (Writer *writer, const DsTensor *tensor, const char *name)
{
  const DsAnalysis *analysis = writer->diff->analyses[0];
  const DsValue *value = ds_analysis_get_value (analysis, tensor);
  gboolean has_formulas = ds_analysis_get_status (analysis, tensor) <= DS_STATUS_SYMBOLIC;
  DsStatedDim *dims = ds_arena_array (writer->arena, DsStatedDim, MAX (value->shape.rank, 0));

  for (int axis = 0; axis < value->shape.rank; axis++)
    {
      const char *text = ds_analysis_get_dim (analysis, tensor, axis, &dims[axis].size);

      dims[axis].name = dims[axis].size < 0 && has_formulas ? text : NULL;
    }

  DsStatedType type = { DS_KIND_TENSOR, value->elem, value->shape.rank, dims };
  return ds_build_value_info (writer->arena, name, value->container == NULL ? &type : NULL);
}

static const char *
put_back (Writer *writer, const DsTensor *tensor)
{
  const char *name = ds_arena_strdup (writer->arena, tensor->name);

  for (guint number = 2; g_hash_table_contains (writer->taken, name); number++)
    name = ds_arena_printf (writer->arena, "%s (%u)", tensor->name, number);
  g_hash_table_add (writer->taken, (gpointer) name);
  return writer->names[tensor->id] = name;
}

/* "" for what is not drawn. */
static const char *
refer (const Writer *writer, const DsTensor *tensor)
{
  if (tensor == NULL || ds_tensor_is_stored (tensor))
    return "";

  const DsTensor *partner = ds_pairing_get_tensor (writer->diff->pairing, 0, tensor);
  return writer->names[tensor->id] != NULL ? writer->names[tensor->id] : partner != NULL ? partner->name : "";
}

static guint
find_place (const Writer *writer, const DsGraph *graph, const DsTensor *tensor)
{
  const DsTensor *partner = ds_pairing_get_tensor (writer->diff->pairing, 0, tensor);

  if (writer->names[tensor->id] != NULL)
    return tensor->producer != NULL && ds_pairing_get_graph (writer->diff->pairing, 0, tensor->graph) == graph
               ? writer->places[0][tensor->producer->id]
               : 0;
  return partner != NULL && partner->producer != NULL && partner->graph == graph
             ? writer->places[1][partner->producer->id]
             : 0;
}

static Placed
write_ghost (Writer *writer, const DsGraph *graph, const DsNode *node, GPtrArray *declarations)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autoptr (GPtrArray) outputs = g_ptr_array_new ();
  guint place = 0;

  for (guint i = 0; i < node->n_inputs + node->n_captures; i++)
    {
      const DsTensor *input = i < node->n_inputs ? node->inputs[i] : node->captures[i - node->n_inputs];

      g_ptr_array_add (inputs, (gpointer) refer (writer, input));
      if (*refer (writer, input) != '\0')
        place = MAX (place, find_place (writer, graph, input));
    }
  for (guint i = 0; i < node->n_outputs; i++)
    {
      const DsTensor *output = node->outputs[i];

      g_ptr_array_add (outputs, (gpointer) (output != NULL ? put_back (writer, output) : ""));
      if (output != NULL)
        g_ptr_array_add (declarations, declare (writer, output, writer->names[output->id]));
    }

  Onnx__NodeProto *proto =
      ds_build_node (writer->arena, node->op, node->name, inputs->len, (const char **) inputs->pdata,
                     outputs->len, (const char **) outputs->pdata);
  proto->domain = ds_arena_strdup (writer->arena, GHOST_DOMAIN);
  g_hash_table_insert (writer->merged.sources[0], proto, (gpointer) node);
  writer->places[0][node->id] = place;
  return (Placed){ place, proto };
}

static Onnx__GraphProto *write_graph (Writer *writer, const DsGraph *graph);

static Onnx__NodeProto *
write_node (Writer *writer, const DsNode *node)
{
  Onnx__NodeProto *proto = ds_build_copy (writer->arena, node->proto);

  /* A made-up name would count the ghosts. */
  proto->name = (char *) node->name;
  for (guint i = 0; i < node->n_subgraphs; i++)
    if (!node->subgraphs[i]->in_function)
      ds_build_replace_graph (writer->arena, proto, node->subgraphs[i]->proto,
                              write_graph (writer, node->subgraphs[i]));
  g_hash_table_insert (writer->merged.sources[1], proto, (gpointer) node);
  return proto;
}

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const Placed *a = first, *b = second;

  return (a->place > b->place) - (a->place < b->place);
}

static void
write_ghost_inputs (Writer *writer, const DsGraph *old, Onnx__GraphProto *proto)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();

  for (gsize i = 0; i < proto->n_input; i++)
    g_ptr_array_add (inputs, proto->input[i]);
  for (guint i = 0; i < old->n_inputs; i++)
    {
      const DsTensor *input = old->inputs[i];

      if (input->role != DS_ROLE_INPUT || ds_pairing_get_tensor (writer->diff->pairing, 0, input) != NULL)
        continue;
      g_ptr_array_add (inputs, declare (writer, input, put_back (writer, input)));
      g_hash_table_insert (writer->merged.sources[0], inputs->pdata[inputs->len - 1], (gpointer) input);
    }
  ds_build_fill (writer->arena, proto, input, inputs);
}

static void
write_ghost_outputs (Writer *writer, const DsGraph *old, const DsGraph *graph, Onnx__GraphProto *proto)
{
  g_autofree int *partners = ds_pair_ends (old->outputs, old->n_outputs, graph->outputs, graph->n_outputs);
  g_autoptr (GPtrArray) outputs = g_ptr_array_new ();

  for (gsize i = 0; i < proto->n_output; i++)
    g_ptr_array_add (outputs, proto->output[i]);
  for (guint i = 0; i < old->n_outputs; i++)
    if (partners[i] < 0 && *refer (writer, old->outputs[i]) != '\0')
      g_ptr_array_add (outputs, ds_build_value_info (writer->arena, refer (writer, old->outputs[i]), NULL));
  ds_build_fill (writer->arena, proto, output, outputs);
}

/* Each ghost comes as soon as its inputs are there, and so before the nodes that used to read it. */
static Onnx__GraphProto *
write_graph (Writer *writer, const DsGraph *graph)
{
  const DsGraph *old = ds_pairing_get_graph (writer->diff->pairing, 1, graph);
  Onnx__GraphProto *proto = ds_build_copy (writer->arena, graph->proto);
  g_autoptr (GArray) ghosts = g_array_new (FALSE, FALSE, sizeof (Placed));
  g_autoptr (GPtrArray) declarations = g_ptr_array_new ();
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();

  for (gsize i = 0; i < proto->n_value_info; i++)
    g_ptr_array_add (declarations, proto->value_info[i]);
  for (guint i = 0; i < graph->n_nodes; i++)
    writer->places[1][graph->nodes[i]->id] = i + 1;
  if (graph->owner == NULL)
    write_ghost_inputs (writer, old, proto);
  for (guint i = 0; old != NULL && i < old->n_nodes; i++)
    if (ds_diff_is_unpaired (writer->diff, 0, old->nodes[i]))
      {
        Placed ghost = write_ghost (writer, graph, old->nodes[i], declarations);

        g_array_append_val (ghosts, ghost);
      }
  if (graph->owner == NULL)
    write_ghost_outputs (writer, old, graph, proto);

  g_array_sort (ghosts, compare_places);
  for (guint i = 0, next = 0; i <= graph->n_nodes; i++)
    {
      for (; next < ghosts->len && g_array_index (ghosts, Placed, next).place == i; next++)
        g_ptr_array_add (nodes, g_array_index (ghosts, Placed, next).proto);
      if (i < graph->n_nodes)
        g_ptr_array_add (nodes, write_node (writer, graph->nodes[i]));
    }
  ds_build_fill (writer->arena, proto, node, nodes);
  ds_build_fill (writer->arena, proto, value_info, declarations);
  return proto;
}

DsMergedProto
ds_write_merged (const DsDiff *diff, DsArena *arena)
{
  const DsModel *model = diff->models[1];
  g_autoptr (GHashTable) taken = g_hash_table_new (ds_name_hash, g_str_equal);
  g_autofree const char **names = g_new0 (const char *, diff->models[0]->n_tensors);
  g_autofree guint *old_places = g_new0 (guint, diff->models[0]->n_nodes);
  g_autofree guint *places = g_new0 (guint, model->n_nodes);
  Onnx__ModelProto *proto = ds_build_copy (arena, model->proto);
  Onnx__OperatorSetIdProto *import = ds_build_message (arena, &onnx__operator_set_id_proto__descriptor);
  Writer writer = { diff,  arena, { proto, { g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL) } },
                    taken, names, { old_places, places } };

  for (guint i = 0; i < model->n_tensors; i++)
    g_hash_table_add (taken, (gpointer) model->tensors[i]->name);
  import->domain = ds_arena_strdup (arena, GHOST_DOMAIN);
  import->version = 1;
  import->has_version = TRUE;
  ds_build_append (arena, proto, opset_import, import);
  proto->graph = write_graph (&writer, model->graphs[0]);
  return writer.merged;
}

void
ds_merged_proto_clear (DsMergedProto *merged)
{
  g_hash_table_unref (merged->sources[0]);
  g_hash_table_unref (merged->sources[1]);
}
