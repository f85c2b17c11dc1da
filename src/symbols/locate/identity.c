#include "symbols/locate/identity.h"

#include "base/files.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* perf truncates ids to 20 bytes, and older versions pad shorter ones with zeros. Firefox keeps 16. */
bool eg_is_same_build(const char *expected, const char *actual) {
  if (!actual)
    return false;
  if (strlen(expected) == 32 && g_str_has_prefix(actual, expected))
    return true;
  gsize length = MIN(strlen(actual), MAX(strlen(expected), 40));
  return strncmp(expected, actual, length) == 0 && expected[length + strspn(expected + length, "0")] == '\0';
}

/* Returns whether the file at the path of `recorded` is still the inode that was mapped. */
static bool is_recorded_inode(const EgRecordedFile *recorded) {
  struct stat status;
  int fd = eg_open_regular_file(recorded->path, &status, NULL);
  if (fd < 0)
    return false;
  /* File systems reuse inode numbers immediately; the generation distinguishes the files. */
  long generation = 0;
  bool is_reused = recorded->generation && ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
                   (guint32)generation != (guint32)recorded->generation;
  close(fd);
  return status.st_ino == recorded->inode && !is_reused;
}

EgCause eg_check_binary_identity(const EgSymbolSearchContext *search, const EgRecordedFile *recorded,
                                 const EgElfFile *file, bool is_trusted) {
  if (recorded->build_id && !eg_is_same_build(recorded->build_id, file->build_id))
    return (EgCause){EG_CAUSE_BUILD_ID_MISMATCH, {file->build_id, recorded->build_id}};
  if (recorded->build_id || is_trusted)
    return (EgCause){};
  if (g_str_equal(file->path, recorded->path) &&
      (recorded->device && recorded->inode ? !is_recorded_inode(recorded)
                                           : eg_search_context_is_other_host(search)))
    return (EgCause){EG_CAUSE_INODE_MISMATCH};
  if (search->recorded_by && eg_file_get_mtime(&file->status) > search->recorded_by)
    return (EgCause){EG_CAUSE_MODIFIED_AFTER_RECORDING};
  return (EgCause){};
}

bool eg_was_replaced_during_recording(const EgRecordedFile *recorded, const EgRecordedFile *latest) {
  bool is_other_file = latest->inode != recorded->inode || (latest->generation && recorded->generation &&
                                                            latest->generation != recorded->generation);
  return recorded->inode && latest->device == recorded->device && is_other_file &&
         !is_recorded_inode(recorded);
}
