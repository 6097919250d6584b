// The start of every launch's argument block, and the log.
#ifndef BROOK_ABI_LAYOUT_H
#define BROOK_ABI_LAYOUT_H

typedef long long brk_long;

// A stream as a kernel sees it. Axes are x first, and an unused axis has extent 1.
typedef struct {
  brk_long offset;    // Bytes from the start of the buffer to the first element.
  brk_long stride[3]; // Elements between neighbours along y, z and w.
  int extent[4];
} brk_view;

typedef struct {
  int shape[4];      // The launch shape, which positions and resizing refer to.
  int begin[4];      // The first position that runs.
  int end[4];        // One past the last, on each axis.
  brk_long plan[19]; // Private to a device kernel and its planner.
} brk_launch;

// The log is an array of 32-bit words: this header, then records. A record is its site's number,
// the element's row-major index, and the site's values; the index and each value take two words,
// low first. An element's records are in the order that it made them.
enum {
  BRK_LOG_CAPACITY,    // Words in the log, header included.
  BRK_LOG_USED,        // Words reserved so far, header included. It may pass the capacity.
  BRK_LOG_DROPPED,     // Records that did not fit. A site of all ones ends the records early.
  BRK_LOG_FIRST_FAULT, // The lowest element with a fault, saturated. It starts as all ones.
  BRK_LOG_HEADER
};

#endif
