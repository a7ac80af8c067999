/* Writes a model as the runtime is to see it, with the tensors to fetch as its outputs, and runs it. */
#include "compare/run/job.h"

#include "base/i18n.h"
#include "compare/run/shape-log.h"
#include "export/encode.h"
#include "model/build.h"
#include "model/visit.h"
#include "model/weights.h"

enum
{
  MOST_FETCHED_BYTES = 1 << 30,
  MEMORY_SHARE = 16, /* of the machine's, for what is fetched at once */
  UNKNOWN_BYTES = 1 << 20,
  SEED = 1,
};

typedef struct
{
  DsArena *arena;
  const DsSubject *subject;
  gboolean is_bare;
} Stage;

static DsElem
get_elem (const DsSubject *subject, const DsTensor *tensor)
{
  return ds_analysis_get_value (subject->analysis, tensor)->elem;
}

/* A tensor of a type that NumPy lacks passes through a Cast, whose other end has a name of its own. */
static char *
name_carrier (DsArena *arena, const DsSubject *subject, const DsTensor *tensor, const char *use)
{
  DsElem elem = get_elem (subject, tensor);

  return ds_sample_carrier (elem) == elem ? (char *) tensor->name
                                          : ds_arena_printf (arena, "dimscope.%s.%u", use, tensor->id);
}

static const DsNode *
find_node (const DsSubject *subject, const Onnx__NodeProto *proto)
{
  for (gsize i = 0; i < proto->n_output; i++)
    {
      const DsTensor *output = g_hash_table_lookup (subject->by_name, proto->output[i]);

      if (output != NULL && output->producer != NULL && g_strcmp0 (output->producer->op, proto->op_type) == 0)
        return output->producer;
    }
  return NULL;
}

static void
set_seed (DsArena *arena, Onnx__NodeProto *proto, const DsNode *node)
{
  Onnx__AttributeProto *seed = ds_build_message (arena, &onnx__attribute_proto__descriptor);

  if (ds_node_has_trait (node, DS_TRAIT_INTEGER_SEED))
    {
      ds_build_set_int (arena, proto, "seed", SEED);
      return;
    }
  seed->name = (char *) "seed";
  seed->has_type = seed->has_f = TRUE;
  seed->type = ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOAT;
  seed->f = SEED;
  ds_build_set_attribute (arena, proto, seed);
}

static gconstpointer stage_graph (gconstpointer message, gpointer data);

/* A node needs a name for the runtime's messages to lead to it, and a seed to draw alike in both models. */
static Onnx__NodeProto *
stage_node (Stage *stage, const Onnx__NodeProto *old)
{
  const DsNode *node = find_node (stage->subject, old);
  Onnx__NodeProto *proto =
      ds_build_copy (stage->arena, ds_visit_messages (stage->arena, old, &onnx__graph_proto__descriptor,
                                                      stage_graph, stage));

  if (node != NULL && (proto->name == NULL || *proto->name == '\0'))
    proto->name = (char *) node->name;
  if (node != NULL && ds_node_has_trait (node, DS_TRAIT_RANDOM)
      && ds_node_find_attribute (node, "seed") == NULL)
    set_seed (stage->arena, proto, node);
  return proto;
}

static gconstpointer
forget_shape (gconstpointer message, gpointer arena)
{
  Onnx__TypeProto__Tensor *type = ds_build_copy (arena, message);

  type->shape = NULL;
  return type;
}

static Onnx__ValueInfoProto **
forget_shapes (DsArena *arena, Onnx__ValueInfoProto **values, gsize count)
{
  Onnx__ValueInfoProto **copies = ds_arena_array (arena, Onnx__ValueInfoProto *, count + 1);

  for (gsize i = 0; i < count; i++)
    copies[i] = (gpointer) ds_visit_messages (arena, values[i], &onnx__type_proto__tensor__descriptor,
                                              forget_shape, arena);
  return copies;
}

static gconstpointer
stage_graph (gconstpointer message, gpointer data)
{
  Stage *stage = data;
  const Onnx__GraphProto *old = message;
  Onnx__GraphProto *graph = ds_build_copy (stage->arena, old);

  graph->node = ds_arena_array (stage->arena, Onnx__NodeProto *, old->n_node + 1);
  for (gsize i = 0; i < old->n_node; i++)
    graph->node[i] = stage_node (stage, old->node[i]);
  if (stage->is_bare)
    {
      graph->n_value_info = 0;
      graph->output = forget_shapes (stage->arena, old->output, old->n_output);
    }
  return graph;
}

