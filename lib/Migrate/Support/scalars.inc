//@ uchar
typedef unsigned char uchar;
//@ ushort
typedef unsigned short ushort;
//@ uint
typedef unsigned int uint;
//@ ulong
typedef unsigned long ulong;
