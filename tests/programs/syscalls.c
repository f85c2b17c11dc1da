/* Has the kernel, not the program, touch five fresh pages. */
#include "fault.h"

#include <sys/utsname.h>

int main(void) {
  for (int i = 0; i < 5; i++)
    uname(mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  return 0;
}
