// The choice of a signal. Not for handlers.
#pragma once

#include "base.h"

typedef void (*signal_handler)(int signal, siginfo_t *info, void *context);

// Installs the handler for a signal that nobody else uses, and returns that signal or a negative errno. Copies of Sonde
// do this under a lock that they share in Java.
int claim_signal(signal_handler handler);
// Lets another copy of Sonde take it. The handler stays, since a late signal would otherwise end the process.
void release_signal(void);
// For the handler, which another copy calls with signal 0 to ask whether the signal in the request can be spared.
void answer_other_copy(siginfo_t *request);
