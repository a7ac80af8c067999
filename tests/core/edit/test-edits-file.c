/* The file that edits are saved in. */
#include "editing.h"

static void
expect_loaded (const char *expected)
{
  g_autoptr (DsEdits) edits = ds_edits_new ();
  g_autoptr (GError) error = NULL;

  ds_edits_load (edits, "my.edits", &error);
  g_assert_no_error (error);

  g_autofree char *arguments = ds_edits_to_arguments (edits);

  g_assert_cmpstr (arguments, ==, expected);
}

static void
check_unreadable (const char *text, const char *fragment)
{
  g_autoptr (DsEdits) edits = parse_edits ("--set a=1");
  g_autoptr (GError) error = NULL;

  write_text ("my.edits", text);
  g_assert_false (ds_edits_load (edits, "my.edits", &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, fragment);
  g_assert_cmpuint (ds_edits_get_count (edits), ==, 1);
}

TEST (version_1_stays_as_it_is)
{
  const char *arguments = "--set seq=4 --freeze-defaults --assume 'a <= b'";
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsEdits) edits = parse_edits (arguments);

  g_assert_true (ds_edits_save (edits, "my.edits", NULL));
  write_text ("expected", "dimscope-edits 1\nset seq=4\nfreeze-defaults\nassume a <= b\n");
  g_assert_true (files_are_equal ("my.edits", "expected"));
  expect_loaded (arguments);
}

TEST (comments_and_blank_lines_are_skipped)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_text ("my.edits", "# for the NPU\n\n dimscope-edits 1\n\tset\tseq=4  \n  # set batch=1\n--set n=2");
  expect_loaded ("--set seq=4 --set n=2");
}

TEST (windows_editors_are_understood)
{
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };
  g_autoptr (Folder) folder = folder_enter ();

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize size;
      char *bytes = g_convert ("\ufeffdimscope-edits 1\r\nset 长度=4\r\n", -1, encodings[i], "UTF-8", NULL,
                               &size, NULL);

      write_bytes ("my.edits", g_bytes_new_take (bytes, size));
      expect_loaded ("--set '长度=4'");
    }
}

TEST (a_bad_file_adds_nothing_and_names_the_line)
{
  g_autoptr (Folder) folder = folder_enter ();

  check_unreadable ("", "not an edits file");
  check_unreadable ("set seq=4\n", "not an edits file");
  check_unreadable ("dimscope-edits 2\n", "newer Dimscope");
  check_unreadable ("dimscope-edits 1\nset seq=4\nshpae x:1\n",
                    "my.edits:3: “shpae” is not a kind of edit. Did you mean “shape”?");
  check_unreadable ("dimscope-edits 1\nset seq=-4\n", "my.edits:2: ");
  check_unreadable ("dimscope-edits 1\nset gr\xf6\xdf=4\n", "UTF-8");
}