static void
prune (const DsSubject *subject, Onnx__GraphProto *proto, const GPtrArray *tensors)
{
  const DsGraph *graph = subject->model->graphs[0];
  g_autofree gboolean *is_needed = g_new0 (gboolean, subject->model->n_nodes + 1);
  gsize n_kept = 0;

  for (guint i = 0; i < tensors->len; i++)
    if (ds_tensor_get_producer (tensors->pdata[i]) != NULL)
      is_needed[ds_tensor_get_producer (tensors->pdata[i])->id] = TRUE;
  for (guint i = graph->n_nodes; i-- > 0;)
    for (guint k = 0; is_needed[graph->nodes[i]->id] && k < ds_node_count_sources (graph->nodes[i]); k++)
      {
        const DsTensor *source = ds_node_get_source (graph->nodes[i], k);

        if (source != NULL && source->producer != NULL)
          is_needed[source->producer->id] = TRUE;
      }
  for (gsize i = 0; i < proto->n_node; i++)
    {
      const DsNode *node = find_node (subject, proto->node[i]);

      if (node != NULL && is_needed[node->id])
        proto->node[n_kept++] = proto->node[i];
    }
  proto->n_node = n_kept;
}

static void
add_cast (DsArena *arena, Onnx__GraphProto *graph, const char *from, const char *to, DsElem elem)
{
  Onnx__NodeProto *cast =
      ds_build_node (arena, "Cast", ds_arena_printf (arena, "dimscope.cast.%s", to), 1, &from, 1, &to);

  ds_build_set_int (arena, cast, "to", elem);
  ds_build_append (arena, graph, node, cast);
}

static void
stage_inputs (Stage *stage, Onnx__GraphProto *graph)
{
  DsArena *arena = stage->arena;

  graph->input = ds_arena_copy (arena, graph->input, graph->n_input * sizeof (gpointer));
  for (gsize i = 0; i < graph->n_input; i++)
    {
      const char *name = graph->input[i]->name;
      const DsTensor *input = name != NULL ? g_hash_table_lookup (stage->subject->by_name, name) : NULL;
      const DsValue *value =
          input != NULL ? ds_analysis_get_value (stage->subject->analysis, input) : &ds_value_unknown;

      if (input == NULL || value->kind != DS_KIND_TENSOR || input->role != DS_ROLE_INPUT)
        continue;

      const char *carrier = name_carrier (arena, stage->subject, input, "feed");
      int rank = value->shape.rank;
      DsStatedDim *dims = ds_arena_array (arena, DsStatedDim, MAX (rank, 1));

      for (int axis = 0; axis < rank; axis++)
        dims[axis].size = -1;
      if (stage->is_bare || carrier != input->name)
        graph->input[i] = ds_build_value_info (
            arena, carrier, &(DsStatedType){ DS_KIND_TENSOR, ds_sample_carrier (value->elem), rank, dims });
      if (carrier != input->name)
        add_cast (arena, graph, carrier, input->name, value->elem);
    }
}

/* The runtime lays out its buffers by which tensors are outputs, so the model's own stay unless it is pruned.
 */
static void
stage_outputs (Stage *stage, Onnx__GraphProto *graph, const DsProbe *probe)
{
  g_autoptr (GPtrArray) outputs = g_ptr_array_new ();
  g_autoptr (GHashTable) names = g_hash_table_new (ds_name_hash, g_str_equal);

  for (gsize i = 0; i < graph->n_output && !probe->is_pruned; i++)
    if (graph->output[i]->name != NULL && g_hash_table_add (names, graph->output[i]->name))
      g_ptr_array_add (outputs, stage->is_bare
                                    ? ds_build_value_info (stage->arena, graph->output[i]->name, NULL)
                                    : graph->output[i]);
  for (guint i = 0; i < probe->tensors->len; i++)
    {
      const DsTensor *tensor = probe->tensors->pdata[i];
      char *name = probe->is_for_types ? (char *) tensor->name
                                       : name_carrier (stage->arena, stage->subject, tensor, "probe");

      if (!g_hash_table_add (names, name))
        continue;
      g_ptr_array_add (outputs, ds_build_value_info (stage->arena, name, NULL));
      if (name != tensor->name)
        add_cast (stage->arena, graph, tensor->name, name, DS_ELEM_FLOAT);
    }
  ds_build_fill (stage->arena, graph, output, outputs);
}

static const Onnx__TensorProto *
stand_in (const Onnx__TensorProto *weight, gpointer stand_ins)
{
  const Onnx__TensorProto *other = g_hash_table_lookup (stand_ins, weight);

  return other != NULL ? other : weight;
}

