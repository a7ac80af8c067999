/* The values of constants as people see them: text, statistics and .npy files. */
#include "check.h"
#include "expect.h"
#include "folder.h"
#include "model/elem.h"
#include "model/stash.h"
#include "onnx-fields.h"
#include "wire.h"

#include <math.h>

static Message *
tensor_new (DsElem elem, gint64 length)
{
  Message *tensor = message_new ();

  message_add_int (tensor, TENSOR_DIMS, length);
  message_add_int (tensor, TENSOR_DATA_TYPE, elem);
  message_add_text (tensor, TENSOR_NAME, "w");
  return tensor;
}

/* Takes `taken`. */
static DsArray *
open_w (DsModel *taken, GError **error)
{
  g_autoptr (DsModel) model = taken;

  return ds_array_open (model, ds_model_find_tensor (model, "w", NULL), error);
}

static DsArray *
array_of (Message *tensor)
{
  Message *model = message_new ();

  message_adopt (message_open (model, MODEL_GRAPH), GRAPH_INITIALIZER, tensor);

  g_autoptr (GBytes) bytes = message_finish (model);
  return open_w (ds_model_new_from_bytes (bytes, NULL), NULL);
}

static DsArray *
raw_array (DsElem elem, gint64 length, gconstpointer bytes, gsize size)
{
  Message *tensor = tensor_new (elem, length);

  message_add_bytes (tensor, TENSOR_RAW_DATA, bytes, size);
  return array_of (tensor);
}

#define RAW(elem, length, bytes) raw_array (DS_ELEM_##elem, length, bytes, sizeof (bytes) - 1)
#define SKETCHED(text) open_w (sketch_model (text " y = Identity(w);"), NULL)

static void
expect_range (const DsArray *array, gint64 first, gsize count, const char *expected)
{
  g_auto (GStrv) texts = ds_array_format (array, first, count, NULL);
  g_autofree char *joined = g_strjoinv (" ", texts);

  g_assert_cmpstr (joined, ==, expected);
}

static void
expect_values (DsArray *taken, const char *expected)
{
  g_autoptr (DsArray) array = taken;

  expect_range (array, 0, ds_array_get_count (array), expected);
}

/* The patterns are those of the tables in ONNX's pages on float8, float4, int4 and int2. */
TEST (every_element_type_is_read)
{
  expect_values (RAW (FLOAT, 3, "\xcd\xcc\xcc\x3d\0\0\x80\xff\0\0\xc8\x42"), "0.1 -inf 100");
  expect_values (RAW (FLOAT16, 2, "\x00\x3e\x66\x2e"), "1.5 0.1");
  expect_values (RAW (BFLOAT16, 2, "\x40\xc0\xc0\x7f"), "-3 nan");
  expect_values (RAW (FLOAT8E4M3FN, 4, "\x7e\x7f\x01\xb8"), "448 nan 0.001953125 -1");
  expect_values (RAW (FLOAT8E4M3FNUZ, 3, "\x7f\x80\x40"), "240 nan 1");
  expect_values (RAW (FLOAT8E5M2, 3, "\x7b\xfc\x3c"), "57344 -inf 1");
  expect_values (RAW (FLOAT8E5M2FNUZ, 3, "\x7f\x80\x40"), "57344 nan 1");
  expect_values (RAW (FLOAT8E8M0, 3, "\x7f\x7e\xff"), "1 0.5 nan");
  expect_values (RAW (FLOAT4E2M1, 3, "\x71\x0b"), "0.5 6 -1.5");
  expect_values (RAW (INT4, 3, "\x78\x0f"), "-8 7 -1");
  expect_values (RAW (UINT4, 2, "\xf1"), "1 15");
  expect_values (RAW (INT2, 4, "\xe4"), "0 1 -2 -1");
  expect_values (RAW (UINT2, 4, "\xe4"), "0 1 2 3");
  expect_values (RAW (BOOL, 2, "\1\0"), "true false");
  expect_values (RAW (UINT64, 1, "\xff\xff\xff\xff\xff\xff\xff\xff"), "18446744073709551615");
  expect_values (RAW (COMPLEX64, 1, "\0\0\x80\x3f\0\0\0\xc0"), "1-2j");
}

TEST (a_range_may_start_inside_a_byte)
{
  g_autoptr (DsArray) array = RAW (UINT4, 8, "\x10\x32\x54\x76");

  expect_range (array, 5, 2, "5 6");
}

TEST (values_of_varying_length_are_read_from_any_place)
{
  Message *numbers = tensor_new (DS_ELEM_INT64, 10000), *strings = tensor_new (DS_ELEM_STRING, 10000);

  for (gint64 i = 0; i < 10000; i++)
    {
      g_autofree char *word = g_strdup_printf ("w%d", (int) i);

      message_add_int (numbers, DS_PAYLOAD_INT64S, i % 2 ? -i : i * i);
      message_add_text (strings, TENSOR_STRING_DATA, i == 9001 ? "" : word);
    }

  g_autoptr (DsArray) integers = array_of (numbers);
  g_autoptr (DsArray) words = array_of (strings);
  expect_range (integers, 9000, 2, "81000000 -9001");
  expect_range (integers, 4095, 2, "-4095 16777216");
  expect_range (words, 9000, 3, "w9000  w9002");
  expect_range (words, 1, 1, "w1");
}

