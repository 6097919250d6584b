// brookc runs this for --list-devices. It is a program of its own because OpenCL drivers that are
// built on Clang, such as PoCL, crash in a process that holds another Clang.
extern "C" void brookListDevices();

int main() { brookListDevices(); }
