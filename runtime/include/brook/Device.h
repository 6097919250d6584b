// Brook+'s choice of device, one for each thread.
#ifndef BROOK_DEVICE_H
#define BROOK_DEVICE_H

#pragma pack(push)
#pragma pack()

#include "abi/export.h"

namespace brook {
namespace abi {
struct DeviceList;
}

/// libbrook owns these, in arrays that last as long as the process.
class BROOK_API Device {
public:
  /// "cal" for the devices of the back end that BRT_RUNTIME selects, and otherwise "cpu".
  const char *getType() const { return isBest ? "cal" : "cpu"; }
  const char *getName() const;
  /// The graphics interfaces that it can share streams with: none.
  const char *getBindings() const { return ""; }

private:
  friend struct abi::DeviceList;
  bool isBest = false;
  unsigned index = 0;
};

/// `type` is "cal" for the best devices present, even if that is the CPU; "cpu"; or "all".
BROOK_API Device *getDevices(const char *type, unsigned *count);

/// Makes `devices[0]` the device of the streams that this thread declares from now on. Returns the
/// previous one if `oldCount` is not null.
BROOK_API Device *useDevices(const Device *devices, unsigned count, unsigned *oldCount);

// What <brook/brook.h> makes global.
namespace unqualified {
using ::brook::Device;
using ::brook::getDevices;
using ::brook::useDevices;
} // namespace unqualified

} // namespace brook

#pragma pack(pop)
#endif
