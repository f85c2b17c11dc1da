/* Runs each library in turn and unloads it, so that the next one gets its addresses.
 * With -r, each is first moved to the path of the first. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  int replaces = strcmp(argv[1], "-r") == 0;
  for (int i = 1 + replaces; i < argc; i++) {
    const char *path = replaces ? argv[2] : argv[i];
    void *library = rename(argv[i], path) == 0 ? dlopen(path, RTLD_NOW) : NULL;
    if (!library)
      return 1;
    ((void (*)(void))dlsym(library, "run"))();
    dlclose(library);
  }
  return 0;
}
