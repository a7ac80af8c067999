/* The values of a constant, read on demand from wherever they are stored. Any thread may read them. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

typedef struct DsArray DsArray;
typedef struct DsStatistics DsStatistics;

/* The first four leave out NaN and infinities, and are NaN if nothing else is there. */
typedef enum
{
  DS_STATISTIC_MINIMUM,
  DS_STATISTIC_MAXIMUM,
  DS_STATISTIC_MEAN,
  DS_STATISTIC_DEVIATION, /* the standard deviation */
  DS_STATISTIC_ZEROS,
  DS_STATISTIC_NANS,
  DS_STATISTIC_INFINITIES,
} DsStatistic;

DS_PUBLIC GType ds_array_get_type (void);
DS_PUBLIC GType ds_statistics_get_type (void);

/**
 * ds_array_open:
 * @model: the model that holds @tensor
 * @tensor: an initializer, or the output of a Constant node
 * @error: a place for the error
 *
 * Finds the values of a constant without reading them. A sparse constant reads as a dense one.
 *
 * Returns: (transfer full): the array, or %NULL with @error set if @tensor is no constant, or if its data is
 *   absent or damaged
 */
DS_PUBLIC DsArray *ds_array_open (DsModel *model, const DsTensor *tensor, GError **error);

/**
 * ds_array_ref:
 * @array: an array
 *
 * Returns: (transfer full): @array
 */
DS_PUBLIC DsArray *ds_array_ref (DsArray *array);

/**
 * ds_array_unref:
 * @array: (transfer full): an array
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_array_unref (DsArray *array);

/**
 * ds_array_get_dims:
 * @array: an array
 * @rank: (out): the number of dims
 *
 * Returns: (transfer none) (array length=rank): the dims
 */
DS_PUBLIC const gint64 *ds_array_get_dims (const DsArray *array, guint *rank);

/**
 * ds_array_get_count:
 * @array: an array
 *
 * Returns: the number of elements
 */
DS_PUBLIC gint64 ds_array_get_count (const DsArray *array);

/**
 * ds_array_read:
 * @array: an array
 * @first: the index of an element, in row-major order
 * @count: how many to read
 * @numbers: (out caller-allocates) (array length=count): the elements
 * @error: a place for the error
 *
 * Reads elements as numbers. A complex number gives its magnitude, and a string its length in bytes.
 *
 * Returns: %FALSE with @error set on failure
 */
DS_PUBLIC gboolean ds_array_read (const DsArray *array, gint64 first, gsize count, double *numbers,
                                  GError **error);

/**
 * ds_array_format:
 * @array: an array
 * @first: the index of an element, in row-major order
 * @count: how many to read
 * @error: a place for the error
 *
 * Reads elements as text, with the fewest digits that tell each from its neighbours in its type.
 *
 * Returns: (transfer full) (array zero-terminated=1): the elements, or %NULL with @error set
 */
DS_PUBLIC char **ds_array_format (const DsArray *array, gint64 first, gsize count, GError **error);

/**
 * ds_array_save:
 * @array: an array
 * @path: (type filename): where to write
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Writes a NumPy `.npy` file, atomically. Types that NumPy lacks widen to float32, int8 or uint8.
 *
 * Returns: %FALSE with @error set on failure
 */
DS_PUBLIC gboolean ds_array_save (const DsArray *array, const char *path, GCancellable *cancellable,
                                  GError **error);

/**
 * ds_array_measure:
 * @array: an array
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Reads all the elements, as ds_array_read() gives them, in little memory.
 *
 * Returns: (transfer full): their statistics, or %NULL with @error set
 */
DS_PUBLIC DsStatistics *ds_array_measure (const DsArray *array, GCancellable *cancellable, GError **error);

/**
 * ds_statistics_free:
 * @statistics: (transfer full): statistics
 *
 * Frees them.
 */
DS_PUBLIC void ds_statistics_free (DsStatistics *statistics);

/**
 * ds_statistics_get:
 * @statistics: statistics
 * @which: the one to get
 *
 * Returns: its value
 */
DS_PUBLIC double ds_statistics_get (const DsStatistics *statistics, DsStatistic which);

/**
 * ds_statistics_get_histogram:
 * @statistics: statistics
 * @count: (out): the number of bins
 *
 * The bins are equally wide, and reach from the minimum to the maximum. Integers of a short range have a bin
 * each.
 *
 * Returns: (transfer none) (array length=count): how many finite elements are in each bin
 */
DS_PUBLIC const gint64 *ds_statistics_get_histogram (const DsStatistics *statistics, guint *count);

/**
 * ds_statistics_list:
 * @statistics: statistics
 *
 * Describes for people those that apply to the element type.
 *
 * Returns: (transfer full) (array zero-terminated=1): labels and their values, in turn
 */
DS_PUBLIC char **ds_statistics_list (const DsStatistics *statistics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsArray, ds_array_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsStatistics, ds_statistics_free)

G_END_DECLS