static gboolean
load (DsJob *job, const DsProbe *probe, GError **error)
{
  const DsSubject *subject = &job->subjects[probe->side];
  g_autoptr (DsArena) arena = ds_arena_new ();
  Stage stage = { arena, subject, probe->is_bare || subject->is_bare };
  Onnx__ModelProto *proto =
      ds_build_copy (arena, ds_visit_weights (arena, subject->proto, stand_in, subject->stand_ins));

  proto->graph = (gpointer) stage_graph (proto->graph, &stage);
  if (probe->is_pruned)
    prune (subject, proto->graph, probe->tensors);
  stage_inputs (&stage, proto->graph);
  stage_outputs (&stage, proto->graph, probe);
  if (probe->logged != NULL)
    ds_shape_log_add (arena, subject->model, proto, probe->logged);

  const char *folder = ds_runtime_get_folder (job->runtime),
             *origin = ds_source_get_path (subject->model->source);
  g_autofree char *path = g_build_filename (folder, "model.onnx", NULL);
  g_autofree char *data_folder = origin != NULL && g_hash_table_size (subject->stand_ins) == 0
                                     ? g_path_get_dirname (origin)
                                     : g_strdup (folder);
  g_autoptr (DsContent) content = ds_encode_model (arena, subject->model, proto);

  return ds_content_write (content, path, job->cancellable, error)
         && ds_runtime_load (job->runtime, path, data_folder, probe->optimize,
                             stage.is_bare || probe->is_pruned, error);
}

static gboolean
ensure_loaded (DsJob *job, const DsProbe *probe, GError **error)
{
  g_autoptr (GString) key = g_string_new (NULL);

  g_string_printf (key, "%d %d %d %d %d %d", probe->side, probe->is_for_types, probe->logged != NULL,
                   probe->optimize, probe->is_bare, probe->is_pruned);
  for (guint i = 0; i < probe->tensors->len; i++)
    g_string_append_printf (key, " %u", ds_tensor_get_id (probe->tensors->pdata[i]));
  if (g_strcmp0 (key->str, job->loaded) == 0 && !job->subjects[probe->side].is_random)
    return TRUE;
  g_clear_pointer (&job->loaded, g_free);
  if (load (job, probe, error))
    job->loaded = g_strdup (key->str);
  return job->loaded != NULL;
}

/* One sample of a batch, for the original. */
static DsSample *
take_sample (const DsJob *job, const DsRunPlan *plan, const DsInput *input, DsSample *whole, guint index)
{
  DsSample *sample = ds_sample_ref (whole);

  for (guint i = 0; i < job->opened->len && plan->n_samples > 1; i++)
    {
      const DsOpenedAxis *opened = &g_array_index (job->opened, DsOpenedAxis, i);

      if (opened->input == input && opened->is_batch && opened->axis < sample->rank)
        {
          g_autoptr (DsSample) larger = sample;

          sample = ds_sample_split (larger, opened->axis, plan->n_samples, index);
        }
    }
  return sample;
}

static GHashTable *
gather_feeds (DsJob *job, int side, const DsRunPlan *plan, const GPtrArray *inputs, guint index,
              DsArena *arena)
{
  const DsSubject *subject = &job->subjects[side];
  GHashTable *feeds = ds_samples_new ();

  for (guint i = 0; i < job->inputs->len; i++)
    {
      const DsInput *input = ds_job_input (job, i);
      const DsTensor *tensor = input->tensors[side];

      if (tensor == NULL || inputs->pdata[i] == NULL || (side == DS_SIDE_MODEL && ds_input_is_cut (input)))
        continue;

      g_autoptr (DsSample) sample = side == DS_SIDE_MODEL
                                        ? take_sample (job, plan, input, inputs->pdata[i], index)
                                        : ds_sample_ref (inputs->pdata[i]);
      DsSample *converted = ds_sample_convert (sample, ds_sample_carrier (get_elem (subject, tensor)));

      g_hash_table_insert (feeds, g_strdup (name_carrier (arena, subject, tensor, "feed")),
                           converted != NULL ? converted : ds_sample_ref (sample));
    }
  return feeds;
}

GHashTable *
ds_job_run (DsJob *job, const DsProbe *probe, const DsRunPlan *plan, const GPtrArray *inputs, guint sample,
            GError **error)
{
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GHashTable) feeds = gather_feeds (job, probe->side, plan, inputs, sample, arena);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < probe->tensors->len; i++)
    g_ptr_array_add (names,
                     name_carrier (arena, &job->subjects[probe->side], probe->tensors->pdata[i], "probe"));
  if (probe->logged != NULL)
    g_ptr_array_add (names, (gpointer) DS_SHAPE_LOG);

  g_autoptr (GHashTable) results =
      ensure_loaded (job, probe, error) ? ds_runtime_run (job->runtime, feeds, names, error) : NULL;
  if (results == NULL && g_error_matches (*error, DS_ERROR, DS_ERROR_RUN))
    g_prefix_error (error, "%s: ", job->activity);
  if (results == NULL)
    return NULL;

  GHashTable *samples = g_hash_table_new_full (NULL, NULL, NULL, ds_sample_unref);
  for (guint i = 0; i < names->len; i++)
    {
      DsSample *result = g_hash_table_lookup (results, names->pdata[i]);

      g_hash_table_insert (samples, i < probe->tensors->len ? probe->tensors->pdata[i] : NULL,
                           result != NULL ? ds_sample_ref (result)
                                          : ds_sample_new (DS_ELEM_UNKNOWN, -1, NULL));
    }
  return samples;
}

