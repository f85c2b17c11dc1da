/* One inlined and one real helper, each called from two lines. */
#include "fault.h"

INLINED void melted(int count) {
  fault(count); /* in melted */
}

CALLED void solid(int count) {
  fault(count); /* in solid */
}

int main(void) {
  melted(3); /* melted 3 */
  solid(5);  /* solid 5 */
  melted(7); /* melted 7 */
  solid(11); /* solid 11 */
  return 0;
}
