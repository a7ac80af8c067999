/* The costs of a document's analysis, which a thread works out when they are first asked for. */
#include "document/document-private.h"

static void
count_costs (GTask *task, gpointer source, gpointer analysis, GCancellable *cancellable)
{
  g_task_return_pointer (task, ds_costs_new (analysis, cancellable), (GDestroyNotify) ds_costs_unref);
}

/* A task that was not cancelled has a document that still waits for it. */
static void
on_counted (GObject *source, GAsyncResult *result, gpointer data)
{
  DsCosts *costs = g_task_propagate_pointer (G_TASK (result), NULL);
  DsDocument *self = data;

  if (costs == NULL)
    return;
  self->costs = costs;
  g_signal_emit_by_name (self, "costs-changed");
}

DsCosts *
ds_document_get_costs (DsDocument *self)
{
  if (self->counting == NULL && self->analysis != NULL)
    {
      g_autoptr (GTask) task = g_task_new (NULL, self->counting = g_cancellable_new (), on_counted, self);

      g_task_set_task_data (task, ds_analysis_ref (self->analysis), (GDestroyNotify) ds_analysis_unref);
      g_task_run_in_thread (task, count_costs);
    }
  return self->costs;
}

gboolean
ds_document_is_counting (DsDocument *self)
{
  return self->counting != NULL && self->costs == NULL;
}

void
ds_document_forget_costs (DsDocument *self)
{
  g_cancellable_cancel (self->counting);
  g_clear_object (&self->counting);
  g_clear_pointer (&self->costs, ds_costs_unref);
}