gboolean
ds_job_run_samples (DsJob *job, const DsProbe *probe, const DsRunPlan *plan, GPtrArray *results,
                    GError **error)
{
  for (guint i = 0; i < plan->n_samples; i++)
    {
      GHashTable *samples = ds_job_run (job, probe, plan, plan->inputs, i, error);

      if (samples == NULL)
        {
          g_ptr_array_set_size (results, 0);
          return FALSE;
        }
      g_ptr_array_add (results, samples);
    }
  return TRUE;
}

GHashTable *
ds_job_ask_types (DsJob *job, int side, const GPtrArray *tensors, GError **error)
{
  DsProbe probe = { side, tensors, .is_bare = TRUE, .is_for_types = TRUE };
  g_autoptr (GHashTable) types =
      ensure_loaded (job, &probe, error) ? ds_runtime_list_types (job->runtime, error) : NULL;
  GHashTable *elems = types != NULL ? g_hash_table_new (NULL, NULL) : NULL;

  for (guint i = 0; i < tensors->len && types != NULL; i++)
    {
      const DsSample *type = g_hash_table_lookup (types, ds_tensor_get_name (tensors->pdata[i]));
      g_autofree char *text = type != NULL ? g_strndup ((const char *) type->raw, type->size) : NULL;

      if (text == NULL || !g_str_has_prefix (text, "tensor("))
        continue;
      text[strlen (text) - 1] = '\0';
      g_hash_table_insert (elems, tensors->pdata[i],
                           GUINT_TO_POINTER (ds_elem_from_name (text + strlen ("tensor("))));
    }
  return elems;
}

GPtrArray *
ds_subject_list_computed (const DsSubject *subject)
{
  const DsGraph *graph = subject->model->graphs[0];
  GPtrArray *tensors = g_ptr_array_new ();

  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint k = 0; k < graph->nodes[i]->n_outputs; k++)
      {
        const DsTensor *tensor = graph->nodes[i]->outputs[k];

        if (tensor != NULL && tensor->role == DS_ROLE_COMPUTED && ds_subject_can_probe (subject, tensor))
          g_ptr_array_add (tensors, (gpointer) tensor);
      }
  return tensors;
}

gboolean
ds_subject_can_probe (const DsSubject *subject, const DsTensor *tensor)
{
  DsKind kind = ds_analysis_get_value (subject->analysis, tensor)->kind;

  return tensor->graph->owner == NULL && tensor->role != DS_ROLE_UNDEFINED
         && tensor->sparse_initializer == NULL && kind != DS_KIND_OPTIONAL && kind != DS_KIND_SPARSE
         && kind != DS_KIND_MAP;
}

static gint64
estimate_bytes (const DsSubject *subject, const DsTensor *tensor, const DsSizes *sizes)
{
  int rank = ds_analysis_get_rank (subject->analysis, tensor);
  double bytes = MAX (ds_elem_bits (ds_sample_carrier (get_elem (subject, tensor))) / 8, 1);

  for (int axis = 0; axis < rank; axis++)
    {
      gint64 size = ds_analysis_evaluate_dim (subject->analysis, tensor, axis, sizes);

      if (size < 0)
        return UNKNOWN_BYTES;
      bytes *= (double) size;
    }
  return rank >= 0 ? (gint64) MIN (bytes, MOST_FETCHED_BYTES) : UNKNOWN_BYTES;
}

GPtrArray *
ds_subject_take_fitting (const DsSubject *subject, const GPtrArray *tensors, guint *start,
                         const DsSizes *sizes)
{
  GPtrArray *some = g_ptr_array_new ();
  gint64 most = MIN (ds_get_memory_size () / MEMORY_SHARE, MOST_FETCHED_BYTES);

  for (gint64 total = 0; *start < tensors->len && total <= most; ++*start)
    {
      total += estimate_bytes (subject, tensors->pdata[*start], sizes);
      g_ptr_array_add (some, tensors->pdata[*start]);
    }
  return some;
}

const DsNode *
ds_subject_find_culprit (const DsSubject *subject, const GError *refusal)
{
  g_autoptr (GRegex) regex = g_regex_new ("node '(.*?)': |[Nn]ode \\((.*?)\\)[ .]|Node:(\\S+)", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  const DsNode *culprit = NULL;

  /* A message from inside a subgraph names its owners first. */
  for (g_regex_match (regex, refusal->message, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, g_match_info_get_match_count (match) - 1);
      const DsNode *node = ds_model_find_node (subject->model, name, NULL);

      culprit = node != NULL ? node : culprit;
    }
  return culprit;
}
