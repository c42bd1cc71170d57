// CPU samples that the handler could not walk, whose stacks are asked of the VM on a thread of Sonde's.
#pragma once

#include "workspace.h"

bool prepare_retaking(void);
// In the handler. Hands the workspace and its sample over to sonde_retake, unless too many are waiting.
bool retake_later(workspace *space);
