// Stanford's write queries and write masks, which were features of the graphics pipeline. They are
// declared so that programs build, and each call reports that it is not supported.
#ifndef BROOK_ABI_GRAPHICS_H
#define BROOK_ABI_GRAPHICS_H

#include "stream.h"

namespace brook {
namespace abi {
BROOK_API void reportUnsupported(const char *what);
}

class write_query {
public:
  static write_query create() {
    abi::reportUnsupported("write_query::create");
    return write_query();
  }
  void begin() { abi::reportUnsupported("write_query::begin"); }
  void end() { abi::reportUnsupported("write_query::end"); }
  void wait() { abi::reportUnsupported("write_query::wait"); }
  bool poll() {
    abi::reportUnsupported("write_query::poll");
    return true;
  }
  int count() {
    abi::reportUnsupported("write_query::count");
    return 0;
  }
};

class write_mask {
public:
  static write_mask create(int /*height*/, int /*width*/) {
    abi::reportUnsupported("write_mask::create");
    return write_mask();
  }
  void bind() { abi::reportUnsupported("write_mask::bind"); }
  void unbind() { abi::reportUnsupported("write_mask::unbind"); }
  void clear() { abi::reportUnsupported("write_mask::clear"); }
  void enableSet() { abi::reportUnsupported("write_mask::enableSet"); }
  void disableSet() { abi::reportUnsupported("write_mask::disableSet"); }
  void enableTest() { abi::reportUnsupported("write_mask::enableTest"); }
  void disableTest() { abi::reportUnsupported("write_mask::disableTest"); }
};

} // namespace brook

inline void streamBeginWriteQuery() { brook::abi::reportUnsupported("streamBeginWriteQuery"); }
inline int streamEndWriteQuery() {
  brook::abi::reportUnsupported("streamEndWriteQuery");
  return 0;
}
inline void streamSetWriteMask(const brook::stream &) {
  brook::abi::reportUnsupported("streamSetWriteMask");
}
inline void streamEnableWriteMask() { brook::abi::reportUnsupported("streamEnableWriteMask"); }
inline void streamDisableWriteMask() { brook::abi::reportUnsupported("streamDisableWriteMask"); }

#endif
