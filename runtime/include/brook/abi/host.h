// The files that brookc 0.1 wrote start with this header, and nothing else includes it.
#include "requirements.h"

BROOK_FATAL_ERROR("brookc 0.1 wrote this file; translate it again with brookc or brcc")