TEST (attributes_and_sparse_constants_are_arrays_too)
{
  expect_values (SKETCHED ("w = Constant<value_ints=[4,5]>();"), "4 5");
  expect_values (SKETCHED ("w = Constant<value_float=0.5>();"), "0.5");
  expect_values (SKETCHED ("w = Constant<value_strings=[\"a\",\"b\"]>();"), "a b");
  expect_values (SKETCHED ("const w: sparse(float[2,3]) = {5,7} at {0,4};"), "5 0 0 0 7 0");
}

TEST (absent_and_short_data_say_so)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (GError) absent = NULL;
  g_autoptr (GError) cut = NULL;

  write_sketch ("m.onnx", "const w: uint8[3] = external \"w.bin\"; Identity(w)");
  g_assert_null (open_w (open_model ("m.onnx"), &absent));
  expect_text (absent->message, "w.bin, which is absent");
  write_text ("w.bin", "ab");
  g_assert_null (open_w (open_model ("m.onnx"), &cut));
  expect_text (cut->message, "ends before");
  write_text ("w.bin", "abc");
  expect_values (open_w (open_model ("m.onnx"), NULL), "97 98 99");
  g_assert_null (RAW (FLOAT, 2, "abc"));
}

TEST (statistics_set_nan_and_infinity_apart)
{
  const float values[] = { 0, -2, NAN, 6, INFINITY, 0, -INFINITY };
  g_autoptr (DsArray) array = raw_array (DS_ELEM_FLOAT, G_N_ELEMENTS (values), values, sizeof values);
  g_autoptr (DsStatistics) statistics = ds_array_measure (array, NULL, NULL);
  const double expected[] = { -2, 6, 1, 3, 2, 1, 2 };
  guint count;
  const gint64 *bins = ds_statistics_get_histogram (statistics, &count);

  for (DsStatistic which = 0; which < G_N_ELEMENTS (expected); which++)
    g_assert_cmpfloat_with_epsilon (ds_statistics_get (statistics, which), expected[which], 1e-12);
  g_assert_cmpint (bins[0], ==, 1);
  g_assert_cmpint (bins[count / 4], ==, 2);
  g_assert_cmpint (bins[count - 1], ==, 1);
}

TEST (the_zeros_of_a_sparse_constant_are_counted_without_reading)
{
  g_autoptr (DsArray) array = SKETCHED ("const w: sparse(float[1000000,1000000]) = {5,7} at {0,4};");
  g_autoptr (DsStatistics) statistics = ds_array_measure (array, NULL, NULL);

  g_assert_cmpfloat (ds_statistics_get (statistics, DS_STATISTIC_ZEROS), ==, 1e12 - 2);
  g_assert_cmpfloat (ds_statistics_get (statistics, DS_STATISTIC_MAXIMUM), ==, 7);
}

static void
expect_saved (DsArray *taken, const char *header, gconstpointer values, gsize size)
{
  g_autoptr (DsArray) array = taken;

  g_assert_true (ds_array_save (array, "w.npy", NULL, NULL));

  g_autoptr (GBytes) bytes = read_bytes ("w.npy");
  const char *file = g_bytes_get_data (bytes, NULL);
  gsize start = 10 + (guint8) file[8] + 256 * (guint8) file[9];

  g_assert_cmpmem (file, 8, "\x93NUMPY\1\0", 8);
  g_assert_cmpuint (start % 64, ==, 0);
  g_assert_nonnull (g_strstr_len (file + 10, (gssize) start - 10, header));
  g_assert_cmpmem (file + start, g_bytes_get_size (bytes) - start, values, size);
}

TEST (saving_widens_what_numpy_lacks)
{
  g_autoptr (Folder) folder = folder_enter ();

  expect_saved (SKETCHED ("const w: int16[2,1] = {1,-1};"),
                "'<i2', 'fortran_order': False, 'shape': (2, 1, )", "\1\0\xff\xff", 4);
  expect_saved (RAW (BFLOAT16, 1, "\x40\xc0"), "'<f4'", "\0\0\x40\xc0", 4);
  expect_saved (RAW (INT4, 3, "\x78\x0f"), "'|i1'", "\xf8\x07\xff", 3);
  expect_saved (SKETCHED ("w = Constant<value_strings=[\"é\",\"ab\"]>();"), "'<U2'",
                "\xe9\0\0\0\0\0\0\0a\0\0\0b\0\0\0", 16);
}

TEST (saving_spares_the_model)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (GError) error = NULL;

  write_sketch ("m.onnx", "const w = {1,2}; Identity(w)");

  g_autoptr (DsArray) array = open_w (open_model ("m.onnx"), NULL);
  g_assert_false (ds_array_save (array, "m.onnx", NULL, &error));
  expect_error (&error, DS_ERROR_EXPORT, "the model itself");
}
