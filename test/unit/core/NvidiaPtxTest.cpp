#include "opencl/NvidiaPtx.h"

#include <gtest/gtest.h>

namespace brook::rt::test {
namespace {

const std::string marked =
    "__kernel " + std::string(brookc::schedule::residentGroupsMark) + "4 */ void k() {}";
const std::string ptx = ".entry k()\n.reqntid 128, 1, 1\n{}";

TEST(NvidiaPtx, GetsTheGroupsThatTheSourceAsksFor) {
  EXPECT_EQ(withResidentGroups(ptx, marked), ".entry k()\n.minnctapersm 4\n.reqntid 128, 1, 1\n{}");
}

TEST(NvidiaPtx, OtherProgramsStayAsTheyAre) {
  EXPECT_EQ(withResidentGroups(ptx, "__kernel void k() {}"), ptx);
  EXPECT_EQ(withResidentGroups("poclbin", marked), "poclbin");
}

} // namespace
} // namespace brook::rt::test
